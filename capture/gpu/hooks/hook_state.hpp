// The state of the hooks inside the user's program.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "capture/gpu/hooks/collector.hpp"
#include "capture/gpu/hooks/runtime_calls.hpp"
#include "capture/gpu/hooks/screener.hpp"

namespace warpwatch::gpu {

struct LaunchCall {
  const char* name;
  /// The host's stand-in for the kernel, or its `cudaKernel_t`.
  const void* kernel;
  dim3 grid, block;
  void** arguments;
  std::size_t shared_bytes;
  cudaStream_t stream;
  bool cooperative = false;
  capture::CallStack stack = capture::current_call_stack();
  bool has_own_order = false;
  dim3 cluster{};
};

std::vector<trace::Argument> copy_arguments(const trace::Kernel& kernel, void** arguments);

class HookState {
 public:
  /// Never destroyed, since the program's own destructors may still call CUDA.
  static HookState& get();

  /// The kernels to load in place of the program's own.
  const std::string& fatbin() const { return fatbin_; }

  void add_kernel(const void* key, std::string_view mangled_name);
  void add_kernel_alias(const void* alias, const void* key);
  void add_symbol(const void* key, std::string_view mangled_name);
  /// Null for a kernel that is not the program's.
  const trace::Kernel* kernel(const void* key);

  /// Records a launch. `real_launch` is given the arguments with the probes' own appended.
  cudaError_t launch(LaunchCall call, const std::function<cudaError_t(void**)>& real_launch);

  /// What to give CUDA for a kernel node. The probes' own argument, which logs nothing, is
  /// appended.
  std::vector<void*> node_arguments(const void* key, void** arguments);
  bool has_probes() const { return setup_.options.probes != trace::Probes::kOff; }

  /// Does our slow first steps while the GPU has no work, so that the timeline can leave them out.
  void set_up(const void* first_allocation);
  void before_device_reset();
  /// Call it once the driver is awake.
  static void save_work_at_exit();

  const capture::Journal& journal() const { return journal_; }
  HostLog& log() { return log_; }

 private:
  HookState();
  cudaError_t capture_launch(LaunchCall call,
                             const std::function<cudaError_t(void**)>& real_launch);

  /// Starts it with whatever this run's probes need.
  cudaError_t record_launch(trace::LaunchId id, trace::Launch launch, OpenCall& open,
                            cudaStream_t stream, const Screener::Start& start);

  /// Collects the work that ends within `patience`, and the times of all finished work.
  void save_finished_work(std::chrono::milliseconds patience);
  void collect_in_background();

  static void on_fatal_signal(int signal);

  capture::Journal journal_;
  trace::Trace setup_;
  std::string fatbin_;
  std::vector<KernelPlan> plans_;
  HostLog log_;
  Collector collector_;
  Screener screener_;
  SymbolRegions symbols_;

  std::mutex mutex_;
  std::map<const void*, trace::KernelId> kernels_;
  std::atomic<trace::LaunchId> launches_ = 0;
  std::atomic<bool> is_set_up_ = false, is_dying_ = false, has_saved_ = false, has_exited_ = false;
};

}  // namespace warpwatch::gpu
