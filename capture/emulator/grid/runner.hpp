// The parts of a Grid that its two ways of running blocks share.
#pragma once

#include "capture/emulator/grid/grid.hpp"

namespace warpwatch::emulator {

/// A block with its checker. A long log is checked piece by piece, and only its first is held.
class Grid::Runner {
 public:
  explicit Runner(Grid& grid) : grid_(grid), checker_(grid.trace_) {}

  /// `neighbours` is how many blocks hold logs at once.
  void start(const Placement& placement, PlaceInBatch batch, SharedCounters* counters,
             std::size_t neighbours);
  void run(Cycles cycles);
  /// Hands the block to the checker, finished or not.
  /// `look` sees what its own checks have left, after `meter` has its counts.
  void submit(std::uint64_t turn,
              const std::function<void(const analysis::BlockSummary&)>& look = {});
  /// The same from within a turn of the checker's, for a block that is not sampled.
  void add_in_turn();
  /// The same for a block of a launch whose counts are known.
  void submit_uncounted(std::uint64_t turn);

  std::uint64_t events() { return checked_events_ + block.log().events.size(); }
  const analysis::BlockMeter& meter() const { return meter_; }

  Block block;
  Seat seat;

 private:
  void check_piece();
  void count();

  Grid& grid_;
  analysis::BlockChecker checker_;
  analysis::BlockMeter meter_;
  trace::BlockLog first_piece_;
  bool has_first_piece_ = false;
  std::size_t piece_events_ = 0;
  std::uint64_t checked_events_ = 0;
};

}  // namespace warpwatch::emulator
