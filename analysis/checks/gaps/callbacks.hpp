// A host function may wake the host, and so order what the host queues next.
#pragma once

#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// On a GPU nothing tells whether one did, so a race that has one in between becomes a gap.
void doubt_callbacks(const trace::Trace& trace, trace::Tally& tally);

}  // namespace warpwatch::analysis
