#include "analysis/time/repairs.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/checks/costs/sectors.hpp"

namespace warpwatch::analysis {
namespace {

using trace::Cause;

void scale_counts(Work& work, std::initializer_list<Count> counts, double factor) {
  for (const Count count : counts) work[count] *= factor;
}

void scale_path(Work& work, double factor) {
  scale_counts(work, {Count::kPathCycles, Count::kLongestPathCycles}, factor);
}

/// A warp also waits for its own passes.
void spare_passes(LaunchWork& launch, Count count, double passes) {
  launch.work[count] -= passes;
  const double path = std::max(launch.work[Count::kPathCycles], 1.0);
  scale_path(launch.work, std::max(1 - passes / launch.shape.warps / path, 0.25));
}

void coalesce(LaunchWork& launch, const Work& own, bool reads) {
  Work& work = launch.work;
  spare_passes(launch, Count::kL1Passes, own[Count::kExtraL1Passes]);
  work[Count::kL2Requests] -= own[Count::kExtraL2Requests];
  if (!reads) {
    work[Count::kL2Writes] -= own[Count::kExtraL2Writes];
    return;
  }
  // What one load fetches beyond its need, a later one may find in L1.
  const double unused = work[Count::kL2Reads] - work[Count::kArrayReads] / kSectorBytes;
  work[Count::kL2Reads] -= std::clamp(unused, 0.0, own[Count::kExtraL2Reads]);
}

void fill_lanes(Work& work, const Work& own, bool has_two_paths) {
  const double left = 1 - own[Count::kIdleInstructions] / std::max(work[Count::kInstructions], 1.0);
  scale_counts(work,
               {Count::kInstructions, Count::kMostInstructions, Count::kFloatCycles,
                Count::kIntegerCycles, Count::kDoubleCycles, Count::kSpecialCycles},
               left);
  if (has_two_paths) scale_path(work, left);
}

/// The same work, in as many blocks as the GPU holds at once.
void spread_out(LaunchWork& launch) {
  Work& work = launch.work;
  const double blocks = kH100.sms * launch.shape.fit, factor = launch.shape.blocks / blocks;
  // A thread that has only one piece of work cannot give any away.
  const double shortest = std::min(work[Count::kLongestPathCycles], 2 * kH100.l2_latency);
  work[Count::kPathCycles] = std::max(work[Count::kPathCycles], shortest * blocks);
  scale_counts(work, {Count::kLongestPathCycles, Count::kMostInstructions}, factor);
  launch.shape.blocks = blocks;
}

void join_blocks(LaunchWork& launch) {
  constexpr double kWarps = 8, kFit = 8;
  const double blocks = std::ceil(launch.shape.blocks * launch.shape.warps / kWarps);
  scale_counts(launch.work, {Count::kPathCycles, Count::kPathTrips}, blocks / launch.shape.blocks);
  launch.shape = {blocks, kWarps, kFit};
}

}  // namespace

LaunchWork repaired(LaunchWork launch, const trace::Finding& cost, const Work& own) {
  using enum trace::FindingKind;
  Work& work = launch.work;
  if (cost.kind == kBankConflict) {
    spare_passes(launch, Count::kSharedPasses, own[Count::kExtraSharedPasses]);
  } else if (cost.kind == kUncoalesced) {
    coalesce(launch, own, cost.witnesses[0].action == trace::Action::kRead);
  } else if (cost.kind == kDivergence) {
    fill_lanes(work, own, cost.cause == Cause::kTwoPaths);
  } else if (cost.kind == kAtomicContention) {
    scale_counts(work, {Count::kAtomicQueue, Count::kRealQueue, Count::kRetryQueue}, 0);
    spare_passes(launch, Count::kSharedAtomicPasses, work[Count::kExtraSharedAtomicPasses]);
  } else if (cost.kind == kSpill) {
    spare_passes(launch, Count::kSpillPasses, work[Count::kSpillPasses]);
  } else if (cost.kind == kUnderfilled || cost.cause == Cause::kGridExtent) {
    spread_out(launch);
  } else if (cost.cause == Cause::kThreadsPerBlock) {
    join_blocks(launch);
  } else {
    launch.shape.fit *= 2;
  }
  return launch;
}

}  // namespace warpwatch::analysis
