// Stream capture, by "Creating a Graph Using Stream Capture" in the CUDA Programming Guide.
#include <algorithm>
#include <set>

#include "capture/emulator/api/commands.hpp"

namespace warpwatch::emulator {
namespace {

thread_local cudaStreamCaptureMode thread_capture_mode = cudaStreamCaptureModeGlobal;

cudaError_t spoil(Capture& capture, cudaError_t error) {
  capture.is_spoilt = true;
  return error;
}

/// Such a call would not be repeated by the graph, or might wait for work that is only captured.
bool is_unsafe(const trace::HostCall& call) {
  const bool is_memory = call.kind == CallKind::kAllocate || call.kind == CallKind::kFree;
  return is_memory ? !call.async
                   : call.is_sync() || call.kind == CallKind::kQueryStream ||
                         call.kind == CallKind::kQueryEvent;
}

bool forbids_unsafe_calls(const Capture& capture) {
  if (capture.mode == cudaStreamCaptureModeRelaxed ||
      thread_capture_mode == cudaStreamCaptureModeRelaxed) {
    return false;
  }
  return capture.thread == std::this_thread::get_id() ||
         (capture.mode == cudaStreamCaptureModeGlobal && thread_capture_mode == capture.mode);
}

/// Whether the stream that began the capture has waited for all of its nodes.
bool is_joined(const Capture& capture, const Graph& graph) {
  const std::vector<cudaGraphNode_t>& ends = capture.tails.at(capture.origin);
  std::set<cudaGraphNode_t> awaited(ends.begin(), ends.end());
  for (const auto& [handle, node] : graph.nodes) {
    awaited.insert(node.after.begin(), node.after.end());
  }
  return std::ranges::all_of(capture.tails, [&](const auto& tail) {
    return std::ranges::all_of(tail.second,
                               [&](cudaGraphNode_t node) { return awaited.contains(node); });
  });
}

cudaError_t describe_capture(const char* name, cudaStream_t handle, cudaStreamCaptureStatus* status,
                             const auto& tell_more) {
  return serve(name, CallKind::kOther, handle, [&](ApiCall& call, trace::StreamId stream) {
    const std::shared_ptr<Capture> capture = capture_of(call.runtime, stream);
    if (capture) tell_more(*capture, capture->tails[stream]);
    return answer(status, !capture             ? cudaStreamCaptureStatusNone
                          : capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                                               : cudaStreamCaptureStatusActive);
  });
}

}  // namespace

std::shared_ptr<Capture> capture_of(Runtime& runtime, trace::StreamId stream) {
  for (const std::shared_ptr<Capture>& capture : runtime.graphs.captures) {
    if (capture->tails.contains(stream)) return capture;
  }
  return nullptr;
}

cudaError_t objection_of_captures(const Event& event) {
  if (!event.capture) return cudaSuccess;
  return event.capture->has_ended ? cudaErrorInvalidValue
                                  : spoil(*event.capture, cudaErrorCapturedEvent);
}

cudaError_t objection_of_captures(ApiCall& call) {
  for (const std::shared_ptr<Capture>& capture : call.runtime.graphs.captures) {
    const bool waits_for_it =
        call.record().kind == CallKind::kSyncDevice &&
        call.record().device == call.runtime.recorder.trace().streams[capture->origin].device;
    if (waits_for_it || (is_unsafe(call.record()) && forbids_unsafe_calls(*capture))) {
      return spoil(*capture, cudaErrorStreamCaptureUnsupported);
    }
  }
  return cudaSuccess;
}

cudaError_t objection_of_captures(ApiCall& call, trace::StreamId stream) {
  const trace::Trace& trace = call.runtime.recorder.trace();
  const CallKind kind = call.record().kind;
  if (kind == CallKind::kOther || kind == CallKind::kBuildGraph ||
      kind == CallKind::kDestroyStream) {
    return cudaSuccess;
  }
  const bool is_capturable = kind != CallKind::kSyncStream && kind != CallKind::kQueryStream &&
                             kind != CallKind::kLaunchGraph;
  for (const std::shared_ptr<Capture>& capture : call.runtime.graphs.captures) {
    for (const auto& [id, tail] : capture->tails) {
      if (id == stream && !is_capturable) return spoil(*capture, cudaErrorStreamCaptureUnsupported);
      if (id == stream && capture->is_spoilt) return cudaErrorStreamCaptureInvalidated;
      if (trace.is_default_stream(stream) && !trace.streams[id].non_blocking &&
          trace.streams[id].device == trace.streams[stream].device) {
        return spoil(*capture, cudaErrorStreamCaptureImplicit);
      }
    }
  }
  return cudaSuccess;
}

cudaError_t submit(ApiCall& call, trace::StreamId stream, Command command) {
  const std::shared_ptr<Capture> capture = capture_of(call.runtime, stream);
  if (command.error != cudaSuccess) {
    return capture && call.record().kind == CallKind::kLaunch ? spoil(*capture, command.error)
                                                              : command.error;
  }
  if (!capture) return command.queue ? command.queue(call, stream) : cudaSuccess;
  std::vector<cudaGraphNode_t>& tail = capture->tails[stream];
  tail = {add_node(call, call.runtime.graphs.all[capture->graph], std::move(command), tail)};
  return cudaSuccess;
}

void capture_record(ApiCall& call, trace::StreamId stream, Event& event) {
  call.record().kind = CallKind::kBuildGraph;
  event.capture = capture_of(call.runtime, stream);
  event.nodes = event.capture->tails[stream];
}

cudaError_t capture_wait(ApiCall& call, trace::StreamId stream, const Event& event) {
  call.record().kind = CallKind::kBuildGraph;
  const std::shared_ptr<Capture> own = capture_of(call.runtime, stream);
  if (event.capture && event.capture->has_ended) return cudaErrorInvalidValue;
  if (!event.capture) {
    return event.mark ? spoil(*own, cudaErrorStreamCaptureIsolation) : cudaSuccess;
  }
  if (own && own != event.capture) return spoil(*own, cudaErrorStreamCaptureMerge);
  if (call.runtime.recorder.trace().is_default_stream(stream)) {
    return spoil(*event.capture, cudaErrorStreamCaptureImplicit);
  }
  std::vector<cudaGraphNode_t>& tail = event.capture->tails[stream];
  for (cudaGraphNode_t node : event.nodes) {
    if (std::ranges::count(tail, node) == 0) tail.push_back(node);
  }
  return cudaSuccess;
}

}  // namespace warpwatch::emulator

