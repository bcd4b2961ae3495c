// Runs a program's launches under the screen, one at a time, and reports what it suspects.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <set>

#include "capture/gpu/hooks/host_log.hpp"
#include "capture/gpu/hooks/shadows.hpp"
#include "capture/gpu/log_format.hpp"

namespace warpwatch::gpu {

/// Once a launch cannot be screened, what it wrote is unknown, so no later one is.
class Screener {
 public:
  using Start = std::function<cudaError_t(ProbeArgument)>;

  Screener(const capture::Journal& journal, HostLog& log, const trace::Trace& setup,
           std::vector<KernelPlan> plans);

  /// `start` queues the launch on `stream`, and may be called twice.
  cudaError_t run(trace::LaunchId id, const trace::Launch& launch, cudaStream_t stream,
                  const Start& start);
  /// Call it before a device is reset.
  void stop() { has_stopped_ = true; }

 private:
  using Clock = std::chrono::steady_clock;

  bool can_screen(trace::LaunchId id, const trace::Launch& launch) const;
  cudaError_t locate_variables(trace::KernelId kernel, const Start& start);
  bool set_up_board(const trace::Launch& launch);
  void call_off();
  /// Gives whether later launches can still be screened.
  bool take_suspects(trace::LaunchId id, const trace::Launch& launch);
  /// Works while a kernel runs, too.
  bool copy(void* to, const void* from, std::size_t bytes);

  const capture::Journal& journal_;
  HostLog& log_;
  const trace::Trace& setup_;
  std::vector<KernelPlan> plans_;
  std::uint32_t cell_shift_;

  std::mutex mutex_;
  std::atomic<bool> has_stopped_ = false;
  Clock::duration time_left_;
  std::uint32_t next_block_ = 1;
  std::set<trace::KernelId> located_;
  Shadows shadows_{cell_shift_};
  DeviceBuffer board_, ranges_, raised_, symbols_, slots_;
  trace::Screening screening_;
  cudaStream_t beside_ = nullptr;
};

}  // namespace warpwatch::gpu
