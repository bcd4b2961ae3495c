// Lets blocks with atomics on global memory run on several cores, with one outcome.
//
// A block's first such atomic waits until all blocks before it in the batch have ended. So atomics
// find what they would if the blocks ran one by one, and all that comes before them overlaps.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "capture/emulator/machine/pending_writes.hpp"

namespace warpwatch::emulator {

class AtomicTurns {
 public:
  void begin_batch(std::size_t blocks);
  void wait_for(std::size_t turn) const;
  /// Every block that was started must, whether it has finished or not.
  void leave(std::size_t turn);

  // Only for the block whose turn it is.

  /// What the batch's atomics have left.
  PendingWrites results;
  std::uint32_t ordered_accesses = 0;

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
