#include "capture/gpu/hooks/graphs.hpp"

#include <algorithm>
#include <mutex>

#include "capture/gpu/hooks/cuda_12.hpp"
#include "capture/gpu/hooks/describers.hpp"
#include "capture/gpu/hooks/graph_plan.hpp"
#include "capture/gpu/hooks/hook_state.hpp"

namespace warpwatch::gpu {
namespace {

struct Executable {
  GraphPlan plan;
  /// Its latest launch, which the next one follows.
  trace::CallId launched_by = trace::kNone;
  cudaEvent_t end = nullptr;
};

struct Graphs {
  std::recursive_mutex mutex;
  std::map<cudaGraphNode_t, NodeMaker> makers;
  std::map<cudaGraphExec_t, Executable> executables;
  /// By the stream of the launch and the number of the branch.
  std::map<std::pair<cudaStream_t, std::uint32_t>, cudaStream_t> branches;
};

/// Never destroyed, since the program's own destructors may still call CUDA.
Graphs& graphs() {
  static Graphs& all = *new Graphs;
  return all;
}

template <typename Parameters>
void instantiate(CallContext& context, const Parameters& p) {
  context.on_success = [p] {
    const std::lock_guard lock(graphs().mutex);
    graphs().executables.erase(*p.pGraphExec);
    if (auto plan = plan_graph(p.graph, graphs().makers)) {
      graphs().executables[*p.pGraphExec] = {std::move(*plan)};
    }
  };
}

void update_graph(CallContext& context, const cudaGraphExecUpdate_v10020_params& p) {
  context.on_success = [p] {
    const std::lock_guard lock(graphs().mutex);
    const auto found = graphs().executables.find(p.hGraphExec);
    if (found == graphs().executables.end()) return;
    std::optional<GraphPlan> fresh = plan_graph(p.hGraph, graphs().makers);
    GraphPlan& plan = found->second.plan;
    if (!fresh || fresh->edges != plan.edges) return forget_graph(p.hGraphExec);
    for (std::size_t at = 0; at < plan.nodes.size(); ++at) {
      plan.nodes[at].maker = fresh->nodes[at].maker;
      plan.nodes[at].work = fresh->nodes[at].work;
    }
  };
}

template <typename Parameters>
void update_node(CallContext& context, const Parameters& p) {
  context.on_success = [p] {
    const auto& [graph, handle, given] = p;
    const std::lock_guard lock(graphs().mutex);
    const auto found = graphs().executables.find(graph);
    if (found == graphs().executables.end()) return;
    std::vector<PlannedNode>& nodes = found->second.plan.nodes;
    const auto node = std::ranges::find(nodes, handle, &PlannedNode::handle);
    if (node == nodes.end()) return forget_graph(graph);
    if constexpr (requires { p.isEnabled; }) {
      node->is_enabled = given != 0;
    } else if (const std::optional<NodeWork> work = work_of(*given)) {
      node->work = *work;
    } else {
      forget_graph(graph);
    }
  };
}

void destroy_graph(CallContext& /*context*/, const cudaGraphExecDestroy_v10000_params& p) {
  forget_graph(p.graphExec);
}

cudaStream_t branch_of(cudaStream_t stream, std::uint32_t branch) {
  cudaStream_t& own = graphs().branches[{stream, branch}];
  if (!own) {
    const OwnCalls calls;
    cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);
    HookState::get().log().create_stream(own, {.non_blocking = true, .branch = branch});
  }
  return own;
}

cudaEvent_t mark(cudaStream_t stream) {
  const OwnCalls own;
  cudaEvent_t event = nullptr;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaEventRecord(event, stream);
  return event;
}

void wait_for(cudaStream_t stream, cudaEvent_t event) {
  const OwnCalls own;
  cudaStreamWaitEvent(stream, event);
}

/// Makes the call that does a node's work, which is then recorded as any other is.
struct NodeQueuer {
  cudaStream_t stream;

