// What the host asked for, and the work that it gave the GPU.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "trace/ids.hpp"
#include "trace/memory.hpp"
#include "trace/unlogged.hpp"
#include "trace/warp.hpp"

namespace warpwatch::trace {

enum class CallKind : std::uint8_t {
  kOther,
  kLaunch,
  kCopy,
  kMemset,
  kAllocate,
  kFree,
  kCreateStream,
  kDestroyStream,
  kRecordEvent,
  kStreamWaitEvent,
  kSyncDevice,
  kSyncStream,
  kSyncEvent,
  kQueryStream,
  kQueryEvent,
  kHostFunction,
  kResetDevice,
  kLibrary,
  kBuildGraph,  ///< Also a captured call, which does nothing yet, and a node with no work.
  kLaunchGraph,
};

enum class PointerKind : std::uint8_t {
  kNull,
  kUnknown,  ///< Into no allocation or variable of the device's, so most likely the host's.
  kKnown,
  kToPointer,  ///< To a host variable that holds a known pointer, as `&d` is.
};

struct Pointer {
  PointerKind kind = PointerKind::kNull;
  /// For the last two kinds.
  Address address;

  bool operator==(const Pointer&) const = default;
};

/// In the order of `cudaMemcpyKind`.
enum class Direction : std::uint8_t { kOnHost, kToDevice, kToHost, kOnDevice, kAny };

/// One call of the CUDA runtime. Calls are kept in the order that they began.
struct HostCall {
  CallKind kind = CallKind::kOther;
  std::string name;
  Line line = 0;
  /// Host threads are numbered by their first call.
  std::uint32_t thread = 0;
  TimeSpan time;
  /// The name of the `cudaError_t` that it returned; empty for success.
  std::string error;
  /// Whether a copy or memset was the `Async` form.
  bool async = false;
  StreamId stream = kNone;
  CudaEventId event = kNone;

  /// What a copy, memset or free was given, kept only if it failed. The destination comes first.
  std::vector<Pointer> pointers;
  /// 0 for a 2D form.
  std::uint64_t bytes = 0;
  Direction direction = Direction::kAny;
  /// The thread's current device.
  DeviceId device = 0;
  /// Each node of a launched graph is kept as a call of its own, with the name and the line of the
  /// call that made the node. This is then the graph's launch, and `after` has the node's edges.
  CallId graph = kNone;
  std::vector<CallId> after;
  /// For a host function, the first call that began after it had run, where that is known.
  CallId ran_before = kNone;

  /// Whether it waits for the device, a stream or an event, and does nothing else.
  bool is_sync() const {
    return kind == CallKind::kSyncDevice || kind == CallKind::kSyncStream ||
           kind == CallKind::kSyncEvent;
  }
  bool operator==(const HostCall&) const = default;
};

/// A stretch of the host's time that the program named with NVTX. A mark has no length.
struct NamedRange {
  std::string name;
  Line line = 0;
  std::uint32_t thread = 0;
  TimeSpan time;

  bool operator==(const NamedRange&) const = default;
};

/// The program's own code read the time of day, or another clock of the host's.
struct ClockReading {
  Line line = 0;
  /// The first call that began after it.
  CallId before = 0;

  bool operator==(const ClockReading&) const = default;
};

/// That of device 0.
inline constexpr StreamId kDefaultStream = 0;

struct Stream {
  /// None for the legacy default stream and for a per-thread one.
  CallId created_by = kNone;
  bool non_blocking = false;
  std::int32_t priority = 0;
  DeviceId device = 0;
  /// The legacy default stream of a device other than the first.
  bool is_default = false;
  /// From 1 for a chain of a graph's nodes, which is no stream of the program's.
  std::uint32_t branch = 0;

