// Later runs on the GPU, for what a sample of logs cannot tell.
#pragma once

#include "base/observer.hpp"
#include "capture/run.hpp"

namespace warpwatch::app {

/// If the logs are not whole and show no error, screens every block and logs the suspects. The
/// trace becomes that of the suspects' run if that one finds more.
void screen_every_block(trace::Trace& trace, const capture::Request& request,
                        const Observer& observer);

/// Gives the launch that faulted or hung its logs, if it does so again.
void log_doomed_launch(trace::Trace& trace, const capture::Request& request,
                       const Observer& observer);

}  // namespace warpwatch::app
