// Making graphs, their edges, and questions about their shape.
#include <algorithm>
#include <fstream>
#include <span>

#include "capture/emulator/api/commands.hpp"

namespace warpwatch::emulator {

cudaGraphNode_t add_node(ApiCall& call, Graph& graph, Command command,
                         std::vector<cudaGraphNode_t> after) {
  call.record().kind = CallKind::kBuildGraph;
  auto* const handle = call.runtime.new_handle<cudaGraphNode_t>();
  graph.nodes[handle] = {std::move(command), call.record().name, call.stack(), std::move(after)};
  return handle;
}

Graph* find_graph(Runtime& runtime, cudaGraph_t handle) {
  const auto found = runtime.graphs.all.find(handle);
  return found == runtime.graphs.all.end() ? nullptr : &found->second;
}

Graph* graph_of(Runtime& runtime, cudaGraphNode_t handle) {
  for (auto& [key, graph] : runtime.graphs.all) {
    if (graph.nodes.contains(handle)) return &graph;
  }
  return nullptr;
}

Node* find_node(Runtime& runtime, cudaGraphNode_t handle) {
  Graph* const graph = graph_of(runtime, handle);
  return graph ? &graph->nodes[handle] : nullptr;
}

Node* find_node(Runtime& runtime, cudaGraphExec_t executable, cudaGraphNode_t handle) {
  const auto found = runtime.graphs.executables.find(executable);
  if (found == runtime.graphs.executables.end() || !found->second.graph.nodes.contains(handle)) {
    return nullptr;
  }
  return &found->second.graph.nodes[handle];
}

}  // namespace warpwatch::emulator

using namespace warpwatch;
using namespace warpwatch::emulator;

