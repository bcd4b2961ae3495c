// Feeds the host log from CUPTI: callbacks tell the calls, and activity records when work ran.
#pragma once

#include "capture/gpu/hooks/runtime_calls.hpp"

namespace warpwatch::gpu {

struct FeedTargets {
  const capture::Journal& journal;
  HostLog& log;
  const SymbolRegions& symbols;

  /// Called after each runtime call that succeeded.
  void (*after_call)();
};

void start_cupti_feed(const FeedTargets& targets);

/// CUPTI sets itself up during the first piece of work, which would make an asynchronous call look
/// as if it waited. This reads a byte of device memory to get that over with.
void warm_cupti_feed(const void* device_memory);

/// Delivers the times of all work that has finished.
void flush_cupti_feed();

/// While one exists, the runtime call that this thread makes is the given launch, which its hook
/// records by itself.
class LaunchInProgress {
 public:
  explicit LaunchInProgress(OpenCall& launch);
  LaunchInProgress(const LaunchInProgress&) = delete;
  LaunchInProgress& operator=(const LaunchInProgress&) = delete;
  ~LaunchInProgress();
};

}  // namespace warpwatch::gpu
