// What a launch used and showed: all that the checks need of another that does just the same.
#pragma once

#include <map>
#include <set>

#include "trace/finding.hpp"

namespace warpwatch::analysis {

/// Arrays, and those that take their places.
using Renaming = std::map<trace::RegionId, trace::RegionId>;

inline trace::RegionId renamed(trace::RegionId region, const Renaming& renaming) {
  const auto name = renaming.find(region);
  return name == renaming.end() ? region : name->second;
}

struct LaunchRecord {
  /// Of global memory. `updated` is by atomics.
  std::set<trace::RegionId> read, written, updated;
  /// Those that it was the first to use, and wrote every byte of.
  std::set<trace::RegionId> filled;
  /// All that it added to the run's.
  trace::Tally tally;
  /// It was seen whole and met no other stream's work, and the run so far has no gap.
  bool is_complete = false;
  /// As some block's summary says.
  bool verdict_depends_on_values = false;

  std::set<trace::RegionId> regions() const {
    std::set<trace::RegionId> all = read;
    for (const auto* more : {&written, &updated}) all.insert(more->begin(), more->end());
    return all;
  }

  LaunchRecord renamed(const Renaming& renaming) const {
    LaunchRecord record = *this;
    using Self = LaunchRecord;
    for (const auto regions : {&Self::read, &Self::written, &Self::updated, &Self::filled}) {
      (record.*regions).clear();
      for (const trace::RegionId region : this->*regions) {
        (record.*regions).insert(analysis::renamed(region, renaming));
      }
    }
    return record;
  }
};

}  // namespace warpwatch::analysis
