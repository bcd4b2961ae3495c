// Follows the program's graphs on a GPU.
//
// Each launch of a kernel needs logs of its own, so a graph that is probed is queued node by node:
// each chain of nodes in a stream of ours, with events for the other edges. A graph with a node
// that cannot be queued like that is left to CUDA, and is a gap.
#pragma once

#include <cuda_runtime_api.h>

#include "capture/gpu/hooks/host_log.hpp"

namespace warpwatch::gpu {

bool is_capturing(cudaStream_t stream);

/// If the stream is being captured, the call that has just succeeded there only added to a graph.
void take_as_captured(OpenCall& open, cudaStream_t stream);

void note_maker(cudaGraphNode_t node, const OpenCall& open);
/// The call made the stream's latest node.
void note_captured_node(const OpenCall& open, cudaStream_t stream);

/// It was changed in a way that is not followed.
void forget_graph(cudaGraphExec_t graph);

/// Empty if the launch is left to CUDA.
std::optional<cudaError_t> launch_node_by_node(cudaGraphExec_t graph, cudaStream_t stream);

}  // namespace warpwatch::gpu
