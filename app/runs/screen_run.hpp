// Later runs on the GPU, for the blocks that a sample of logs leaves out.
#pragma once

#include "base/observer.hpp"
#include "capture/run.hpp"

namespace warpwatch::app {

/// What a run under the screen says of the launches of `first`.
trace::Screening screen(const trace::Trace& first, capture::Request request,
                        const Observer& observer);

/// If the logs are not whole and show no error, screens every block and logs the suspects. The
/// trace becomes that of the suspects' run if that one finds more.
void screen_every_block(trace::Trace& trace, const capture::Request& request,
                        const Observer& observer);

}  // namespace warpwatch::app
