// Gives each launch room for its logs, and moves them to the journal once it has finished.
#pragma once

#include <list>
#include <map>
#include <mutex>
#include <optional>

#include "capture/gpu/hooks/host_log.hpp"
#include "capture/gpu/hooks/log_memory.hpp"
#include "capture/gpu/log_budget.hpp"

namespace warpwatch::gpu {

/// One device's memory for logs, and which parts of it are taken.
struct LogRoom {
  explicit LogRoom(const trace::Options& options) : memory(options) {}

  LogMemory memory;
  Arena spans{memory.span_bytes()}, logs{memory.log_bytes()};
};

struct ProbedLaunch {
  trace::LaunchId id = 0;
  trace::Launch launch;
  ProbeArgument argument;
  LogShape shape;
  cudaEvent_t finished = nullptr;
  LogRoom* room = nullptr;
};

class Collector {
 public:
  Collector(const capture::Journal& journal, HostLog& log, const trace::Options& options,
            std::vector<KernelPlan> plans);

  /// Sets memory aside on the current device, unless that has been done.
  LogRoom& make_room();

  /// Call `follow` or `give_back` with the result.
  ProbedLaunch reserve(trace::LaunchId id, const trace::Launch& launch);
  /// The launch was queued on this stream.
  void follow(ProbedLaunch probed, cudaStream_t stream);
  void give_back(const ProbedLaunch& probed);

  /// Collects a doomed launch as it stands, once it has faulted, ended or run for a second.
  void collect_doomed(ProbedLaunch& probed, cudaStream_t stream);

  /// Collects the launches that have finished, and says whether any is still running.
  bool collect_finished();

  /// That device's context, or every one, is about to be destroyed, and our memory with it.
  void forget(std::optional<trace::DeviceId> device);

 private:
  void collect(ProbedLaunch& probed);
  void collect_spans(ProbedLaunch& probed);
  void collect_symbols(const ProbedLaunch& probed);
  void collect_logs(const ProbedLaunch& probed);

  const capture::Journal& journal_;
  HostLog& log_;
  const trace::Options& options_;
  std::vector<KernelPlan> plans_;

  /// Held while logs are fetched. A launch takes only `mutex_`, so it never waits for that.
  std::mutex fetching_;
  TraceBudget budget_;

  std::mutex mutex_;
  std::map<trace::DeviceId, LogRoom> rooms_;
  std::uint64_t spans_left_;
  std::list<ProbedLaunch> running_;
};

}  // namespace warpwatch::gpu
