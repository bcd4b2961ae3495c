// Adding each type of node to a graph, and changing it there or in an executable graph.
#include <algorithm>
#include <optional>

#include "capture/emulator/api/commands.hpp"

using namespace warpwatch;
using namespace warpwatch::emulator;

namespace {

using Maker = std::function<Command(ApiCall&)>;

/// Where a new node goes.
struct NodePlace {
  cudaGraphNode_t* result;
  cudaGraph_t graph;
  const cudaGraphNode_t* after;
  std::size_t count;
};

cudaError_t add_at(const char* name, NodePlace place, const Maker& make) {
  return serve(name, CallKind::kBuildGraph, [&](ApiCall& call) {
    Graph* const graph = find_graph(call.runtime, place.graph);
    if (!graph || !place.result || (!place.after && place.count > 0)) return cudaErrorInvalidValue;
    const std::vector after(place.after, place.after + place.count);
    const auto is_known = [&](cudaGraphNode_t node) { return graph->nodes.contains(node); };
    if (!std::ranges::all_of(after, is_known)) return cudaErrorInvalidValue;
    Command command = make(call);
    if (command.error != cudaSuccess) return command.error;
    return answer(place.result, add_node(call, *graph, std::move(command), after));
  });
}

/// With no executable, changes the node in its graph.
cudaError_t change(const char* name, std::optional<cudaGraphExec_t> executable,
                   cudaGraphNode_t handle, const Maker& make) {
  return serve(name, CallKind::kBuildGraph, [&](ApiCall& call) {
    Node* const node =
        executable ? find_node(call.runtime, *executable, handle) : find_node(call.runtime, handle);
    if (!node) return cudaErrorInvalidValue;
    const Command command = make(call);
    if (command.error != cudaSuccess) return command.error;
    return command.type == node->command.type ? answer(&node->command, command)
                                              : cudaErrorInvalidValue;
  });
}

template <typename Parameters>
cudaError_t read_back(const char* name, cudaGraphNode_t handle, Parameters* result) {
  return serve(name, [&](Runtime& runtime) {
    const Node* const node = find_node(runtime, handle);
    const auto* const kept = node ? std::any_cast<Parameters>(&node->command.parameters) : nullptr;
    return kept ? answer(result, *kept) : cudaErrorInvalidValue;
  });
}

Command command_for(ApiCall& call, const cudaKernelNodeParams& kernel) {
  return kernel_command(call, kernel);
}
Command command_for(ApiCall& call, const cudaMemcpy3DParms& box) { return box_command(call, box); }
Command command_for(ApiCall&, const cudaHostNodeParams& host) { return host_command(host); }

Command command_for(ApiCall& call, const cudaMemsetParams& set) {
  if (set.elementSize != 1 && set.elementSize != 2 && set.elementSize != 4) {
    return {.error = cudaErrorInvalidValue};
  }
  return transfer_command(call, {{.destination = address_of(set.dst),
                                  .width = set.width * set.elementSize,
                                  .rows = set.height,
                                  .destination_pitch = set.pitch,
                                  .fill = set.value,
                                  .fill_bytes = set.elementSize}});
}

Command command_for(ApiCall& call, const cudaGraphNodeParams& any) {
  const auto& kernel = any.kernel;
  const auto& set = any.memset;
  switch (any.type) {
    case cudaGraphNodeTypeKernel:
      return kernel_command(call, {kernel.func, kernel.gridDim, kernel.blockDim,
                                   kernel.sharedMemBytes, kernel.kernelParams, kernel.extra});
    case cudaGraphNodeTypeMemcpy:
      return box_command(call, any.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return command_for(call, cudaMemsetParams{set.dst, set.pitch, set.value, set.elementSize,
                                                set.width, set.height});
    case cudaGraphNodeTypeHost:
      return host_command({any.host.fn, any.host.userData});
    case cudaGraphNodeTypeEventRecord:
      return record_command(any.eventRecord.event);
    case cudaGraphNodeTypeWaitEvent:
      return wait_command(any.eventWait.event);
    case cudaGraphNodeTypeEmpty:
      return {};
    default:
      refuse_function(("a graph's node of type " + std::to_string(any.type)).c_str());
  }
}

Maker maker_of(const auto* parameters) {
  return [=](ApiCall& call) {
    return parameters ? command_for(call, *parameters) : Command{.error = cudaErrorInvalidValue};
  };
}

Maker row_maker(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return [=](ApiCall& call) {
    return transfer_command(call, {{address_of(to), address_of(from), bytes, kind}});
  };
}

Maker symbol_maker(bool to_symbol, const void* symbol, const void* other, std::size_t bytes,
                   std::size_t offset, cudaMemcpyKind kind) {
  return [=](ApiCall& call) {
    return symbol_command(call, to_symbol, symbol, offset,
                          {address_of(other), address_of(other), bytes, kind});
  };
}

}  // namespace

// Each type of node has the same three functions, which differ in how their names end.
#define WARPWATCH_NODE(Type, Form, maker, ...)                                                \
  cudaError_t cudaGraphAdd##Type##Node##Form(cudaGraphNode_t* node, cudaGraph_t graph,        \
                                             const cudaGraphNode_t* after, std::size_t count, \
                                             __VA_ARGS__) {                                   \
    return add_at(__func__, {node, graph, after, count}, maker);                              \
  }                                                                                           \
  cudaError_t cudaGraph##Type##NodeSetParams##Form(cudaGraphNode_t node, __VA_ARGS__) {       \
    return change(__func__, {}, node, maker);                                                 \
  }                                                                                           \
  cudaError_t cudaGraphExec##Type##NodeSetParams##Form(cudaGraphExec_t executable,            \
                                                       cudaGraphNode_t node, __VA_ARGS__) {   \
    return change(__func__, executable, node, maker);                                         \
  }

