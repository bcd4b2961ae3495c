// The order within a family of launches from device code, as CUDA 12 defines it.
#pragma once

#include "trace/trace.hpp"

namespace warpwatch::analysis {

bool is_child(const trace::Trace& trace, const trace::Operation& operation);

/// The child of `ancestor` that is `launch` or that it descends from; kNone if there is none.
trace::LaunchId child_towards(const trace::Trace& trace, trace::LaunchId ancestor,
                              trace::LaunchId launch);

/// Whether all threads of one end before the other starts. A parent runs beside its children,
/// except for those of its tail.
bool ends_before(const trace::Trace& trace, trace::LaunchId earlier, trace::LaunchId later);

}  // namespace warpwatch::analysis
