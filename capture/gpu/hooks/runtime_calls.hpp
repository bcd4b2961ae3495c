// What each function of the CUDA runtime means for the trace, read from CUPTI's parameters.
#pragma once

#include <functional>
#include <map>
#include <string_view>

#include "capture/gpu/hooks/host_log.hpp"

namespace warpwatch::gpu {

/// The host's stand-ins for `__device__` and `__constant__` variables.
using SymbolRegions = std::map<const void*, trace::RegionId>;

struct CallContext {
  const capture::Journal& journal;
  HostLog& log;
  const SymbolRegions& symbols;
  OpenCall& open;
  /// The call came through a `_ptsz` name, for which stream 0 is the thread's own.
  bool per_thread_default = false;
  /// Set by a call whose result must be noted, such as a new allocation.
  std::function<void()> on_success;
  std::function<void()> on_failure;

  /// The one that it was given, if any.
  cudaStream_t used_stream = nullptr;

  trace::StreamId stream(cudaStream_t handle) {
    used_stream = handle == nullptr && per_thread_default ? cudaStreamPerThread : handle;
    return log.stream(used_stream);
  }
};

/// Fills in the call named `context.open.call.name`, before it runs.
void describe_call(CallContext& context, const void* parameters);

}  // namespace warpwatch::gpu
