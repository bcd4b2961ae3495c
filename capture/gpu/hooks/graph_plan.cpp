#include "capture/gpu/hooks/graph_plan.hpp"

#include <algorithm>
#include <cstring>

#include "capture/gpu/hooks/cuda_12.hpp"
#include "capture/gpu/hooks/hook_state.hpp"

namespace warpwatch::gpu {
namespace {

template <typename Parameters>
std::optional<NodeWork> read_work(cudaGraphNode_t node,
                                  cudaError_t (*get)(cudaGraphNode_t, Parameters*)) {
  Parameters parameters{};
  return get(node, &parameters) == cudaSuccess ? work_of(parameters) : std::nullopt;
}

bool is_plain_launch(cudaGraphNode_t node) {
  cudaKernelNodeAttrValue cooperative{}, cluster{};
  cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributeCooperative, &cooperative);
  cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributeClusterDimension, &cluster);
  return cooperative.cooperative == 0 &&
         cluster.clusterDim.x * cluster.clusterDim.y * cluster.clusterDim.z <= 1;
}

std::optional<NodeWork> read_work(cudaGraphNode_t node, cudaGraphNodeType type) {
  switch (type) {
    case cudaGraphNodeTypeKernel:
      return is_plain_launch(node) ? read_work(node, cudaGraphKernelNodeGetParams) : std::nullopt;
    case cudaGraphNodeTypeMemcpy:
      return read_work(node, cudaGraphMemcpyNodeGetParams);
    case cudaGraphNodeTypeMemset:
      return read_work(node, cudaGraphMemsetNodeGetParams);
    case cudaGraphNodeTypeHost:
      return read_work(node, cudaGraphHostNodeGetParams);
    case cudaGraphNodeTypeEmpty:
      return NodeWork{};
    default:
      return {};
  }
}

class Planner {
 public:
  explicit Planner(const std::map<cudaGraphNode_t, NodeMaker>& makers) : makers_(makers) {}

  std::optional<GraphPlan> plan(cudaGraph_t graph) && {
    append(graph, {}, {"cudaGraphLaunch"});
    return is_whole_ ? std::optional(std::move(plan_)) : std::nullopt;
  }

 private:
  /// CUDA copies a child graph, so its nodes count as made by the call that added it.
  std::vector<std::size_t> append(cudaGraph_t graph, const std::vector<std::size_t>& before,
                                  const NodeMaker& outer) {
    std::size_t count = 0;
    is_whole_ &= cudaGraphGetNodes(graph, nullptr, &count) == cudaSuccess;
    std::vector<cudaGraphNode_t> nodes(count);
    if (count > 0) cudaGraphGetNodes(graph, nodes.data(), &count);
    return capture::flatten(
        edges_among(nodes), before, [&](std::size_t at, const std::vector<std::size_t>& after) {
          const auto found = makers_.find(nodes[at]);
          const NodeMaker& maker = found == makers_.end() ? outer : found->second;
          cudaGraphNodeType type = cudaGraphNodeTypeCount;
          cudaGraphNodeGetType(nodes[at], &type);
          if (cudaGraph_t child = nullptr;
              type == cudaGraphNodeTypeGraph &&
              cudaGraphChildGraphNodeGetGraph(nodes[at], &child) == cudaSuccess) {
            return append(child, after, maker);
          }
          const std::optional<NodeWork> work = read_work(nodes[at], type);
          is_whole_ &= work.has_value();
          plan_.nodes.push_back({nodes[at], maker, work.value_or(NodeWork{})});
          plan_.edges.push_back(after);
          return std::vector{plan_.nodes.size() - 1};
        });
  }

  capture::Edges edges_among(const std::vector<cudaGraphNode_t>& nodes) {
    std::map<cudaGraphNode_t, std::size_t> numbers;
    for (cudaGraphNode_t node : nodes) numbers.emplace(node, numbers.size());
    capture::Edges edges;
    for (cudaGraphNode_t node : nodes) {
      std::size_t count = 0;
      get_dependencies(node, nullptr, &count);
      std::vector<cudaGraphNode_t> earlier(count);

      is_whole_ &= count == 0 || get_dependencies(node, earlier.data(), &count) == cudaSuccess;
      edges.emplace_back();
      for (cudaGraphNode_t other : earlier) edges.back().push_back(numbers[other]);
    }
    return edges;
  }

  const std::map<cudaGraphNode_t, NodeMaker>& makers_;
  GraphPlan plan_;
  bool is_whole_ = true;
};

}  // namespace

std::optional<NodeWork> work_of(const cudaKernelNodeParams& launch) {
  const trace::Kernel* const kernel = HookState::get().kernel(launch.func);
  if (!kernel || (!launch.kernelParams && !kernel->parameters.empty())) return {};
  return KernelNode{launch, copy_arguments(*kernel, launch.kernelParams)};
}

std::optional<NodeWork> work_of(const cudaMemsetParams& fill) {
  // The runtime's own memsets repeat one byte.
  const std::uint32_t repeated = (fill.value & 0xff) * 0x01010101;
  if (std::memcmp(&repeated, &fill.value,
                  std::min<std::size_t>(fill.elementSize, sizeof repeated)) != 0) {
    return {};
  }
  return fill;
}

std::optional<GraphPlan> plan_graph(cudaGraph_t graph,
                                    const std::map<cudaGraphNode_t, NodeMaker>& makers) {
  const OwnCalls own;
  const bool had_error = cudaPeekAtLastError() != cudaSuccess;
  std::optional<GraphPlan> plan = Planner(makers).plan(graph);
  // The program must not find an error of ours.
  if (!had_error) cudaGetLastError();
  return plan;
}

}  // namespace warpwatch::gpu
