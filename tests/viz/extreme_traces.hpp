// Synthetic traces at the sizes that a picture must survive.
#pragma once

#include <string>
#include <vector>

#include "trace/trace.hpp"

namespace warpwatch::testing {

struct ExtremeTrace {
  std::string name;
  trace::Trace (*make)();
};

std::vector<ExtremeTrace> extreme_traces();

/// A warp of each of two that loop `trips` times, splitting and meeting at a barrier each time.
trace::Trace long_loop(int trips);
/// Launches with a copy before and after each, dealt to 32 streams.
trace::Trace many_launches(int launches);

}  // namespace warpwatch::testing
