// One call of the CUDA runtime, from the program's side: locked, timed and written to the trace.
#pragma once

#include <optional>

#include "capture/emulator/runtime/runtime.hpp"

/// For a function of the runtime that cuda_runtime_api.h does not declare.
#define WARPWATCH_EXPORT extern "C" __attribute__((visibility("default")))

namespace warpwatch::emulator {

using trace::CallKind;

class ApiCall {
 public:
  explicit ApiCall(const char* name, CallKind kind = CallKind::kOther);
  /// A node of a graph, which `launch` queues in a stream of its own. It costs the host no time.
  ApiCall(const Node& node, const ApiCall& launch, trace::StreamId branch);
  ApiCall(const ApiCall&) = delete;
  ApiCall& operator=(const ApiCall&) = delete;
  ~ApiCall();

  /// Ends the call with a result, which an error also leaves for `cudaGetLastError`.
  cudaError_t returns(cudaError_t result);

  /// What the call must return at once: the sticky error, or that of a bad stream or event.
  cudaError_t obstacle() const { return obstacle_; }
  trace::StreamId use_stream(cudaStream_t handle);
  Event* use_event(cudaEvent_t handle);

  /// Keeps a pointer that makes this call fail, so that the reason can be told.
  void keep_pointer(std::uint64_t pointer);

  trace::CallId id() const { return id_; }
  trace::HostCall& record() { return runtime.recorder.trace().calls[id_]; }
  /// A launch with `<<<>>>` counts where its configuration is written.
  void set_stack(capture::CallStack stack) { stack_ = std::move(stack); }
  const capture::CallStack& stack();

  Runtime& runtime;

 private:
  ApiCall(const char* name, CallKind kind, Nanoseconds cost);
  void write();

  std::lock_guard<std::recursive_mutex> lock_;
  trace::CallId id_;
  std::optional<capture::CallStack> stack_;
  cudaError_t obstacle_;
  std::function<void()> outer_writer_;
};

/// Runs `body(call)` unless the device has failed, and returns what it does.
template <typename Body>
cudaError_t serve(const char* name, CallKind kind, Body body) {
  ApiCall call(name, kind);
  return call.returns(call.obstacle() != cudaSuccess ? call.obstacle() : body(call));
}

/// The same for a call that has a stream: `body(call, stream)`.
template <typename Body>
cudaError_t serve(const char* name, CallKind kind, cudaStream_t handle, Body body) {
  ApiCall call(name, kind);
  const trace::StreamId stream = call.use_stream(handle);
  return call.returns(call.obstacle() != cudaSuccess ? call.obstacle() : body(call, stream));
}

/// Stores a call's answer, if there is a place for it.
template <typename T>
cudaError_t answer(T* place, std::type_identity_t<T> value) {
  if (!place) return cudaErrorInvalidValue;
  *place = std::move(value);
  return cudaSuccess;
}

/// A call that only changes or reads a setting: `body(runtime)`.
template <typename Body>
cudaError_t serve(const char* name, Body body) {
  return serve(name, CallKind::kOther, [&](ApiCall& call) { return body(call.runtime); });
}

inline std::uint64_t address_of(const void* pointer) {
  return reinterpret_cast<std::uint64_t>(pointer);
}

struct Transfer;

/// A call that copies or sets memory.
cudaError_t serve_transfer(const char* name, const Transfer& what, cudaStream_t handle);

/// What the emulated device says of itself.
int attribute(cudaDeviceAttr which);

/// The host's threads are numbered by their first call. Needs the runtime's mutex.
std::uint32_t thread_number();

/// This thread's latest error.
cudaError_t& last_error();

/// For the generated stubs of api/stubs.cmake.
[[noreturn]] void refuse_function(const char* name);
void use_per_thread_default_stream(bool on);

}  // namespace warpwatch::emulator
