#pragma once

#include "trace/trace.hpp"

namespace warpwatch::capture {

/// A kernel in a header has no line of the input file, so all that it does counts at its launch.
/// The child cannot put it there, as only the parent can find a call's line.
void place_header_kernels(trace::Trace& trace);

}  // namespace warpwatch::capture
