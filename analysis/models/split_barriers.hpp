// The phases of a block's mbarriers and of its cluster's barrier, and what each warp does
// meanwhile.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// Cycles from the start of the first block.
using Cycle = std::uint64_t;

struct WarpStretch {
  enum class Doing : std::uint8_t { kWork, kWorkAfterArrival, kWait, kWaitForCopies };

  Cycle from = 0, to = 0;
  Doing doing = Doing::kWork;
  Line line = 0;
};

struct WarpTimeline {
  const trace::BlockLog* block = nullptr;
  trace::WarpIndex warp = 0;
  /// In order, with no gaps.
  std::vector<WarpStretch> stretches;
  /// The line of each of its events.
  std::vector<std::pair<Cycle, Line>> lines;

  const WarpStretch* stretch_at(Cycle now) const;
  Line line_at(Cycle now) const;
};

struct SplitPhase {
  struct Arrival {
    Cycle time = 0;
    /// An index into `SplitBarriers::warps`.
    std::size_t warp = 0;
    std::uint32_t count = 0;
    Line line = 0;
  };

  /// Empty for the cluster's barrier.
  std::optional<trace::Address> barrier;
  /// From 0, among those of its barrier.
  std::uint32_t number = 0;
  std::uint64_t expected = 0;
  std::vector<Arrival> arrivals;
  /// Of the bulk copies that it also waits for.
  std::uint64_t bytes = 0;
  bool waits_for_copies = false;
  /// With copies, the first time that a wait saw it ended, since no log shows them land.
  std::optional<Cycle> end;

  std::uint64_t arrived(Cycle now) const;
};

struct SplitBarriers {
  /// Those of the block first.
  std::vector<WarpTimeline> warps;
  /// By their first arrivals.
  std::vector<SplitPhase> phases;
  /// The time of each of the block's events.
  std::vector<Cycle> times;
  /// The phase of each of the block's arrivals at an mbarrier.
  std::map<trace::EventIndex, std::size_t> phase_of_arrival;
  Cycle end = 0;
};

/// With the other logged blocks of its cluster, if it waits for them.
SplitBarriers find_split_barriers(const trace::Trace& trace, const trace::BlockLog& block);

}  // namespace warpwatch::analysis
