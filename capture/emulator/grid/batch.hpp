// Blocks that run on all cores and see none of each other's writes, and the two ways to run one.
#pragma once

#include <algorithm>
#include <atomic>
#include <span>

#include "capture/emulator/grid/runner.hpp"
#include "capture/emulator/lockstep/lockstep_block.hpp"

namespace warpwatch::emulator {

class Grid::Batch {
 public:
  explicit Batch(Grid& grid);

  /// Moves on to the launch's next blocks. False if there are none, or the launch must end.
  bool advance();
  /// How many blocks came before it.
  std::uint64_t first() const { return first_; }
  std::size_t size() const { return entries_.size(); }
  BatchEntry& operator[](std::size_t at) { return entries_[at]; }

  /// Calls `work(worker, nth)` on all cores. Gives how many were started before a stop.
  template <typename Work>
  std::size_t share_out(std::size_t count, Work work) {
    std::atomic<std::size_t> next = 0;
    const auto take = [&](std::uint32_t worker) {
      for (std::size_t nth = 0; !*launch_.stop && (nth = next++) < count;) work(worker, nth);
    };
    count > 1 ? grid_.workers_.run(take) : take(0);
    return std::min(next.load(), count);
  }
  void report_progress(std::uint32_t worker, std::size_t at);

  /// Forgets what the block may have written in lockstep.
  void interpret(Runner& runner, std::size_t at);

  /// Blocks that take more backward branches than this are left to the interpreter.
  void allow_lockstep(std::uint64_t most_trips);
  bool allows_lockstep() const { return !steps_.empty(); }
  void run_in_lockstep(std::uint32_t worker, BatchEntry& entry, PendingWrites& writes);

  // For a block that ran in lockstep, once all earlier ones have had their turn at atomics.

  /// Adds their results to its writes. False if the checks must see one of them.
  bool work_out_atomics(std::size_t at);
  /// Makes its run stand, and ends its turn.
  void accept(std::size_t at);

  /// Applies the writes of these blocks in this order, and notes what else they left.
  void settle(std::span<const std::size_t> order);

 private:
  Grid& grid_;
  const LaunchContext& launch_;
  std::span<BatchEntry> entries_;
  std::uint64_t first_ = 0, furthest_ = 0;
  AtomicTurns atomic_turns_;
  std::vector<Exchange> exchanges_;

  std::vector<Step> steps_;
  std::uint64_t most_trips_ = 0;
  /// By worker.
  std::vector<std::unique_ptr<LockstepBlock>> lockstep_;
};

}  // namespace warpwatch::emulator
