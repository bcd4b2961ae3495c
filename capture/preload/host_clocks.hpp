// Stands in front of the C library's clocks, to tell where the program times its own calls.
#pragma once

#include <functional>

#include "capture/journal/journal.hpp"

namespace warpwatch::capture {

/// From now on, readings go to the journal. `next_call` gives the number of calls so far.
void record_clock_readings(const Journal& journal, std::function<trace::CallId()> next_call);

}  // namespace warpwatch::capture