  bool operator==(const Stream&) const = default;
};

enum class OperationKind : std::uint8_t {
  kKernel,
  kCopyToDevice,
  kCopyToHost,
  kCopyOnDevice,
  kCopyOnHost,
  kMemset,
  /// A call of a library such as cuBLAS is one of these for each buffer, which is the `source` if
  /// it is read and the `destination` if it is written. The first has the time of all its kernels.
  /// A kernel of a function that is not followed has no buffer.
  kLibrary,
};

/// Work that a call queued, with the time at which the GPU did it. Kept in the order queued.
struct Operation {
  OperationKind kind = OperationKind::kKernel;
  CallId call = kNone;
  StreamId stream = kDefaultStream;
  /// Empty if the work never finished or was not timed.
  TimeSpan time;
  LaunchId launch = kNone;
  /// Pageable host memory is unmapped.
  Address source, destination;
  /// All bytes moved or set. A 2D operation has `rows` of them, a pitch apart.
  std::uint64_t bytes = 0;
  std::uint64_t rows = 1, source_pitch = 0, destination_pitch = 0;
  /// Whether the host's side of a copy is page-locked.
  bool pinned = false;
  DeviceId device = 0;
  /// What the library's manual calls the buffer, such as "A".
  std::string argument;

  bool computes() const {
    return kind == OperationKind::kKernel || kind == OperationKind::kLibrary;
  }
  bool operator==(const Operation&) const = default;
};

struct Parameter {
  std::string name;
  ElementType type;
  /// What a pointer points at.
  ElementType pointee;

  bool operator==(const Parameter&) const = default;
};

struct Kernel {
  std::string name;
  std::string mangled_name;
  Line line = 0;
  std::vector<Parameter> parameters;
  /// Of the kernel without probes, so that its occupancy is the true one.
  std::uint32_t registers = 0;
  std::uint32_t static_shared_bytes = 0;
  /// Its shared variables, with those of the functions that it calls.
  std::vector<RegionId> shared;
  ModuleId module = 0;
  /// In it and in those functions. The emulator refuses an instruction that it cannot log, so its
  /// traces have only the other kinds.
  std::vector<Unlogged> unlogged;
  /// From `__cluster_dims__`.
  Dim3 cluster;
  /// What its code stores and loads for want of registers, as `ptxas` says.
  std::uint32_t spill_bytes = 0;
  /// It can call `malloc`, whose memory is in no region on a GPU.
  bool uses_heap = false;

  bool operator==(const Kernel&) const = default;
};

struct Argument {
  std::vector<std::uint8_t> bytes;
  /// Where it points, if that is in a known region.
  Address target;

  bool operator==(const Argument&) const = default;
};

struct BlockSpan {
  TimeSpan time;
  std::uint32_t sm = 0;
  std::uint32_t reserved = 0;

  bool operator==(const BlockSpan&) const = default;
};

enum class Count : std::uint32_t;

/// One figure of a launch's work: see counts.hpp.
struct Counted {
  Count what{};
  /// 0 for a figure of the whole launch.
  Line line = 0;
  RegionId region = 0;
  std::uint32_t reserved = 0;
  std::uint64_t amount = 0;

  bool operator==(const Counted&) const = default;
};

/// Where device code made a launch. Its call is then that of the first launch of its family.
struct LaunchOrigin {
  /// None for a launch by the host.
  LaunchId parent = kNone;
  Line line = 0;
  /// Into `cudaStreamTailLaunch`: it follows its parent and all of that one's other children.
  bool is_tail = false;
  /// The siblings that it follows, by its stream or by an event.
  std::vector<LaunchId> after;

  bool operator==(const LaunchOrigin&) const = default;
};

/// A launch, also one that the runtime refused: its call then has an error.
struct Launch {
  KernelId kernel = 0;
  CallId call = kNone;
  Dim3 grid, block;
  std::uint64_t dynamic_shared_bytes = 0;
  bool cooperative = false;
  std::vector<Argument> arguments;
  /// Where and when blocks 0, 1, 2... ran. Shorter than the grid when some were left out.
  std::vector<BlockSpan> spans;
  DeviceId device = 0;
  /// An attribute lets it start early or signal an event, so its stream does not tell its order.
  bool has_own_order = false;
  /// The blocks of a cluster along each axis.
  Dim3 cluster;
  /// Bit n is set if peer access lets it reach the memory of device n.
  std::uint64_t peers = 0;
  LaunchOrigin origin;
  /// Over all its blocks. Only the emulator gives these; for a GPU they follow from the logs.
  std::vector<Counted> counts;
  /// How long it took in another run on the same GPU, which had no probes; 0 if none was made.
  std::uint64_t unprobed_ns = 0;

  bool operator==(const Launch&) const = default;
};

}  // namespace warpwatch::trace
