// What a launch asks of the parts of a GPU. Its modelled time follows from these alone.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warpwatch::trace {

/// Sums over all blocks, unless one says otherwise. An "extra" is the part of the count before it
/// that a better pattern of addresses would spare.
enum class Count : std::uint32_t {
  /// Of the machine, for whole warps.
  kInstructions,
  /// The part of those that went to lanes which sat out, at the line where their warp split.
  kIdleInstructions,
  // Cycles of one scheduler's pipe.
  kFloatCycles,
  kIntegerCycles,
  kDoubleCycles,
  kSpecialCycles,
  kTensorCycles,
  // Passes through the SM's one store of shared memory and L1.
  kSharedPasses,
  kExtraSharedPasses,
  kSharedAtomicPasses,
  kExtraSharedAtomicPasses,
  kShuffles,
  kL1Passes,
  kExtraL1Passes,
  kLocalPasses,
  kSpillPasses,
  kConstantTurns,
  // Between the SMs and L2: sectors, and requests for up to a line of them.
  kL2Reads,
  kExtraL2Reads,
  kL2Writes,
  kExtraL2Writes,
  kL2Atomics,
  kL2Requests,
  kExtraL2Requests,
  /// Turns at the busiest slice of L2; those that add reals to one address, which wait for each
  /// other's sums; and those that are whole trips there and back.
  kAtomicQueue,
  kRealQueue,
  kRetryQueue,
  // What the threads asked for.
  kFlops,
  kTensorFlops,
  kGlobalBytes,
  kSharedBytes,
  /// For one region: the bytes that threads read, and those that the launch reaches.
  kArrayReads,
  kArrayBytes,
  /// The time of each block's slowest warp if nothing were busy, the trips to L2 that it waits
  /// for, and its time in barriers.
  kPathCycles,
  kPathTrips,
  kBarrierCycles,
  /// The most of any one block.
  kLongestPathCycles,
  kMostInstructions,
  /// Spent in watching the clock or asleep, by each block's slowest warp.
  kDelayCycles,
  /// A line's part of the path.
  kWaitCycles,
  /// Blocks that were counted to their end. The others are taken to be like them.
  kWholeBlocks,
  /// Visits of code whose cost is not known.
  kUnknownInstructions,
};
inline constexpr std::size_t kCountKinds =
    static_cast<std::size_t>(Count::kUnknownInstructions) + 1;

}  // namespace warpwatch::trace
