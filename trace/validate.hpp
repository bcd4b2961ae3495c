#pragma once

#include "trace/trace.hpp"

namespace warpwatch::trace {

/// Throws Error unless every index and enumerator is in range, so that no analysis or view
/// needs to check one.
void validate(const Trace& trace);

}  // namespace warpwatch::trace
