// What one access of a warp costs, as far as its own addresses tell.
#pragma once

#include <vector>

#include "analysis/checks/costs/banks.hpp"
#include "analysis/checks/costs/warp_access.hpp"
#include "analysis/time/code_plan.hpp"
#include "analysis/time/work.hpp"

namespace warpwatch::analysis {

inline constexpr std::uint32_t kLineBytes = 128;

/// The part of one line of the caches that an access wants.
struct LineUse {
  std::uint64_t line = 0;
  /// A bit for each sector.
  std::uint32_t sectors = 0;
  /// For an atomic: the most lanes at one address, and the sum of that over the line's sectors.
  std::uint32_t most_alike = 0, turns = 0;
};

/// Appends the lines of a global access.
void find_lines(const WarpAccess& access, bool counts_turns, std::vector<LineUse>& lines);

/// A load or store of shared memory, which may be a share of a wider one.
struct SharedCost {
  double share = 1;
  PassCount passes;
};
SharedCost cost_of_shared(const WarpAccess& access, const PlannedInstruction& code);

/// Each adds to `work`, and gives the passes that the warp waits for.
int weigh_shared(const SharedCost& cost, Work& work);
int weigh_shared_atomic(const WarpAccess& access, const trace::Site& site,
                        const PlannedInstruction& code, double warps, Work& work);
int weigh_global(const WarpAccess& access, const trace::Site& site, std::span<const LineUse> lines,
                 Work& work);
int weigh_constant(const WarpAccess& access, const PlannedInstruction& code, Work& work);

}  // namespace warpwatch::analysis
