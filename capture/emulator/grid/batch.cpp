#include "capture/emulator/grid/batch.hpp"

#include "analysis/checks/memory/not_finite_stores.hpp"

namespace warpwatch::emulator {

Grid::Batch::Batch(Grid& grid)
    : grid_(grid), launch_(*grid.launch_), lockstep_(grid.workers_.count()) {
  grid.batch_.resize(hardware::kSmCount * std::min(launch_.occupancy, 2U));
  // One more than there are workers, for a block that is interpreted within the checker's turn.
  grid.runner(grid.workers_.count());
  atomic_turns_.log = grid.observer_->atomics;
}

bool Grid::Batch::advance() {
  first_ += size();
  const std::uint64_t left = launch_.grid.count() - first_;
  entries_ = std::span(grid_.batch_).first(std::min(grid_.batch_.size(), left));
  atomic_turns_.begin_batch(size());
  for (std::size_t at = 0; at < size(); ++at) {
    entries_[at].index = grid_.block_of_turn(first_ + at);
    entries_[at].is_signed = false;
  }
  return left > 0 && !grid_.must_end();
}

void Grid::Batch::report_progress(std::uint32_t worker, std::size_t at) {
  if (worker != 0 || first_ + at < furthest_) return;
  furthest_ = first_ + at;
  grid_.observer_->progress(static_cast<double>(furthest_) / launch_.grid.count());
}

void Grid::Batch::interpret(Runner& runner, std::size_t at) {
  constexpr Cycles kSlice = 4096;
  BatchEntry& entry = entries_[at];
  entry.writes.forget();
  runner.start({.index = entry.index, .start = grid_.earliest_},
               {&entry.writes, &atomic_turns_, at}, nullptr, 1);
  // Room that is never used costs nothing, but growing into it does.
  constexpr std::size_t kUsualEvents = 1 << 13;
  trace::BlockLog& log = runner.block.log();
  log.events.reserve(kUsualEvents);
  log.addresses.reserve(kUsualEvents);
  log.planes.reserve(kUsualEvents);
  do {
    runner.run(kSlice);
    entry.state = runner.block.state();
  } while (entry.state == Block::State::kRunning && !*launch_.stop);
  if (launch_.program->has_blind_atomics) atomic_turns_.leave(at);
  entry.cycles = runner.block.elapsed();
  entry.events = runner.events();
  entry.whereabouts = runner.block.whereabouts();
  entry.side_effects = std::move(runner.block.side_effects());
  entry.is_interpreted = true;
}

void Grid::Batch::allow_lockstep(std::uint64_t most_trips) {
  steps_ = find_steps(*launch_.program);
  most_trips_ = most_trips;
}

void Grid::Batch::run_in_lockstep(std::uint32_t worker, BatchEntry& entry, PendingWrites& writes) {
  const GridObserver& observer = *grid_.observer_;
  if (observer.stand_in && observer.stand_in(entry.index)) return;
  std::unique_ptr<LockstepBlock>& block = lockstep_[worker];
  if (!block) {
    block = std::make_unique<LockstepBlock>(grid_.trace_, launch_, steps_, observer.watched);
  }
  entry.is_signed = block->run(entry.index, most_trips_, writes, entry.conduct);
}

bool Grid::Batch::work_out_atomics(std::size_t at) {
  BatchEntry& entry = entries_[at];
  exchanges_.clear();
  for (const auto& [op, extent, offset, operands, float_bytes] : entry.conduct.atomics) {
    const Exchange values =
        exchange(*op, extent, offset, operands, {&atomic_turns_.results, &entry.writes});
    if (!analysis::is_finite(values.after, op->width, float_bytes)) return false;
    entry.writes.write(extent, offset, &values.after, op->width);
    exchanges_.push_back(values);
  }
  return true;
}

void Grid::Batch::accept(std::size_t at) {
  BatchEntry& entry = entries_[at];
  for (std::size_t nth = 0; nth < entry.conduct.atomics.size(); ++nth) {
    const HeldAtomic& atomic = entry.conduct.atomics[nth];
    atomic_turns_.publish(*atomic.op, atomic.extent, atomic.offset, atomic.operands,
                          exchanges_[nth]);
  }
  if (launch_.program->has_blind_atomics) atomic_turns_.leave(at);
  entry.is_interpreted = false;
}

void Grid::Batch::settle(std::span<const std::size_t> order) {
  for (const BatchEntry& entry : entries_.first(order.size())) {
    if (entry.is_interpreted && entry.state != Block::State::kFinished) {
      grid_.note_hang(entry.state, entry.whereabouts);
    }
  }
  // Each block's atomics built on those of the block before it.
  atomic_turns_.results.apply();
  for (const std::size_t at : order) {
    BatchEntry& entry = entries_[at];
    entry.writes.apply();
    if (entry.is_interpreted) grid_.result_.side_effects.absorb(entry.side_effects);
  }
}

}  // namespace warpwatch::emulator
