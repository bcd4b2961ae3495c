// A launch as a piece of a stream's work.
#pragma once

#include "capture/emulator/runtime/runtime.hpp"

namespace warpwatch::emulator {

/// Queues a launch that the trace already has and that is within the limits.
void enqueue_kernel(Runtime& runtime, trace::LaunchId id, trace::StreamId stream);

}  // namespace warpwatch::emulator
