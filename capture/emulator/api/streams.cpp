// Streams, events, callbacks and waiting for them.
#include <algorithm>

#include "capture/emulator/api/call.hpp"
#include "capture/emulator/api/commands.hpp"

using namespace warpwatch;
using namespace warpwatch::emulator;
using trace::StreamId;

namespace {

constexpr int kLeastPriority = 0, kGreatestPriority = -5;
constexpr Nanoseconds kCallbackTime = 20'000;

cudaError_t create_stream(const char* name, cudaStream_t* handle, unsigned flags, int priority) {
  return serve(name, CallKind::kCreateStream, [&](ApiCall& call) {
    if (!handle || flags > cudaStreamNonBlocking) return cudaErrorInvalidValue;
    const StreamId id = call.record().stream = call.runtime.recorder.add_stream(
        {call.id(), flags != 0, std::clamp(priority, kGreatestPriority, kLeastPriority),
         Runtime::current_device()});
    *handle = call.runtime.new_handle<cudaStream_t>();
    call.runtime.streams[*handle] = id;
    return cudaSuccess;
  });
}

cudaError_t create_event(const char* name, cudaEvent_t* handle, unsigned flags) {
  return serve(name, [&](Runtime& runtime) {
    constexpr unsigned kFlags =
        cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
    const bool shares_times =
        (flags & (cudaEventInterprocess | cudaEventDisableTiming)) == cudaEventInterprocess;
    if (!handle || (flags & ~kFlags) != 0 || shares_times) return cudaErrorInvalidValue;
    *handle = runtime.new_handle<cudaEvent_t>();
    runtime.events[*handle] = {
        .id = runtime.events_made++, .flags = flags, .device = Runtime::current_device()};
    return cudaSuccess;
  });
}

cudaError_t record_event(const char* name, cudaEvent_t event_handle, cudaStream_t handle,
                         unsigned flags) {
  return serve(name, CallKind::kRecordEvent, handle, [&](ApiCall& call, StreamId stream) {
    Event* const event = call.use_event(event_handle);
    if (!event || event->device != call.runtime.recorder.trace().streams[stream].device) {
      return cudaErrorInvalidResourceHandle;
    }
    if (flags > cudaEventRecordExternal) return cudaErrorInvalidValue;
    if (flags == cudaEventRecordExternal || !capture_of(call.runtime, stream)) {
      return submit(call, stream, record_command(event_handle));
    }
    capture_record(call, stream, *event);
    return cudaSuccess;
  });
}

Command callback_command(std::function<void(cudaError_t)> function) {
  const auto queue = [function = std::move(function)](ApiCall& call, StreamId stream) {
    const auto perform = [&runtime = call.runtime, function, id = call.id(),
                          stack = call.stack()](Work&) {
      if (runtime.is_exiting) return;
      // It may wake the host, whose later calls then follow it.
      trace::HostCall& record = runtime.recorder.trace().calls[id];
      record.ran_before = runtime.next_call;
      runtime.recorder.journal().write(id, record, stack);
      function(runtime.sticky_error);
    };
    call.runtime.enqueue({.engine = Engine::kHost,
                          .stream = stream,
                          .duration = kCallbackTime,
                          .is_visible = true,
                          .may_wait_for_host = true,
                          .perform = perform});
    return cudaSuccess;
  };
  return {.type = cudaGraphNodeTypeHost, .queue = queue, .kind = CallKind::kHostFunction};
}

cudaError_t ask_event(const char* name, CallKind kind, cudaEvent_t handle,
                      cudaError_t (Runtime::*ask)(const WorkHandle&)) {
  ApiCall call(name, kind);
  const Event* const event = call.use_event(handle);
  if (const cudaError_t error = event ? objection_of_captures(*event) : cudaSuccess) {
    return call.returns(error);
  }
  if (call.obstacle() != cudaSuccess) return call.returns(call.obstacle());
  if (!event) return call.returns(cudaErrorInvalidResourceHandle);
  return call.returns(event->mark ? (call.runtime.*ask)(event->mark) : cudaSuccess);
}

}  // namespace

Command emulator::host_command(const cudaHostNodeParams& parameters) {
  if (!parameters.fn) return {.error = cudaErrorInvalidValue};
  Command command = callback_command([=](cudaError_t status) {
    if (status == cudaSuccess) parameters.fn(parameters.userData);
  });
  command.parameters = parameters;
  return command;
}

Command emulator::record_command(cudaEvent_t handle) {
  const auto queue = [=](ApiCall& call, StreamId stream) {
    Event* const event = call.use_event(handle);
    if (!event) return cudaErrorInvalidResourceHandle;
    event->mark = call.runtime.enqueue({.stream = stream});
    event->capture = nullptr;
    return cudaSuccess;
  };
  return {.type = cudaGraphNodeTypeEventRecord, .queue = queue, .kind = CallKind::kRecordEvent};
}

