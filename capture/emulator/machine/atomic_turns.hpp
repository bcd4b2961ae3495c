// Lets blocks with atomics on global memory run on several cores, with one outcome.
//
// A block's first such atomic waits until all blocks before it in the batch have ended. So atomics
// find what they would if the blocks ran one by one, and all that comes before them overlaps.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <unordered_map>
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

/// The atomics of a launch on global memory, in order, so that they can be done again without it.
class AtomicLog {
 public:
  struct Entry {
    const Op* op = nullptr;
    trace::Address address;
    std::uint64_t b = 0, c = 0;
  };

  /// If they only add to integers, one entry for each cell will do.
  explicit AtomicLog(bool has_only_sums = false) : has_only_sums_(has_only_sums) {}

  void add(const Entry& entry);
  bool is_whole() const { return entries_.size() <= kMostEntries; }
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  static constexpr std::size_t kMostEntries = 1 << 20;

  bool has_only_sums_;
  std::vector<Entry> entries_;
  /// The latest entry of each address.
  std::unordered_map<std::uint64_t, std::uint32_t> sums_;
};

class AtomicTurns {
 public:
  void begin_batch(std::size_t blocks);
  void wait_for(std::size_t turn) const;
  /// Every block that was started must, whether it has finished or not.
  void leave(std::size_t turn);

  // Only for the block whose turn it is.

  void publish(const Op& op, const Extent& extent, std::uint64_t offset, const Inputs& operands,
               Exchange values);

  /// What the batch's atomics have left.
  PendingWrites results;
  std::uint32_t ordered_accesses = 0;
  /// Null unless someone wants it.
  AtomicLog* log = nullptr;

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
