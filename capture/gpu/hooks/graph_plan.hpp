// A copy of an executable graph's nodes, from which they can be queued one by one.
#pragma once

#include <cuda_runtime_api.h>

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "capture/gpu/hooks/host_log.hpp"
#include "capture/preload/graph_order.hpp"

namespace warpwatch::gpu {

/// The call that made a node.
struct NodeMaker {
  std::string name;
  capture::CallStack stack;
};

struct KernelNode {
  cudaKernelNodeParams launch{};
  std::vector<trace::Argument> arguments;
};

/// An empty node holds nothing.
using NodeWork = std::variant<std::monostate, KernelNode, cudaMemcpy3DParms, cudaMemsetParams,
                              cudaHostNodeParams>;

/// Each is empty for work that a stream cannot be given, or whose kernel is a library's.
std::optional<NodeWork> work_of(const cudaKernelNodeParams& launch);
std::optional<NodeWork> work_of(const cudaMemsetParams& fill);
inline std::optional<NodeWork> work_of(const cudaMemcpy3DParms& copy) { return copy; }
inline std::optional<NodeWork> work_of(const cudaHostNodeParams& function) { return function; }

struct PlannedNode {
  cudaGraphNode_t handle = nullptr;
  NodeMaker maker;
  NodeWork work;
  bool is_enabled = true;
};

/// With child graphs spelt out, and each node after all that it follows.
struct GraphPlan {
  std::vector<PlannedNode> nodes;
  capture::Edges edges;
};

/// Empty if some node cannot be queued by itself.
std::optional<GraphPlan> plan_graph(cudaGraph_t graph,
                                    const std::map<cudaGraphNode_t, NodeMaker>& makers);

}  // namespace warpwatch::gpu