  cudaError_t operator()(std::monostate /*nothing*/) const {
    HostLog& log = HookState::get().log();
    OpenCall open{.call = {.kind = trace::CallKind::kBuildGraph, .stream = log.stream(stream)}};
    log.begin(open);
    log.end(open, cudaSuccess);
    return cudaSuccess;
  }
  cudaError_t operator()(KernelNode node) const {
    std::vector<void*> arguments;
    for (trace::Argument& argument : node.arguments) arguments.push_back(argument.bytes.data());
    return cudaLaunchKernel(node.launch.func, node.launch.gridDim, node.launch.blockDim,
                            arguments.data(), node.launch.sharedMemBytes, stream);
  }
  cudaError_t operator()(const cudaMemcpy3DParms& copy) const {
    // A stream would read pageable memory at once, and a node reads it in its turn.
    if (copy.srcPtr.ptr && HookState::get().log().address(copy.srcPtr.ptr).region() ==
                               trace::unmapped_region(trace::Space::kGlobal)) {
      const OwnCalls own;
      cudaStreamSynchronize(stream);
    }
    return cudaMemcpy3DAsync(&copy, stream);
  }
  cudaError_t operator()(const cudaMemsetParams& fill) const {
    const std::size_t width = fill.width * fill.elementSize;
    const auto byte = static_cast<int>(fill.value & 0xff);
    return fill.height <= 1
               ? cudaMemsetAsync(fill.dst, byte, width, stream)
               : cudaMemset2DAsync(fill.dst, fill.pitch, byte, width, fill.height, stream);
  }
  cudaError_t operator()(const cudaHostNodeParams& host) const {
    return cudaLaunchHostFunc(stream, host.fn, host.userData);
  }
};

cudaError_t queue_nodes(const GraphPlan& plan, trace::CallId launch, cudaStream_t stream) {
  const std::vector<std::uint32_t> branches = capture::find_branches(plan.edges);
  cudaError_t error = cudaSuccess;
  std::vector<trace::CallId> calls;
  std::vector<cudaEvent_t> ends;
  cudaEvent_t start = mark(stream);
  for (std::size_t at = 0; at < plan.nodes.size(); ++at) {
    const PlannedNode& node = plan.nodes[at];
    cudaStream_t branch = branch_of(stream, branches[at]);
    OpenCall open{.call = {.name = node.maker.name, .graph = launch}, .stack = node.maker.stack};
    wait_for(branch, start);
    for (const std::size_t earlier : plan.edges[at]) {
      wait_for(branch, ends[earlier]);
      open.call.after.push_back(calls[earlier]);
    }
    const NodeInProgress in_progress(open);
    const bool works = node.is_enabled && error == cudaSuccess;
    if (const cudaError_t own = std::visit(NodeQueuer{branch}, works ? node.work : NodeWork{})) {
      error = own;
    }
    calls.push_back(open.id);
    ends.push_back(mark(branch));
  }
  ends.push_back(start);
  const OwnCalls own;
  for (cudaEvent_t end : ends) {
    wait_for(stream, end);
    cudaEventDestroy(end);
  }
  return error;
}

}  // namespace

Describers graph_describers() {
  return {
      WARPWATCH_CALL(cudaGraphInstantiate, 12000, instantiate),
      WARPWATCH_CALL(cudaGraphInstantiateWithFlags, 11040, instantiate),
      WARPWATCH_CALL(cudaGraphInstantiateWithParams, 12000, instantiate),
      WARPWATCH_CALL(cudaGraphExecUpdate, 10020, update_graph),
      WARPWATCH_CALL(cudaGraphExecKernelNodeSetParams, 10010, update_node),
      WARPWATCH_CALL(cudaGraphExecMemcpyNodeSetParams, 10020, update_node),
      WARPWATCH_CALL(cudaGraphExecMemsetNodeSetParams, 10020, update_node),
      WARPWATCH_CALL(cudaGraphExecHostNodeSetParams, 10020, update_node),
      WARPWATCH_CALL(cudaGraphNodeSetEnabled, 11060, update_node),
      WARPWATCH_CALL(cudaGraphExecDestroy, 10000, destroy_graph),
  };
}

bool is_capturing(cudaStream_t stream) {
  const OwnCalls own;
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  return stream && stream != cudaStreamLegacy &&
         cudaStreamIsCapturing(stream, &status) == cudaSuccess &&
         status != cudaStreamCaptureStatusNone;
}

void take_as_captured(OpenCall& open, cudaStream_t stream) {
  if (open.call.kind == trace::CallKind::kDestroyStream || !is_capturing(stream)) return;
  if (open.operation || open.call.kind == trace::CallKind::kHostFunction) {
    note_captured_node(open, stream);
  }
  open.call.kind = trace::CallKind::kBuildGraph;
  open.operation.reset();
}

void note_captured_node(const OpenCall& open, cudaStream_t stream) {
  const OwnCalls own;
  const cudaGraphNode_t* latest = nullptr;
  std::size_t count = 0;
  if (get_capture_ends(stream, &latest, &count) == cudaSuccess && count == 1) {
    note_maker(*latest, open);
  }
}

void note_maker(cudaGraphNode_t node, const OpenCall& open) {
  const std::lock_guard lock(graphs().mutex);
  graphs().makers[node] = {open.call.name, open.stack};
}

void forget_graph(cudaGraphExec_t graph) {
  const std::lock_guard lock(graphs().mutex);
  graphs().executables.erase(graph);
}

std::optional<cudaError_t> launch_node_by_node(cudaGraphExec_t graph, cudaStream_t stream) {
  const std::lock_guard lock(graphs().mutex);
  const auto found = graphs().executables.find(graph);
  if (!HookState::get().has_probes() || found == graphs().executables.end() ||
      is_capturing(stream)) {
    return {};
  }
  Executable& executable = found->second;
  HostLog& log = HookState::get().log();
  OpenCall open{.call = {.kind = trace::CallKind::kLaunchGraph,
                         .name = "cudaGraphLaunch",
                         .stream = log.stream(stream)},
                .stack = capture::current_call_stack()};
  if (executable.end) {
    const OwnCalls own;
    wait_for(stream, executable.end);
    cudaEventDestroy(executable.end);
    open.call.after = {executable.launched_by};
  }
  log.begin(open);
  const cudaError_t error = queue_nodes(executable.plan, open.id, stream);
  executable.end = mark(stream);
  executable.launched_by = open.id;
  log.end(open, error);
  return error;
}

}  // namespace warpwatch::gpu
