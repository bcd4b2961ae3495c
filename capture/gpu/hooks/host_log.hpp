// Numbers what the program makes through the CUDA runtime, and writes it to the journal.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <utility>

#include "capture/gpu/address_map.hpp"
#include "capture/journal/journal.hpp"

namespace warpwatch::gpu {

/// A call that has begun.
struct OpenCall {
  trace::CallId id = trace::kNone;
  trace::HostCall call;
  capture::CallStack stack;
  /// The work that it queues if it succeeds.
  std::optional<trace::Operation> operation;
  /// CUPTI's number for it, which its activity records repeat.
  std::uint32_t correlation = 0;
};

/// While one exists, the next call that this thread makes stands for a node of a graph.
class NodeInProgress {
 public:
  /// `node` gives that call its name, stack, graph and edges, and then gets its id.
  explicit NodeInProgress(OpenCall& node) { current_ = &node; }
  NodeInProgress(const NodeInProgress&) = delete;
  NodeInProgress& operator=(const NodeInProgress&) = delete;
  ~NodeInProgress() { current_ = nullptr; }
  static OpenCall* take() { return std::exchange(current_, nullptr); }

 private:
  static inline thread_local OpenCall* current_ = nullptr;
};

/// The one that the calling thread has chosen.
inline thread_local trace::DeviceId current_device = 0;

/// Any thread may use it.
class HostLog {
 public:
  HostLog(const capture::Journal& journal, std::vector<trace::Region> variables);

  /// Gives it an id, unless it queues no work and the trace has too many such calls.
  void begin(OpenCall& open);
  /// Ties the call's operation to the activity records that will time it.
  void expect_activity(const OpenCall& open);
  void end(OpenCall& open, cudaError_t status);

  /// Begins a library's call, whose first operation is timed by the calls that the library makes.
  void begin_whole(OpenCall& open, const std::vector<trace::Operation>& operations);
  void expect_part(const OpenCall& whole, std::uint32_t correlation);
  /// Once such a call has succeeded.
  void write_operations(const OpenCall& whole, std::size_t count);
  trace::NamedRange range_from_now();
  /// Whether the byte is in its region.
  bool holds(trace::Address address);

  struct Activity {
    std::uint32_t correlation;
    std::uint64_t start, end;
    /// For a copy, whose direction and kind of host memory only the driver knows for sure.
    std::optional<trace::OperationKind> copy;
    bool pinned = false;
    std::uint64_t bytes = 0;
  };
  void add_activity(const Activity& activity);

  trace::StreamId stream(cudaStream_t handle);
  void create_stream(cudaStream_t handle, trace::Stream stream);
  trace::CudaEventId event(cudaEvent_t handle);
  void create_event(cudaEvent_t handle);

  void allocate(trace::CallId call, trace::RegionKind kind, const void* base, std::uint64_t bytes);
  void add_region(const trace::Region& region);
  void free(trace::CallId call, const void* base);
  void free_all(trace::CallId call);
  void place_variable(trace::RegionId id, std::uint64_t base);
  trace::Address address(const void* pointer);
  std::vector<trace::Region> regions();
  /// From now on, copies, memsets and libraries' calls are kept until they are taken.
  void keep_operations() { keeps_operations_ = true; }
  std::vector<trace::Operation> take_operations();

  /// Bit n is set if the current device's kernels may reach the memory of device n.
  std::uint64_t peers();
  void set_peer_access(int peer, bool is_enabled);

  /// Writes the first sticky error, which only a kernel's fault can cause.
  void note_status(cudaError_t status);
  void write_calls_left_out();
  /// Does work of our own, and takes its time out of the trace if the GPU has had no work yet.
  void off_the_clock(const std::function<void()>& work);
  trace::CallId next_call() const { return calls_; }

 private:
  struct Expected {
    std::uint32_t id;
    trace::Operation operation;
  };

  std::int64_t since_origin(std::uint64_t timestamp);
  void write_queued(const Expected& queued);
  trace::StreamId add_stream(trace::Stream stream);

  const capture::Journal& journal_;
  std::mutex mutex_;
  std::optional<std::uint64_t> origin_;
  std::atomic<trace::CallId> calls_ = 0;
  std::uint64_t calls_left_out_ = 0;
  std::set<std::string> names_;
  std::map<std::thread::id, std::uint32_t> threads_;
  std::map<std::uint32_t, Expected> operations_;
  std::vector<trace::Operation> untaken_;
  /// A library's operations get numbers from the far end, for which those of CUPTI's stand.
  std::uint32_t own_correlation_ = UINT32_MAX;
  std::map<std::uint32_t, std::uint32_t> wholes_;

  std::map<cudaStream_t, trace::StreamId> streams_;
  std::map<std::pair<trace::DeviceId, std::thread::id>, trace::StreamId> per_thread_streams_;
  std::map<trace::DeviceId, trace::StreamId> default_streams_;
  std::vector<trace::DeviceId> stream_devices_ = {0};
  std::map<trace::DeviceId, std::uint64_t> peers_;
  trace::CudaEventId event_count_ = 0;
  std::map<cudaEvent_t, trace::CudaEventId> events_;
  std::vector<trace::Region> regions_;
  AddressMap addresses_;
  bool has_faulted_ = false, keeps_operations_ = false;
};

/// While one exists, this thread's CUDA calls are Warpwatch's own and are not recorded.
class OwnCalls {
 public:
  OwnCalls() { ++depth_; }
  OwnCalls(const OwnCalls&) = delete;
  OwnCalls& operator=(const OwnCalls&) = delete;
  ~OwnCalls() { --depth_; }

  static bool active() { return depth_ > 0; }

 private:
  static inline thread_local int depth_ = 0;
};

}  // namespace warpwatch::gpu