WARPWATCH_NODE(Kernel, , maker_of(given), const cudaKernelNodeParams* given)
WARPWATCH_NODE(Memcpy, , maker_of(given), const cudaMemcpy3DParms* given)
WARPWATCH_NODE(Memset, , maker_of(given), const cudaMemsetParams* given)
WARPWATCH_NODE(Host, , maker_of(given), const cudaHostNodeParams* given)
WARPWATCH_NODE(Memcpy, 1D, row_maker(to, from, bytes, kind), void* to, const void* from,
               std::size_t bytes, cudaMemcpyKind kind)
WARPWATCH_NODE(Memcpy, ToSymbol, symbol_maker(true, symbol, from, bytes, offset, kind),
               const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
               cudaMemcpyKind kind)
WARPWATCH_NODE(Memcpy, FromSymbol, symbol_maker(false, symbol, to, bytes, offset, kind), void* to,
               const void* symbol, std::size_t bytes, std::size_t offset, cudaMemcpyKind kind)

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData*, std::size_t count,
                             cudaGraphNodeParams* given) {
  return add_at(__func__, {node, graph, after, count}, maker_of(given));
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* given) {
  return change(__func__, {}, node, maker_of(given));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* given) {
  return change(__func__, executable, node, maker_of(given));
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* result) {
  return read_back(__func__, node, result);
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* result) {
  return read_back(__func__, node, result);
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* result) {
  return read_back(__func__, node, result);
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* result) {
  return read_back(__func__, node, result);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* after, std::size_t count) {
  return add_at(__func__, {node, graph, after, count}, [](ApiCall&) { return Command{}; });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* after, std::size_t count,
                                        cudaEvent_t event) {
  return add_at(__func__, {node, graph, after, count},
                [&](ApiCall&) { return record_command(event); });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                      const cudaGraphNode_t* after, std::size_t count,
                                      cudaEvent_t event) {
  return add_at(__func__, {node, graph, after, count},
                [&](ApiCall&) { return wait_command(event); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* after, std::size_t count,
                                       cudaGraph_t child) {
  Runtime& runtime = Runtime::get();
  const std::lock_guard lock(runtime.mutex);
  const Graph* const original = find_graph(runtime, child);
  const auto copy = original ? std::make_shared<const Graph>(*original) : nullptr;
  const cudaError_t error = add_at(__func__, {node, graph, after, count}, [&](ApiCall&) {
    return Command{cudaGraphNodeTypeGraph, copy ? cudaSuccess : cudaErrorInvalidValue};
  });
  if (error == cudaSuccess) find_node(runtime, *node)->child = copy;
  return error;
}

// A graph's memory has one address for all launches. Here it also stays between them.
cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, std::size_t count,
                                     cudaMemAllocNodeParams* given) {
  return add_at(__func__, {node, graph, after, count}, [&](ApiCall& call) -> Command {
    if (!given || given->bytesize == 0) return {.error = cudaErrorInvalidValue};
    const Allocation* const allocation = call.runtime.allocate(
        given->bytesize, {.kind = trace::RegionKind::kDevice, .allocated_by = call.id()});
    if (!allocation) return {.error = cudaErrorMemoryAllocation};
    given->dptr = reinterpret_cast<void*>(allocation->extent.base);
    return {cudaGraphNodeTypeMemAlloc};
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* after, std::size_t count,
                                    void* pointer) {
  return add_at(__func__, {node, graph, after, count}, [&](ApiCall& call) {
    return Command{cudaGraphNodeTypeMemFree, call.runtime.memory.find(address_of(pointer))
                                                 ? cudaSuccess
                                                 : cudaErrorInvalidValue};
  });
}