namespace {

using NodeList = std::vector<cudaGraphNode_t>;

/// A call about one graph: `body(runtime, graph)`.
cudaError_t serve_graph(const char* name, cudaGraph_t handle, const auto& body) {
  return serve(name, CallKind::kBuildGraph, [&](ApiCall& call) {
    Graph* const graph = find_graph(call.runtime, handle);
    return graph ? body(call.runtime, *graph) : cudaErrorInvalidValue;
  });
}

/// A call about one node: `body(graph, node)`.
cudaError_t serve_node(const char* name, cudaGraphNode_t handle, const auto& body) {
  return serve(name, CallKind::kBuildGraph, [&](ApiCall& call) {
    Graph* const graph = graph_of(call.runtime, handle);
    return graph ? body(*graph, graph->nodes[handle]) : cudaErrorInvalidValue;
  });
}

/// With no `places`, tells how many there are. Places that are left over get null.
cudaError_t list_nodes(const NodeList& nodes, cudaGraphNode_t* places, std::size_t* count,
                       cudaGraphEdgeData* edges = nullptr) {
  if (!count) return cudaErrorInvalidValue;
  for (std::size_t at = 0; places && at < *count; ++at) {
    places[at] = at < nodes.size() ? nodes[at] : nullptr;
    if (edges) edges[at] = {};
  }
  return answer(count, places ? std::min(*count, nodes.size()) : nodes.size());
}

NodeList nodes_where(const Graph& graph, const auto& test) {
  NodeList found;
  for (const auto& [handle, node] : graph.nodes) {
    if (test(node)) found.push_back(handle);
  }
  return found;
}

cudaError_t change_edges(const char* name, cudaGraph_t handle, const cudaGraphNode_t* from,
                         const cudaGraphNode_t* to, std::size_t count, bool adds) {
  return serve_graph(name, handle, [&](Runtime&, Graph& graph) {
    for (std::size_t at = 0; at < count; ++at) {
      if (!from || !to || from[at] == to[at] || !graph.nodes.contains(from[at]) ||
          !graph.nodes.contains(to[at])) {
        return cudaErrorInvalidValue;
      }
      NodeList& after = graph.nodes[to[at]].after;
      if ((std::ranges::count(after, from[at]) > 0) == adds) return cudaErrorInvalidValue;
      if (adds) {
        after.push_back(from[at]);
      } else {
        std::erase(after, from[at]);
      }
    }
    return cudaSuccess;
  });
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return serve(__func__, CallKind::kBuildGraph, [&](ApiCall& call) {
    if (!graph || flags != 0) return cudaErrorInvalidValue;
    call.runtime.graphs.all.try_emplace(*graph = call.runtime.new_handle<cudaGraph_t>());
    return cudaSuccess;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return serve_graph(__func__, graph, [&](Runtime& runtime, Graph&) {
    runtime.graphs.all.erase(graph);
    return cudaSuccess;
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* result, cudaGraph_t original) {
  return serve_graph(__func__, original, [&](Runtime& runtime, const Graph& graph) {
    if (!result) return cudaErrorInvalidValue;
    std::map<cudaGraphNode_t, cudaGraphNode_t> twins;
    for (const auto& [handle, node] : graph.nodes) {
      twins[handle] = runtime.new_handle<cudaGraphNode_t>();
    }
    Graph& clone = runtime.graphs.all[*result = runtime.new_handle<cudaGraph_t>()];
    for (const auto& [handle, node] : graph.nodes) {
      Node& twin = clone.nodes[twins[handle]] = node;
      twin.cloned_from = handle;
      for (cudaGraphNode_t& earlier : twin.after) earlier = twins[earlier];
    }
    return cudaSuccess;
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* result, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return serve_graph(__func__, clone, [&](Runtime&, const Graph& graph) {
    const NodeList found =
        nodes_where(graph, [&](const Node& node) { return node.cloned_from == original; });
    return !original || found.empty() ? cudaErrorInvalidValue : answer(result, found[0]);
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t handle) {
  return serve_node(__func__, handle, [&](Graph& graph, Node&) {
    graph.nodes.erase(handle);
    for (auto& [key, node] : graph.nodes) std::erase(node.after, handle);
    return cudaSuccess;
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                     std::size_t count) {
  for (const cudaGraphEdgeData& edge : std::span(edges, edges ? count : 0)) {
    if (edge.type != cudaGraphDependencyTypeDefault || edge.from_port != 0) {
      refuse_function("a programmatic edge");
    }
  }
  return change_edges(__func__, graph, from, to, count, true);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, const cudaGraphEdgeData*,
                                        std::size_t count) {
  return change_edges(__func__, graph, from, to, count, false);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t handle, cudaGraphNode_t* nodes, std::size_t* count) {
  return serve_graph(__func__, handle, [&](Runtime&, const Graph& graph) {
    return list_nodes(nodes_where(graph, [](const Node&) { return true; }), nodes, count);
  });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t handle, cudaGraphNode_t* nodes, std::size_t* count) {
  return serve_graph(__func__, handle, [&](Runtime&, const Graph& graph) {
    return list_nodes(nodes_where(graph, [](const Node& node) { return node.after.empty(); }),
                      nodes, count);
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t handle, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* edges, std::size_t* count) {
  return serve_graph(__func__, handle, [&](Runtime&, const Graph& graph) {
    if (!count) return cudaErrorInvalidValue;
    NodeList starts, ends;
    for (const auto& [key, node] : graph.nodes) {
      starts.insert(starts.end(), node.after.begin(), node.after.end());
      ends.resize(starts.size(), key);
    }
    std::size_t room = *count;
    list_nodes(starts, from, &room);
    return list_nodes(ends, to, count, edges);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t handle, cudaGraphNode_t* nodes,
                                         cudaGraphEdgeData* edges, std::size_t* count) {
  return serve_node(__func__, handle, [&](Graph&, const Node& node) {
    return list_nodes(node.after, nodes, count, edges);
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t handle, cudaGraphNode_t* nodes,
                                           cudaGraphEdgeData* edges, std::size_t* count) {
  return serve_node(__func__, handle, [&](const Graph& graph, Node&) {
    const auto follows = [&](const Node& node) {
      return std::ranges::count(node.after, handle) > 0;
    };
    return list_nodes(nodes_where(graph, follows), nodes, count, edges);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t handle, cudaGraphNodeType* type) {
  return serve_node(__func__, handle,
                    [&](Graph&, const Node& node) { return answer(type, node.command.type); });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t handle, const char* path, unsigned) {
  return serve_graph(__func__, handle, [&](Runtime&, const Graph& graph) {
    if (!path) return cudaErrorInvalidValue;
    std::ofstream file(path);
    file << "digraph dot {\n";
    for (const auto& [key, node] : graph.nodes) {
      file << address_of(key) << " [label=\"" << node.name << "\"];\n";
      for (cudaGraphNode_t earlier : node.after) {
        file << address_of(earlier) << " -> " << address_of(key) << ";\n";
      }
    }
    return file << "}\n" ? cudaSuccess : cudaErrorOperatingSystem;
  });
}
