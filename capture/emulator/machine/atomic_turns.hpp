// Lets blocks with atomics on global memory run on several cores, with one outcome.
//
// A block's first such atomic waits until all blocks before it in the batch have ended. So atomics
// find what they would if the blocks ran one by one, and all that comes before them overlaps.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "capture/emulator/machine/pending_writes.hpp"
#include "capture/emulator/machine/program.hpp"

namespace warpwatch::emulator {

/// What one thread's atomic found in its cell, and what it leaves.
struct Exchange {
  std::uint64_t before = 0, after = 0;
};

/// Works that out and writes nothing. `operands.a` is filled in here. The writes of `held` are
/// laid over the cell, in that order.
Exchange exchange(const Op& op, const Extent& extent, std::uint64_t offset, Inputs operands,
                  std::initializer_list<PendingWrites*> held);

/// What atomics have added to each address, with the width of the integer there.
using Sums = std::map<std::uint64_t, std::pair<std::uint64_t, std::uint32_t>>;
inline constexpr std::size_t kMostSums = 1 << 16;

class AtomicTurns {
 public:
  void begin_batch(std::size_t blocks);
  void wait_for(std::size_t turn) const;
  /// Every block that was started must, whether it has finished or not.
  void leave(std::size_t turn);

  // Only for the block whose turn it is.

  void publish(const Op& op, const Extent& extent, std::uint64_t offset, Exchange values);

  /// What the batch's atomics have left.
  PendingWrites results;
  std::uint32_t ordered_accesses = 0;
  /// Of the launch, if anyone wants them. It stops growing just above kMostSums.
  Sums* sums = nullptr;

 private:
  std::mutex mutex_;
  std::vector<bool> has_left_;
  std::atomic<std::size_t> current_ = 0;
};

/// What a block has when it runs beside others.
struct PlaceInBatch {
  PendingWrites* writes = nullptr;
  AtomicTurns* turns = nullptr;
  std::size_t turn = 0;
};

}  // namespace warpwatch::emulator
