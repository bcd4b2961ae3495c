// Executable graphs. A launch queues each node as a call of its own, in the stream of its branch.
#include <algorithm>

#include "capture/emulator/api/commands.hpp"
#include "capture/preload/graph_order.hpp"

using namespace warpwatch;
using namespace warpwatch::emulator;

namespace {

capture::Edges edges_of(const Graph& graph) {
  std::map<cudaGraphNode_t, std::size_t> numbers;
  for (const auto& [handle, node] : graph.nodes) numbers.emplace(handle, numbers.size());
  capture::Edges edges;
  for (const auto& [handle, node] : graph.nodes) {
    edges.emplace_back();
    for (cudaGraphNode_t earlier : node.after) edges.back().push_back(numbers[earlier]);
  }
  return edges;
}

bool has_circle(const Graph& graph) {
  return !capture::sort_nodes(edges_of(graph)) ||
         std::ranges::any_of(graph.nodes, [](const auto& entry) {
           return entry.second.child && has_circle(*entry.second.child);
         });
}

/// A graph with its child graphs spelt out, each node after all that it follows.
struct FlatGraph {
  std::vector<const Node*> nodes;
  capture::Edges edges;

  std::vector<std::size_t> append(const Graph& graph, const std::vector<std::size_t>& before) {
    std::vector<const Node*> own;
    for (const auto& [handle, node] : graph.nodes) own.push_back(&node);
    return capture::flatten(edges_of(graph), before,
                            [&](std::size_t at, const std::vector<std::size_t>& after) {
                              if (own[at]->child) return append(*own[at]->child, after);
                              nodes.push_back(own[at]);
                              edges.push_back(after);
                              return std::vector{nodes.size() - 1};
                            });
  }
};

trace::StreamId stream_of_branch(Runtime& runtime, trace::StreamId stream, std::uint32_t branch) {
  trace::StreamId& id = runtime.graphs.branches[{stream, branch}];
  if (id == 0) {
    id = runtime.recorder.add_stream({.non_blocking = true,
                                      .device = runtime.recorder.trace().streams[stream].device,
                                      .branch = branch});
  }
  return id;
}

cudaError_t launch_graph(ApiCall& call, Executable& executable, trace::StreamId stream) {
  Runtime& runtime = call.runtime;
  FlatGraph flat;
  const std::vector<std::size_t> last = flat.append(executable.graph, {});
  const std::vector<std::uint32_t> branches = capture::find_branches(flat.edges);

  Work start{.stream = stream};
  if (executable.end) {
    start.after = {executable.end};
    call.record().after = {executable.launched_by};
  }
  const WorkHandle started = runtime.enqueue(std::move(start));
  cudaError_t error = cudaSuccess;
  std::vector<trace::CallId> calls;
  std::vector<WorkHandle> ends;
  for (std::size_t at = 0; at < flat.nodes.size(); ++at) {
    const Node& node = *flat.nodes[at];
    const trace::StreamId branch = stream_of_branch(runtime, stream, branches[at]);
    ApiCall own(node, call, branch);
    Work wait{.stream = branch, .after = {started}};
    for (const std::size_t earlier : flat.edges[at]) {
      own.record().after.push_back(calls[earlier]);
      wait.after.push_back(ends[earlier]);
    }
    const WorkHandle ready = runtime.enqueue(std::move(wait));
    if (node.is_enabled && node.command.queue && error == cudaSuccess) {
      error = own.returns(node.command.queue(own, branch));
    }
    const std::vector<WorkHandle> tail = runtime.end_of(branch)->after;
    calls.push_back(own.id());
    ends.push_back(tail.empty() ? ready : tail.front());
  }
  Work end{.stream = stream};
  for (const std::size_t at : last) end.after.push_back(ends[at]);
  executable.end = runtime.enqueue(std::move(end));
  executable.launched_by = call.id();
  return error;
}

cudaError_t instantiate(const char* name, cudaGraphExec_t* result, cudaGraph_t handle,
                        unsigned long long flags) {
  if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0) {
    refuse_function("cudaGraphInstantiateFlagDeviceLaunch");
  }
  return serve(name, CallKind::kBuildGraph, [&](ApiCall& call) {
    const Graph* const graph = find_graph(call.runtime, handle);
    if (!result || !graph || has_circle(*graph)) return cudaErrorInvalidValue;
    call.runtime.graphs.executables[*result = call.runtime.new_handle<cudaGraphExec_t>()] = {
        *graph};
    return cudaSuccess;
  });
}

