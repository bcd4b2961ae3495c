// The work that a stream takes and a graph keeps. Each is made beside the calls that queue it.
#pragma once

#include <vector>

#include "capture/emulator/api/call.hpp"
#include "capture/emulator/runtime/transfers.hpp"

namespace warpwatch::emulator {

Command kernel_command(ApiCall& call, const cudaKernelNodeParams& parameters);
/// Copies or memsets, one after another.
Command transfer_command(ApiCall& call, std::vector<Transfer> transfers);
Command box_command(ApiCall& call, const cudaMemcpy3DParms& parameters);
/// `what` lacks the symbol's end, which is its destination if `to_symbol`.
Command symbol_command(ApiCall& call, bool to_symbol, const void* symbol, std::size_t offset,
                       Transfer what);
Command host_command(const cudaHostNodeParams& parameters);
Command record_command(cudaEvent_t handle);
Command wait_command(cudaEvent_t handle);

/// Queues the command, or makes it a node if the stream is being captured.
cudaError_t submit(ApiCall& call, trace::StreamId stream, Command command);

/// Null unless the stream is being captured.
std::shared_ptr<Capture> capture_of(Runtime& runtime, trace::StreamId stream);
/// What recording and waiting mean within a capture: they fork and join its streams.
void capture_record(ApiCall& call, trace::StreamId stream, Event& event);
cudaError_t capture_wait(ApiCall& call, trace::StreamId stream, const Event& event);
/// Why the host cannot ask about an event.
cudaError_t objection_of_captures(const Event& event);
/// Why a call that has just begun, or that names this stream, cannot be made now.
cudaError_t objection_of_captures(ApiCall& call);
cudaError_t objection_of_captures(ApiCall& call, trace::StreamId stream);

/// Takes its name and line from the call.
cudaGraphNode_t add_node(ApiCall& call, Graph& graph, Command command,
                         std::vector<cudaGraphNode_t> after);
Graph* find_graph(Runtime& runtime, cudaGraph_t handle);
Graph* graph_of(Runtime& runtime, cudaGraphNode_t handle);
Node* find_node(Runtime& runtime, cudaGraphNode_t handle);
Node* find_node(Runtime& runtime, cudaGraphExec_t executable, cudaGraphNode_t handle);

capture::ArrayFinder array_finder(Runtime& runtime);

}  // namespace warpwatch::emulator
