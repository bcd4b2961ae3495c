// The state behind the CUDA runtime's functions. There is one, and `mutex` guards all of it.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

#include "capture/emulator/grid/grid.hpp"
#include "capture/emulator/runtime/device_module.hpp"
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
  Grid grid{recorder.trace(), recorder.checker(), recorder.sample()};
  WorkQueue queue;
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

  /// What `cudaDeviceReset` puts back.
  struct DeviceSettings {
    unsigned flags = cudaDeviceMapHost;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    std::map<cudaLimit, std::size_t> limits = {
        {cudaLimitStackSize, 1024},           {cudaLimitPrintfFifoSize, 8650752},
        {cudaLimitMallocHeapSize, 8 << 20},   {cudaLimitDevRuntimePendingLaunchCount, 2048},
        {cudaLimitMaxL2FetchGranularity, 64}, {cudaLimitPersistingL2CacheSize, 0}};
    std::map<trace::KernelId, std::uint32_t> dynamic_shared_limits;
    std::set<trace::KernelId> with_large_clusters;
    std::optional<Heap> heap;
    std::uint64_t grid_workspace = 0;
  } settings;

  /// Writes the call in progress, if there is one, as if it ended now.
  std::function<void()> write_open_call;
  std::uint64_t calls_made = 0, calls_left_out = 0;

 private:
  Runtime();
  void run_work(const std::function<void()>& run);
  void watch_for_idle_host();

  bool is_watching_ = false;
};

}  // namespace warpwatch::emulator
