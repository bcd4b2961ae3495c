// The values of a launch's global arrays, as far as the logs of its blocks show them.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "analysis/models/row_width.hpp"

namespace warpwatch::analysis {

struct KnownValues {
  Matrix matrix;
  /// By element: what was read before any logged write, and what the last write or read shows.
  std::map<std::int64_t, double> before, after;
};

/// Of arrays of plain numbers, in the order of their first accesses.
std::vector<KnownValues> find_known_values(const trace::Trace& trace, trace::LaunchId launch,
                                           const RowWidths& chosen);

}  // namespace warpwatch::analysis
