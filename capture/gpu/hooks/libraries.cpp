#include "capture/gpu/hooks/libraries.hpp"

#include <dlfcn.h>
#include <execinfo.h>

#include <array>
#include <optional>
#include <utility>

#include "capture/gpu/hooks/graphs.hpp"
#include "capture/gpu/hooks/hook_state.hpp"
#include "capture/journal/pointers.hpp"
#include "capture/libraries/device.hpp"

namespace warpwatch::gpu {
namespace {

thread_local const OpenCall* library_call = nullptr;

HostLog& host_log() { return HookState::get().log(); }

/// Runs the real function of a call that has begun. Gives its error.
std::string run_whole(const OpenCall& open, const libraries::HostPart& host_part) {
  const OpenCall* const outer = std::exchange(library_call, &open);
  std::string error = host_part();
  library_call = outer;
  HookState::save_work_at_exit();
  return error;
}

OpenCall open_library_call(const std::string& name, trace::CallKind kind,
                           trace::StreamId stream = trace::kNone) {
  return {.call = {.kind = kind, .name = name, .stream = stream},
          .stack = capture::current_call_stack()};
}

/// Unmapped unless it starts within an allocation that was seen.
trace::Address known_address(std::uint64_t pointer) {
  const trace::Address address = host_log().address(reinterpret_cast<const void*>(pointer));
  return host_log().holds(address) ? address : trace::Address{};
}

std::optional<cudaStream_t> stream_of_launch(const CUpti_CallbackData& data) {
  const std::string_view whole = data.functionName, name = whole.substr(0, whole.find('_'));
  const void* const given = data.functionParams;
  if (name == "cudaLaunchKernel" || name == "cudaLaunchCooperativeKernel") {
    return static_cast<const cudaLaunchKernel_v7000_params*>(given)->stream;
  }
  if (name == "cudaLaunchKernelExC") {
    return static_cast<const cudaLaunchKernelExC_v11060_params*>(given)->config->stream;
  }
  if (name == "cuLaunchKernel" || name == "cuLaunchCooperativeKernel") {
    return static_cast<const cuLaunchKernel_params*>(given)->hStream;
  }
  if (name == "cuLaunchKernelEx") {
    return static_cast<const cuLaunchKernelEx_params*>(given)->config->hStream;
  }
  return {};
}

/// The function that the program's own code called; empty if its library does not tell.
std::string function_entered() {
  constexpr int kDeepestLibrary = 128;
  std::array<void*, kDeepestLibrary> frames{};
  const int count = backtrace(frames.data(), frames.size());
  for (int at = 1; at < count; ++at) {
    if (!libraries::is_from_program(frames[at])) continue;
    Dl_info info{};
    return dladdr(frames[at - 1], &info) != 0 && info.dli_sname ? info.dli_sname : "";
  }
  return "";
}

}  // namespace

bool take_as_part_of_library_call(const CUpti_CallbackData& data) {
  if (library_call && library_call->correlation != 0 && data.callbackSite == CUPTI_API_ENTER) {
    host_log().expect_part(*library_call, data.correlationId);
  }
  return library_call != nullptr;
}

void describe_foreign_launch(const CUpti_CallbackData& data, HostLog& log, OpenCall& open) {
  const std::optional<cudaStream_t> stream = stream_of_launch(data);
  if (!stream || is_capturing(*stream)) return;
  const std::string function = function_entered();
  if (!function.empty()) open.call.name = function.substr(0, function.find("_v2"));
  open.call.async = true;
  open.correlation = data.correlationId;
  open.operation = {.kind = trace::OperationKind::kLibrary, .stream = log.stream(*stream)};
}

}  // namespace warpwatch::gpu

namespace warpwatch::libraries {

using gpu::host_log;

bool is_emulated() { return false; }

const capture::Journal& journal() { return gpu::HookState::get().journal(); }

trace::NamedRange range_from_now() { return host_log().range_from_now(); }

bool serve_call(const std::string& name, trace::CallKind kind, const HostPart& host_part) {
  gpu::OpenCall open = gpu::open_library_call(name, kind);
  host_log().begin(open);
  open.call.error = gpu::run_whole(open, host_part);
  host_log().end(open, cudaSuccess);
  return true;
}

bool serve_work(const std::string& name, cudaStream_t stream, const LibraryWork& work,
                const HostPart& host_part) {
  if (gpu::is_capturing(stream)) {
    host_part();
    return true;
  }
  const trace::StreamId id = host_log().stream(stream);
  gpu::OpenCall open = gpu::open_library_call(name, trace::CallKind::kLibrary, id), wait = open;
  open.call.async = true;
  std::vector<trace::Operation> operations = operations_of(work, gpu::known_address);
  for (trace::Operation& operation : operations) operation.stream = id;
  host_log().begin_whole(open, operations);
  // Nothing tells where queuing ends and waiting begins, so all of it counts as waiting.
  if (work.waits) {
    host_log().end(open, cudaSuccess);
    wait.call.kind = trace::CallKind::kSyncStream;
    host_log().begin(wait);
  }
  gpu::OpenCall& last = work.waits ? wait : open;
  last.call.error = gpu::run_whole(open, host_part);
  host_log().end(last, cudaSuccess);
  if (last.call.error.empty()) host_log().write_operations(open, operations.size());
  return true;
}

bool serve_copy(const std::string& name, cudaStream_t stream, const LibraryCopy& copy,
                const HostPart& host_part) {
  if (gpu::is_capturing(stream)) {
    host_part();
    return true;
  }
  gpu::OpenCall open =
      gpu::open_library_call(name, trace::CallKind::kCopy, host_log().stream(stream));
  open.call.async = copy.is_async;
  host_log().begin_whole(open, {{.kind = copy.is_to_device ? trace::OperationKind::kCopyToDevice
                                                           : trace::OperationKind::kCopyToHost,
                                 .stream = open.call.stream,
                                 .source = host_log().address(copy.source),
                                 .destination = host_log().address(copy.destination),
                                 .bytes = copy.width * copy.rows,
                                 .rows = copy.rows,
                                 .source_pitch = copy.source_pitch,
                                 .destination_pitch = copy.destination_pitch}});
  open.call.error = gpu::run_whole(open, host_part);
  if (!open.call.error.empty()) {
    for (const void* pointer : {static_cast<const void*>(copy.destination), copy.source}) {
      open.call.pointers.push_back(
          capture::describe_pointer(reinterpret_cast<std::uint64_t>(pointer), gpu::known_address));
    }
    open.call.bytes = copy.rows == 1 ? copy.width : 0;
    open.call.direction =
        copy.is_to_device ? trace::Direction::kToDevice : trace::Direction::kToHost;
  }
  host_log().end(open, cudaSuccess);
  if (open.call.error.empty()) host_log().write_operations(open, 1);
  return true;
}

}  // namespace warpwatch::libraries