Executable* find_executable(Runtime& runtime, cudaGraphExec_t handle) {
  const auto found = runtime.graphs.executables.find(handle);
  return found == runtime.graphs.executables.end() ? nullptr : &found->second;
}

/// Nodes are paired in the order of their making.
cudaGraphExecUpdateResult update(Graph& old, const Graph& fresh) {
  if (edges_of(old) != edges_of(fresh)) return cudaGraphExecUpdateErrorTopologyChanged;
  const auto type_of = [](const auto& entry) { return entry.second.command.type; };
  if (!std::ranges::equal(old.nodes, fresh.nodes, {}, type_of, type_of)) {
    return cudaGraphExecUpdateErrorNodeTypeChanged;
  }
  auto twin = fresh.nodes.begin();
  for (auto& [handle, node] : old.nodes) {
    const Node& given = twin++->second;
    node = {given.command, given.name,       given.stack,    node.after,
            given.child,   node.cloned_from, node.is_enabled};
  }
  return cudaGraphExecUpdateSuccess;
}

}  // namespace

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* result, cudaGraph_t graph,
                                 unsigned long long flags) {
  return instantiate(__func__, result, graph, flags);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* result, cudaGraph_t graph,
                                          unsigned long long flags) {
  return instantiate(__func__, result, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* result, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* how) {
  const cudaError_t error =
      instantiate(__func__, how ? result : nullptr, graph, how ? how->flags : 0);
  if (how) {
    how->result_out =
        error == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
  }
  return error;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t handle) {
  return serve(__func__, CallKind::kBuildGraph, [&](ApiCall& call) {
    return call.runtime.graphs.executables.erase(handle) > 0 ? cudaSuccess : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t fresh,
                                cudaGraphExecUpdateResultInfo* info) {
  return serve(__func__, CallKind::kBuildGraph, [&](ApiCall& call) {
    Executable* const executable = find_executable(call.runtime, handle);
    const Graph* const graph = find_graph(call.runtime, fresh);
    if (!executable || !graph || !info) return cudaErrorInvalidValue;
    *info = {update(executable->graph, *graph)};
    return info->result == cudaGraphExecUpdateSuccess ? cudaSuccess
                                                      : cudaErrorGraphExecUpdateFailure;
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t handle,
                                    unsigned is_enabled) {
  return serve(__func__, CallKind::kBuildGraph, [&](ApiCall& call) {
    Node* const node = find_node(call.runtime, executable, handle);
    return node && node->command.type <= cudaGraphNodeTypeMemset
               ? answer(&node->is_enabled, is_enabled != 0)
               : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t handle,
                                    unsigned* is_enabled) {
  return serve(__func__, [&](Runtime& runtime) {
    const Node* const node = find_node(runtime, executable, handle);
    return node ? answer(is_enabled, node->is_enabled) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t handle, cudaStream_t stream) {
  return serve(__func__, CallKind::kBuildGraph, stream, [&](ApiCall& call, trace::StreamId) {
    return find_executable(call.runtime, handle) ? cudaSuccess : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream) {
  return serve(__func__, CallKind::kLaunchGraph, stream, [&](ApiCall& call, trace::StreamId id) {
    Executable* const executable = find_executable(call.runtime, handle);
    return executable ? launch_graph(call, *executable, id) : cudaErrorInvalidValue;
  });
}
