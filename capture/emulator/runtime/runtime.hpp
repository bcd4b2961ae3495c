// The state behind the CUDA runtime's functions. There is one, and `mutex` guards all of it.
#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <optional>

#include "capture/emulator/grid/grid.hpp"
#include "capture/emulator/runtime/device_module.hpp"
#include "capture/emulator/runtime/graph.hpp"
#include "capture/emulator/runtime/host_guard.hpp"
#include "capture/emulator/runtime/recorder.hpp"
#include "capture/emulator/runtime/work_queue.hpp"

// The functions that this header declares are the library's exports.
#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>

#include <set>
#pragma GCC visibility pop

namespace warpwatch::emulator {

struct Event {
  trace::CudaEventId id = 0;
  unsigned flags = 0;
  /// Null until it is recorded.
  WorkHandle mark;
  trace::DeviceId device = 0;
  /// Where a capture stood, if it was last recorded in one.
  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> nodes;
};

class Runtime {
 public:
  /// Made at the first call, and never destroyed: the program's own destructors may still call.
  static Runtime& get();

  /// Queues work, which owns what it claims until the host has waited for it. Any touch of that
  /// is blamed on `copier`; a kernel has none, and judges its touches when it runs.
  WorkHandle enqueue(Work work, const std::vector<Claim>& claims = {},
                     trace::CallId copier = kNone);
  WorkHandle end_of(trace::StreamId stream) const;
  /// Both give the sticky error, if there is one by then.
  cudaError_t finish(const WorkHandle& work);
  cudaError_t finish_all() { return finish(queue.end_of_all()); }
  /// Finishes `work` if its time has come, and else lets time pass.
  cudaError_t query(const WorkHandle& work);

  /// Allocates memory with a region of its own. Null if there is no room.
  Allocation* allocate(std::uint64_t bytes, trace::Region region);
  void free(Allocation& allocation, trace::CallId call);
  /// The same, but the bytes stay until the work that is queued now has run.
  void free_later(Allocation& allocation, trace::CallId call);
  trace::Address name_of(std::uint64_t address) const;

  /// True only within a callback, for whoever holds `mutex`.
  static bool is_running_work();
  void fail(cudaError_t error);
  /// Ends a program that hangs or was told to stop, with its trace so far.
  [[noreturn]] void abandon(int exit_code);

  std::recursive_mutex mutex;
  Recorder recorder;
  DeviceMemory memory;
  DeviceModule module{recorder, memory};
  WorkQueue queue{recorder.trace()};
  HostGuard guard{mutex, [this](const WorkHandle& work) { finish(work); }};

  /// Set by SIGTERM while work is running.
  std::atomic<bool> stop = false;
  bool is_exiting = false;
  cudaError_t sticky_error = cudaSuccess;

  std::map<const void*, trace::KernelId> kernels;
  std::map<const void*, std::uint64_t> symbols;
  std::map<cudaStream_t, trace::StreamId> streams;
  std::map<cudaEvent_t, Event> events;
  trace::CudaEventId events_made = 0;
  std::map<cudaArray_const_t, capture::CudaArray> arrays;
  BoundTextures textures;
  Graphs graphs;

  /// What `cudaDeviceReset` puts back.
  struct DeviceSettings {
    unsigned flags = 0;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    std::map<cudaLimit, std::size_t> limits = {
        {cudaLimitStackSize, 1024},           {cudaLimitPrintfFifoSize, 8650752},
        {cudaLimitMallocHeapSize, 8 << 20},   {cudaLimitDevRuntimePendingLaunchCount, 2048},
        {cudaLimitMaxL2FetchGranularity, 64}, {cudaLimitPersistingL2CacheSize, 9830400}};
    std::map<trace::KernelId, std::uint32_t> dynamic_shared_limits;
    std::set<trace::KernelId> with_large_clusters;
    std::optional<Heap> heap;
    std::uint64_t grid_workspace = 0;
    std::map<trace::KernelId, int> carveouts;
    /// Bit n is set if its kernels may reach the memory of device n.
    std::uint64_t peers = 0;
    bool has_printed = false;
  };
  struct Device {
    DeviceSettings settings;
    std::unique_ptr<Grid> grid;
    trace::StreamId default_stream = kNone;
  };
  std::deque<Device> devices;

  /// Of the calling thread.
  static trace::DeviceId& current_device();
  bool has_device(int device) const { return static_cast<unsigned>(device) < devices.size(); }
  DeviceSettings& settings() { return devices[current_device()].settings; }
  Grid& grid_of(trace::DeviceId device);
  trace::StreamId default_stream();
  /// A number that looks like a pointer, so that a stale one is only ever looked up.
  template <typename Handle>
  Handle new_handle() {
    return reinterpret_cast<Handle>(0x5'0000'0000 + 16 * ++handles_made_);
  }

  /// Writes the call in progress, if there is one, as if it ended now.
  std::function<void()> write_open_call;
  std::uint64_t calls_made = 0, calls_left_out = 0;
  /// The number of the next call, for those who do not hold `mutex`.
  std::atomic<trace::CallId> next_call = 0;

 private:
  Runtime();
  void run_work(const std::function<void()>& run);
  void watch_for_idle_host();
  bool puts_off_poll(const WorkHandle& work);
  void note_freed(const Allocation& allocation, trace::CallId call);

  bool is_watching_ = false;
  std::uint64_t handles_made_ = 0;
  std::vector<std::pair<Allocation*, WorkHandle>> to_be_freed_;
  std::uint32_t polls_put_off_ = 0;
  std::chrono::steady_clock::time_point first_poll_;
};

}  // namespace warpwatch::emulator
