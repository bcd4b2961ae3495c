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

/// Two warps that split, access shared and global memory and meet at barriers on every trip.
inline constexpr int kLaneAccessesPerTrip = 128;
trace::Trace long_loop(int trips);
/// Launches with a copy before and after each, dealt to 32 streams.
trace::Trace many_launches(int launches);

}  // namespace warpwatch::testing
