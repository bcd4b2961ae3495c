// The functions of CUDA's device runtime, by which a kernel launches others.
#include <algorithm>
#include <array>
#include <utility>

#include "base/rounding.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lane_call.hpp"
#include "capture/emulator/machine/child_launches.hpp"

namespace warpwatch::emulator {
namespace {

constexpr int kErrorInvalidValue = 1, kErrorMemoryAllocation = 2, kErrorInvalidConfiguration = 9;

struct RuntimeCall : LaneCall {
  RuntimeCall(Warp& warp, const Op& op, int lane)
      : LaneCall(warp, op, lane),
        launch(warp.block().launch()),
        children(*launch.children),
        caller{warp.block().placement().index,
               static_cast<std::uint32_t>(warp.index() * kWarpSize + lane)} {}

  /// Stores an answer where the first argument points.
  template <typename T>
  int answer(T value) const {
    return memory.write(argument(0), &value, sizeof value) == Fault::kNothing
               ? 0
               : fail(kErrorInvalidValue);
  }
  int fail(int error) const { return children.last_error(caller) = error; }

  const LaunchContext& launch;
  ChildLaunches& children;
  ChildLaunches::Caller caller;
};

/// What stands before the arguments in a buffer of parameters.
struct alignas(16) LaunchHeader {
  std::uint32_t function = 0;
  trace::Dim3 grid, block;
  std::uint32_t shared_bytes = 0, argument_bytes = 0;
};

template <auto kServe>
const Op* for_each_caller(Warp& warp, const Op& op) {
  for (const int lane : Lanes{warp.mask()}) {
    const RuntimeCall call(warp, op, lane);
    call.give(kServe(call));
  }
  return &op + 1;
}

std::uint64_t get_parameter_buffer(const RuntimeCall& call) {
  const LaunchHeader header{static_cast<std::uint32_t>(call.argument(0) - kFunctionWindow),
                            call.shape(1), call.shape(2),
                            static_cast<std::uint32_t>(call.argument(3)),
                            call.buffer_bytes() - std::uint32_t{sizeof header}};
  for (std::uint32_t at = 0; at < sizeof header; at += 4) {
    call.memory.write(call.buffer() + at, reinterpret_cast<const char*>(&header) + at, 4);
  }
  return call.buffer() + sizeof header;
}

const Op* launch_child(Warp& warp, const Op& op) {
  Plane numbers{};
  for (const int lane : Lanes{warp.mask()}) {
    const RuntimeCall call(warp, op, lane);
    LaunchHeader header;
    for (std::uint32_t at = 0; at < sizeof header; at += 4) {
      call.memory.read(call.argument(0) - sizeof header + at, reinterpret_cast<char*>(&header) + at,
                       4);
    }
    ChildLaunch child{header.function,     header.grid, header.block,
                      header.shared_bytes, {},          {.line = warp.line_of(op)}};
    for (std::uint32_t at = 0; at < std::min(header.argument_bytes, 1U << 15); ++at) {
      child.arguments.push_back(call.memory.number(call.argument(0) + at, 1));
    }
    const int error = call.children.launch(call.caller, call.argument(1), std::move(child));
    numbers[lane] = error == 0 ? call.children.all().size() - 1 : kNone;
    call.give(error);
  }
  trace::BlockLog& log = warp.block().log();
  warp.block().record(warp, op).planes = log.planes.size();
  log.planes.push_back(numbers);
  warp.block().note_change();
  warp.note_write();
  return &op + 1;
}

int create_handle(const RuntimeCall& call) { return call.answer(call.children.new_handle()); }

int record_in_stream(const RuntimeCall& call) {
  call.children.record(call.caller, call.argument(0), call.argument(1));
  return 0;
}

int wait_in_stream(const RuntimeCall& call) {
  call.children.wait(call.caller, call.argument(0), call.argument(1));
  return 0;
}

int allocate_on_heap(const RuntimeCall& call) {
  const std::uint64_t address = call.launch.heap->allocate(call.argument(1));
  return address == 0 ? call.fail(kErrorMemoryAllocation) : call.answer(address);
}

int free_on_heap(const RuntimeCall& call) {
  return call.argument(0) == 0 || call.launch.heap->free(call.argument(0))
             ? 0
             : call.fail(kErrorInvalidValue);
}

/// Only the errors that these functions give.
std::uint64_t describe_error(const RuntimeCall& call) {
  const std::uint64_t error = call.argument(0);
  const std::string text = error == 0                            ? "no error"
                           : error == kErrorInvalidValue         ? "invalid argument"
                           : error == kErrorMemoryAllocation     ? "out of memory"
                           : error == kErrorInvalidConfiguration ? "invalid configuration argument"
                                                                 : "unknown error";
  for (std::size_t at = 0; at <= text.size(); ++at) {
    call.memory.write(call.buffer() + at, &text[at], 1);
  }
  return call.buffer();
}

int take_error(const RuntimeCall& call) {
  return std::exchange(call.children.last_error(call.caller), 0);
}
int peek_error(const RuntimeCall& call) { return call.children.last_error(call.caller); }
int tell_device(const RuntimeCall& call) { return call.answer(call.launch.device); }
int destroy_handle(const RuntimeCall&) { return 0; }

std::uint32_t most_argument_bytes(const ptx::Module& module) {
  std::uint32_t most = 0;
  for (const ptx::Function& function : module.functions) {
    std::uint32_t bytes = 0;
    for (const ptx::Index id : function.parameters) {
      bytes = round_up(bytes, module.variables[id].alignment) + module.variables[id].bytes;
    }
    if (function.is_kernel) most = std::max(most, bytes);
  }
  return most;
}

}  // namespace

Handler device_runtime_function(Decoder& decoder, std::string_view name, CallSite& site) {
  constexpr std::string_view kPrefix = "__cudaCDP2";
  constexpr auto kHandlers = std::to_array<std::pair<std::string_view, Handler>>({
      {"GetParameterBufferV2", for_each_caller<get_parameter_buffer>},
      {"LaunchDeviceV2", launch_child},
      {"StreamCreateWithFlags", for_each_caller<create_handle>},
      {"EventCreateWithFlags", for_each_caller<create_handle>},
      {"StreamDestroy", for_each_caller<destroy_handle>},
      {"EventDestroy", for_each_caller<destroy_handle>},
      {"EventRecord", for_each_caller<record_in_stream>},
      {"StreamWaitEvent", for_each_caller<wait_in_stream>},
      {"GetLastError", for_each_caller<take_error>},
      {"PeekAtLastError", for_each_caller<peek_error>},
      {"GetErrorString", for_each_caller<describe_error>},
      {"GetDevice", for_each_caller<tell_device>},
      {"Malloc", for_each_caller<allocate_on_heap>},
      {"Free", for_each_caller<free_on_heap>},
  });
  if (!name.starts_with(kPrefix)) return nullptr;
  name.remove_prefix(kPrefix.size());
  const auto found =
      std::ranges::find(kHandlers, name, &std::pair<std::string_view, Handler>::first);
  if (found == kHandlers.end()) throw Unsupported{"cuda" + std::string(name) + " in device code"};
  decoder.program().blocks_interact = true;
  decoder.program().uses_heap |= name == "Malloc" || name == "Free";
  if (name == "GetErrorString") site.buffer = decoder.reserve_stack(32);
  if (name == "GetParameterBufferV2") {
    site.buffer =
        decoder.reserve_stack(sizeof(LaunchHeader) + most_argument_bytes(decoder.module()));
  }
  return found->second;
}

}  // namespace warpwatch::emulator