using namespace warpwatch;
using namespace warpwatch::emulator;

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode) {
  return serve(__func__, CallKind::kBuildGraph, handle, [&](ApiCall& call, trace::StreamId stream) {
    Runtime& runtime = call.runtime;
    if (static_cast<unsigned>(mode) > cudaStreamCaptureModeRelaxed) return cudaErrorInvalidValue;
    if (runtime.recorder.trace().is_default_stream(stream)) {
      return cudaErrorStreamCaptureUnsupported;
    }
    if (capture_of(runtime, stream)) return cudaErrorIllegalState;
    const auto capture = std::make_shared<Capture>(
        Capture{runtime.new_handle<cudaGraph_t>(), stream, mode, std::this_thread::get_id()});
    capture->tails.try_emplace(stream);
    runtime.graphs.all.try_emplace(capture->graph);
    runtime.graphs.captures.push_back(capture);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return serve(__func__, CallKind::kBuildGraph, handle, [&](ApiCall& call, trace::StreamId stream) {
    Graphs& graphs = call.runtime.graphs;
    const std::shared_ptr<Capture> capture = capture_of(call.runtime, stream);
    if (!capture) return cudaErrorIllegalState;
    if (capture->origin != stream) return spoil(*capture, cudaErrorStreamCaptureUnmatched);
    capture->has_ended = true;
    std::erase(graphs.captures, capture);
    const bool is_elsewhere = capture->mode != cudaStreamCaptureModeRelaxed &&
                              capture->thread != std::this_thread::get_id();
    const cudaError_t error = is_elsewhere         ? cudaErrorStreamCaptureWrongThread
                              : capture->is_spoilt ? cudaErrorStreamCaptureInvalidated
                              : is_joined(*capture, graphs.all[capture->graph])
                                  ? cudaSuccess
                                  : cudaErrorStreamCaptureUnjoined;
    if (error != cudaSuccess) graphs.all.erase(capture->graph);
    answer(graph, error == cudaSuccess ? capture->graph : nullptr);
    return error;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return describe_capture(__func__, stream, status, [](const Capture&, const auto&) {});
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** nodes, const cudaGraphEdgeData** edges,
                                     std::size_t* count) {
  return describe_capture(__func__, stream, status,
                          [&](const Capture& capture, const std::vector<cudaGraphNode_t>& tail) {
                            answer(id, address_of(capture.graph));
                            answer(graph, capture.graph);
                            answer(nodes, tail.data());
                            answer(edges, nullptr);
                            answer(count, tail.size());
                          });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t handle, cudaGraphNode_t* nodes,
                                                const cudaGraphEdgeData*, std::size_t count,
                                                unsigned flags) {
  return serve(__func__, CallKind::kBuildGraph, handle, [&](ApiCall& call, trace::StreamId stream) {
    const std::shared_ptr<Capture> capture = capture_of(call.runtime, stream);
    if (!capture) return cudaErrorIllegalState;
    const auto is_its_own = [&](cudaGraphNode_t node) {
      return call.runtime.graphs.all[capture->graph].nodes.contains(node);
    };
    if (count > 0 && (!nodes || !std::all_of(nodes, nodes + count, is_its_own))) {
      return cudaErrorInvalidValue;
    }
    std::vector<cudaGraphNode_t> tail(nodes, nodes + count);
    if (flags != cudaStreamSetCaptureDependencies) {
      tail.insert(tail.begin(), capture->tails[stream].begin(), capture->tails[stream].end());
    }
    capture->tails[stream] = std::move(tail);
    return cudaSuccess;
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return serve(__func__, [&](Runtime&) {
    if (!mode) return cudaErrorInvalidValue;
    std::swap(*mode, thread_capture_mode);
    return cudaSuccess;
  });
}
