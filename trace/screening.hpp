// What a second run on a GPU saw of every thread, where the logs hold only a sample. It clears
// launches or names suspects. A finding is made only from the suspects' logs.
#pragma once

#include <cstdint>
#include <vector>

#include "trace/ids.hpp"
#include "trace/memory.hpp"
#include "trace/warp.hpp"

namespace warpwatch::trace {

enum class Suspicion : std::uint8_t {
  kRace,
  kUnwritten,  ///< No byte that it read had been written.
  kBadAddress,
  kUnclear,
};

/// The first access of a run that raised this suspicion at its site.
struct Suspect {
  Suspicion suspicion = Suspicion::kUnclear;
  LaunchId launch = 0;
  Line line = 0;
  /// The other is that of a race's other access, and else the same.
  BlockIndex block = 0, other_block = 0;
  /// Only in global memory.
  Address address;

  bool operator==(const Suspect&) const = default;
};

struct Screening {
  /// The run's first so many launches were screened whole.
  LaunchId launches = 0;
  std::vector<Suspect> suspects;

  bool operator==(const Screening&) const = default;
};

}  // namespace warpwatch::trace