Command emulator::wait_command(cudaEvent_t handle) {
  const auto queue = [=](ApiCall& call, StreamId stream) {
    const Event* const event = call.use_event(handle);
    if (!event) return cudaErrorInvalidResourceHandle;
    if (event->mark) call.runtime.enqueue({.stream = stream, .after = {event->mark}});
    return cudaSuccess;
  };
  return {.type = cudaGraphNodeTypeWaitEvent, .queue = queue, .kind = CallKind::kStreamWaitEvent};
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return create_stream(__func__, stream, 0, 0); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_stream(__func__, stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return create_stream(__func__, stream, flags, priority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return serve(__func__, [&](Runtime&) {
    answer(least, kLeastPriority);
    answer(greatest, kGreatestPriority);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned* flags) {
  return serve(__func__, CallKind::kOther, handle, [&](ApiCall& call, StreamId stream) {
    return answer(flags, call.runtime.recorder.trace().streams[stream].non_blocking);
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t handle, int* priority) {
  return serve(__func__, CallKind::kOther, handle, [&](ApiCall& call, StreamId stream) {
    return answer(priority, call.runtime.recorder.trace().streams[stream].priority);
  });
}

// A stream's attributes are hints for the L2 cache and for how the host waits.
cudaError_t cudaStreamSetAttribute(cudaStream_t handle, cudaStreamAttrID,
                                   const cudaStreamAttrValue* value) {
  return serve(__func__, CallKind::kOther, handle,
               [&](ApiCall&, StreamId) { return value ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t handle, int* device) {
  return serve(__func__, CallKind::kOther, handle, [&](ApiCall& call, StreamId stream) {
    return answer(device, call.runtime.recorder.trace().streams[stream].device);
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return serve(__func__, CallKind::kDestroyStream, handle, [&](ApiCall& call, StreamId) {
    return call.runtime.streams.erase(handle) > 0 ? cudaSuccess : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return serve(__func__, CallKind::kSyncDevice, [](ApiCall& call) {
    return call.runtime.finish(call.runtime.queue.end_of_device(call.record().device));
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  return serve(__func__, CallKind::kSyncStream, handle, [](ApiCall& call, StreamId stream) {
    return call.runtime.finish(call.runtime.end_of(stream));
  });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) {
  return serve(__func__, CallKind::kQueryStream, handle, [](ApiCall& call, StreamId stream) {
    return call.runtime.query(call.runtime.end_of(stream));
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event_handle, unsigned flags) {
  return serve(__func__, CallKind::kStreamWaitEvent, handle, [&](ApiCall& call, StreamId stream) {
    const Event* const event = call.use_event(event_handle);
    if (!event) return cudaErrorInvalidResourceHandle;
    if (flags > cudaEventWaitExternal) return cudaErrorInvalidValue;
    const bool is_in_capture =
        flags != cudaEventWaitExternal && (event->capture || capture_of(call.runtime, stream));
    return is_in_capture ? capture_wait(call, stream, *event)
                         : submit(call, stream, wait_command(event_handle));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return serve(__func__, CallKind::kHostFunction, handle, [&](ApiCall& call, StreamId stream) {
    if (!callback || flags != 0) return cudaErrorInvalidValue;
    if (capture_of(call.runtime, stream)) return cudaErrorStreamCaptureUnsupported;
    return submit(call, stream,
                  callback_command([=](cudaError_t status) { callback(handle, status, data); }));
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void* data) {
  return serve(__func__, CallKind::kHostFunction, handle, [&](ApiCall& call, StreamId stream) {
    return submit(call, stream, host_command({function, data}));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return create_event(__func__, event, 0); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create_event(__func__, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return serve(__func__, [&](Runtime& runtime) {
    return runtime.events.erase(event) > 0 ? cudaSuccess : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return record_event(__func__, event, stream, 0);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return record_event(__func__, event, stream, flags);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return ask_event(__func__, CallKind::kSyncEvent, event, &Runtime::finish);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return ask_event(__func__, CallKind::kQueryEvent, event, &Runtime::query);
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return serve(__func__, CallKind::kQueryEvent, [&](ApiCall& call) {
    if (!milliseconds) return cudaErrorInvalidValue;
    const Event* const events[] = {call.use_event(start), call.use_event(end)};
    for (const Event* event : events) {
      const bool has_time = event && event->mark && (event->flags & cudaEventDisableTiming) == 0;
      if (!has_time || event->device != events[0]->device) return cudaErrorInvalidResourceHandle;
    }
    for (const Event* event : events) {
      if (const cudaError_t error = call.runtime.query(event->mark)) return error;
    }
    return answer(milliseconds, (events[1]->mark->time.end - events[0]->mark->time.end) / 1e6);
  });
}
