// A trace in the Trace Event format, which ui.perfetto.dev and chrome://tracing open.
#pragma once

#include <string>

#include "trace/trace.hpp"

namespace warpwatch::trace {

/// Has a track for each host thread, each stream, each place for a block on an SM, and each warp
/// of a logged block. Every group of tracks bears the trace's origin in its name.
std::string to_perfetto(const Trace& trace);

}  // namespace warpwatch::trace
