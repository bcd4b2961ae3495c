#include "capture/emulator/api/call.hpp"

#include <array>

#include "capture/emulator/api/commands.hpp"
#include "capture/emulator/runtime/errors.hpp"
#include "capture/journal/pointers.hpp"

namespace warpwatch::emulator {
namespace {

thread_local bool default_stream_is_per_thread = false;

/// The host's time for a call, apart from any wait.
Nanoseconds cost_of(CallKind kind) {
  // clang-format off
  switch (kind) {
    case CallKind::kOther: return 200;
        case CallKind::kLaunch: case CallKind::kLaunchGraph:
    case CallKind::kCopy: case CallKind::kMemset: return 3000;
    case CallKind::kAllocate: case CallKind::kFree: case CallKind::kCreateStream: return 5000;
    default: return 1000;
  }
  // clang-format on
}

}  // namespace

std::uint32_t thread_number() {
  static std::uint32_t threads = 0;
  static thread_local const std::uint32_t number = threads++;
  return number;
}

cudaError_t& last_error() {
  static thread_local cudaError_t error = cudaSuccess;
  return error;
}

void refuse_function(const char* name) {
  Runtime::get().recorder.journal().refuse("cannot emulate '" + std::string(name) +
                                           "'; run it with --device gpu");
}

/// For the stand-ins of a library's other functions: see build/linker.cpp.
WARPWATCH_EXPORT void warpwatch_refuse(const char* name) { refuse_function(name); }

void use_per_thread_default_stream(bool on) { default_stream_is_per_thread = on; }

ApiCall::ApiCall(const char* name, CallKind kind) : ApiCall(name, kind, cost_of(kind)) {
  if (obstacle_ == cudaSuccess) obstacle_ = objection_of_captures(*this);
}

ApiCall::ApiCall(const Node& node, const ApiCall& launch, trace::StreamId branch)
    : ApiCall(node.name.c_str(), node.is_enabled ? node.command.kind : CallKind::kBuildGraph, 0) {
  stack_ = node.stack;
  record().graph = launch.id();
  record().stream = branch;
  record().async = true;
}

ApiCall::ApiCall(const char* name, CallKind kind, Nanoseconds cost)
    : runtime(Runtime::get()),
      lock_(runtime.mutex),
      id_(runtime.recorder.trace().calls.size()),
      obstacle_(Runtime::is_running_work() ? cudaErrorNotPermitted : runtime.sticky_error),
      outer_writer_(std::exchange(runtime.write_open_call, [this] { write(); })) {
  const Nanoseconds now = runtime.queue.now();
  runtime.recorder.trace().calls.push_back({.kind = kind,
                                            .name = name,
                                            .thread = thread_number(),
                                            .time = {now, now},
                                            .async = std::string_view(name).ends_with("Async"),
                                            .device = Runtime::current_device()});
  runtime.queue.spend(cost);
  runtime.next_call = id_ + 1;
  ++runtime.calls_made;
}

ApiCall::~ApiCall() {
  runtime.write_open_call = std::move(outer_writer_);
  const CallKind kind = record().kind;
  const bool is_idle = kind == CallKind::kOther || record().error == error_name(cudaErrorNotReady);
  std::vector<trace::HostCall>& calls = runtime.recorder.trace().calls;
  if (is_idle && id_ >= capture::kMostIdleCalls && id_ + 1 == calls.size()) {
    calls.pop_back();
    runtime.next_call = id_;
    ++runtime.calls_left_out;
  } else {
    write();
  }
}

void ApiCall::write() {
  record().time.end = runtime.queue.now();
  runtime.recorder.journal().write(id_, record(), stack());
}

const capture::CallStack& ApiCall::stack() {
  if (!stack_) stack_ = capture::current_call_stack();
  return *stack_;
}

cudaError_t ApiCall::returns(cudaError_t result) {
  if (result == cudaSuccess) return result;
  record().error = error_name(result);
  if (result != cudaErrorNotReady) last_error() = result;
  return result;
}

trace::StreamId ApiCall::use_stream(cudaStream_t handle) {
  trace::StreamId stream = kNone;
  if (handle == cudaStreamPerThread || (!handle && default_stream_is_per_thread)) {
    static thread_local std::array<trace::StreamId, hardware::kMostDevices> own{};
    const trace::DeviceId device = record().device;
    if (own[device] == 0) own[device] = runtime.recorder.add_stream({.device = device});
    stream = own[device];
  } else if (const auto found = runtime.streams.find(handle); found != runtime.streams.end()) {
    stream = found->second;
  } else if (!handle || handle == cudaStreamLegacy) {
    stream = runtime.default_stream();
  }
  record().stream = stream;
  if (obstacle_ == cudaSuccess) {
    obstacle_ =
        stream == kNone ? cudaErrorInvalidResourceHandle : objection_of_captures(*this, stream);
  }
  return stream;
}

void ApiCall::keep_pointer(std::uint64_t pointer) {
  record().pointers.push_back(capture::describe_pointer(
      pointer, [this](std::uint64_t address) { return runtime.name_of(address); }));
}

Event* ApiCall::use_event(cudaEvent_t handle) {
  const auto found = runtime.events.find(handle);
  if (found == runtime.events.end()) return nullptr;
  record().event = found->second.id;
  return &found->second;
}

}  // namespace warpwatch::emulator
