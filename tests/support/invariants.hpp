#pragma once

#include <string>
#include <vector>

#include "trace/trace.hpp"

namespace warpwatch::testing {

/// What no true trace has: stray records, a barrier's release before its last arrival, or a lane
/// that does not start once and, unless its log was cut, end once.
std::vector<std::string> broken_invariants(const trace::Trace& trace);

}  // namespace warpwatch::testing
