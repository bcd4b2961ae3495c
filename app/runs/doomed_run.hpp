#pragma once

#include "base/observer.hpp"
#include "capture/run.hpp"

namespace warpwatch::app {

/// Gives the launch that faulted or hung on a GPU its logs, if it does so again.
void log_doomed_launch(trace::Trace& trace, capture::Request request, const Observer& observer);

}  // namespace warpwatch::app
