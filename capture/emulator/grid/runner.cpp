#include "capture/emulator/grid/runner.hpp"

#include <algorithm>

namespace warpwatch::emulator {
namespace {

constexpr std::size_t kLongestFirstPiece = 1 << 16, kHeldEvents = 1 << 19, kLaterPiece = 1 << 12;

}  // namespace

void Grid::Runner::start(const Placement& placement, PlaceInBatch batch, SharedCounters* counters,
                         std::size_t neighbours) {
  const auto& stand_in = grid_.observer_->stand_in;
  const LaunchContext* other = stand_in ? stand_in(placement.index) : nullptr;
  block.start(other ? *other : *grid_.launch_, placement, batch, counters);
  has_first_piece_ = false;
  checked_events_ = 0;
  grid_.meter_->start(meter_, placement.index);
  piece_events_ = std::min(kLongestFirstPiece, kHeldEvents / neighbours);
}

void Grid::Runner::run(Cycles cycles) {
  block.run(cycles);
  if (block.log().events.size() >= piece_events_) check_piece();
}

void Grid::Runner::check_piece() {
  trace::BlockLog& log = block.log();
  checked_events_ += log.events.size();
  if (grid_.observer_->checks) {
    checker_.read(log);
    meter_.read(log);
  }
  if (grid_.observer_->inspect) grid_.observer_->inspect(log);
  if (std::exchange(has_first_piece_, true)) {
    for (const trace::WarpEvent& event : log.events) {
      first_piece_.dropped += trace::lane_count(event.mask);
    }
  } else {
    std::swap(log, first_piece_);
  }
  block.restart_log();
  piece_events_ = std::min(piece_events_, kLaterPiece);
}

void Grid::Runner::count() { grid_.note_length(first_piece_.block, grid_.meter_->add(meter_)); }

void Grid::Runner::add_in_turn() {
  check_piece();
  count();
  grid_.checker_.add(checker_, &first_piece_);
}

void Grid::Runner::submit_uncounted(std::uint64_t turn) {
  check_piece();
  if (grid_.observer_->checks) grid_.checker_.submit(turn, checker_, first_piece_, false);
}

void Grid::Runner::submit(std::uint64_t turn,
                          const std::function<void(const analysis::BlockSummary&)>& look) {
  check_piece();
  if (!grid_.observer_->checks) return;
  count();
  if (turn == 0) grid_.sample_.size_up(first_piece_);
  grid_.checker_.submit(turn, checker_, first_piece_, grid_.sample_.wants(first_piece_.block),
                        look);
  // The next block reuses the buffers that are warm in the cache.
  std::swap(block.log(), first_piece_);
}

}  // namespace warpwatch::emulator
