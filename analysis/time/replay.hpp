// How long a block takes when it has only itself to wait for, and what it misses in L1.
//
// Its warps go through their tapes in a fixed order, whatever order they ran in. Within a basic
// block an instruction starts as soon as its inputs are there, as `ptxas` would have arranged.
#pragma once

#include <unordered_map>
#include <vector>

#include "analysis/time/access_cost.hpp"
#include "analysis/time/code_plan.hpp"

namespace warpwatch::analysis {

struct TapeEntry {
  /// An index into `CodePlan::sites`.
  std::uint32_t site = 0;
  /// For an access.
  trace::Space space = trace::Space::kShared;
  std::uint8_t line_count = 0;
  /// The sectors that its bytes would fill side by side.
  std::uint8_t least_sectors = 0;
  std::uint32_t passes = 0, first_line = 0;
};

struct Tape {
  std::vector<std::vector<TapeEntry>> warps;
  std::vector<LineUse> lines;
  /// Entries of a warp beyond this many have gaps between them, and take no time.
  std::size_t timed = 0;
};

/// What the sampled blocks did at a site.
struct SiteSample {
  double visits = 0;
  Work work;
};
using SiteSamples = std::unordered_map<std::uint32_t, SiteSample>;

struct Path {
  /// Those of the warp with the most.
  double instructions = 0;
  double cycles = 0, trips = 0, barrier_cycles = 0;
  /// The cycles that warps stood at each instruction.
  std::vector<double> waits;
};

/// `l1_lines` is the block's share of L1. Adds the misses to `samples`.
Path replay(const trace::Trace& trace, const CodePlan& plan, const Tape& tape,
            std::uint32_t l1_lines, SiteSamples& samples);

}  // namespace warpwatch::analysis
