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
  void submit(std::uint64_t turn);

  Block block;
  Seat seat;

 private:
  void check_piece();

  Grid& grid_;
  analysis::BlockChecker checker_;
  analysis::BlockMeter meter_;
  trace::BlockLog first_piece_;
  bool has_first_piece_ = false;
  std::size_t piece_events_ = 0;
};

struct Grid::BatchEntry {
  PendingWrites writes;
  SideEffects side_effects;
  Block::State state = Block::State::kFinished;
  std::vector<trace::Witness> whereabouts;
  Cycles cycles = 0;
};

}  // namespace warpwatch::emulator
