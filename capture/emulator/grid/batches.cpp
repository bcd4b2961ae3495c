// Blocks that cannot signal to each other, on all cores, in batches that see none of each other's
// writes.
//
// In a large launch each block first runs in lockstep, which is many times quicker. If it did what
// a checked block did, its writes stand and it is checked only against the other blocks. If not,
// or if that check suspects it, its writes are forgotten and it is interpreted.
#include <algorithm>
#include <set>

#include "analysis/checks/memory/not_finite_stores.hpp"
#include "capture/emulator/grid/originals.hpp"
#include "capture/emulator/grid/runner.hpp"
#include "capture/emulator/lockstep/lockstep_block.hpp"

namespace warpwatch::emulator {
namespace {

constexpr Cycles kSlice = 4096;
constexpr std::uint64_t kFewestBlocksToRepeat = 16;

analysis::RegionReader reader_of(const trace::Trace& trace, const DeviceMemory& memory) {
  return [&](trace::RegionId region) {
    const Extent& extent = memory.nearest(trace.regions[region].base)->extent;
    return std::span<const std::uint8_t>(extent.data, extent.bytes);
  };
}

bool may_repeat_blocks(const trace::Trace& trace, const LaunchContext& launch,
                       const GridObserver& observer) {
  const auto launches = [](const trace::Site& site) {
    return site.kind == trace::SiteKind::kLaunch;
  };
  // Cooperative groups hand values on in their scratch array, which the checks leave alone.
  return !trace.options.runs_every_launch && launch.grid.count() >= kFewestBlocksToRepeat &&
         observer.checks && !observer.inspect && !observer.stand_in &&
         std::ranges::none_of(launch.program->shared, &SharedArray::starts_as_zeros) &&
         std::ranges::none_of(trace.sites, launches);
}

}  // namespace

class Grid::Batches {
 public:
  explicit Batches(Grid& grid)
      : grid_(grid), launch_(*grid.launch_), lockstep_(grid.workers_.count()) {
    grid.batch_.resize(hardware::kSmCount * std::min(launch_.occupancy, 2U));
    // One more, for a suspect.
    grid.runner(grid.workers_.count());
    atomic_turns_.sums = grid.observer_->sums;
  }

  void run() {
    const std::uint64_t blocks = launch_.grid.count();
    for (; first_ < blocks && !grid_.must_end(); first_ += batch_.size()) {
      batch_ = std::span(grid_.batch_).first(std::min(grid_.batch_.size(), blocks - first_));
      run_batch();
      settle(batch_.first(done_));
      if (grid_.observer_->checks) grid_.checker_.lean_on(reader_of(grid_.trace_, *launch_.memory));
    }
  }

 private:
  /// One turn of the checker: a block to interpret, or a run of blocks that repeat originals.
  struct Job {
    std::size_t first = 0, end = 0;
    bool repeats = false;
    /// The place that an interpreted block is to fill.
    Original* original = nullptr;
  };

  void run_batch() {
    atomic_turns_.begin_batch(batch_.size());
    for (std::size_t at = 0; at < batch_.size(); ++at) {
      batch_[at].index = grid_.block_of_turn(first_ + at);
      batch_[at].is_signed = false;
    }
    done_ = repeated_ = 0;
    if (first_ == 0 && may_repeat_blocks(grid_.trace_, launch_, *grid_.observer_))
      run_first_block();

    const bool tries = !steps_.empty() && batches_to_skip_-- == 0;
    if (tries) sign_blocks();
    while (done_ < batch_.size() && !*launch_.stop) run_jobs(plan_jobs());
    if (!tries) return;
    // Blocks whose paths depend on their data seldom repeat, so ever fewer of them are tried.
    batches_to_skip_ = pause_ = 4 * repeated_ < batch_.size() ? 2 * pause_ + 1 : 0;
  }

  /// It tells whether lockstep is worth trying, and how long a block may take there.
  void run_first_block() {
    Runner& runner = grid_.runner(0);
    interpret(runner, 0);
    runner.submit(turn_++, [&](const analysis::BlockSummary& summary) {
      if (grid_.sample_.has_room_for_all() || !analysis::OriginalBlock::can_be_made_of(summary)) {
        return;
      }
      for (const analysis::SiteTally& site : runner.meter().sites) most_trips_ += 4 * site.visits;
      steps_ = find_steps(*launch_.program);
      originals_.size_up(summary);
      PendingWrites unused;
      if (lockstep(0).run(batch_[0].index, most_trips_, unused, batch_[0].conduct)) {
        originals_.add(batch_[0].conduct.signature)->take_from(batch_[0], summary, runner.meter());
      }
    });
    done_ = 1;
  }

  LockstepBlock& lockstep(std::uint32_t worker) {
    if (!lockstep_[worker]) {
      lockstep_[worker] = std::make_unique<LockstepBlock>(grid_.trace_, launch_, steps_);
    }
    return *lockstep_[worker];
  }

  /// Gives how many of them were started.
  template <typename Work>
  std::size_t share_out(std::size_t count, Work work) {
    std::atomic<std::size_t> next = 0;
    const auto take = [&](std::uint32_t worker) {
      for (std::size_t at = 0; !*launch_.stop && (at = next++) < count;) work(worker, at);
    };
    count > 1 ? grid_.workers_.run(take) : take(0);
    return std::min(next.load(), count);
  }

  void report_progress(std::uint32_t worker, std::size_t at) {
    if (worker != 0 || first_ + at < furthest_) return;
    furthest_ = first_ + at;
    grid_.observer_->progress(static_cast<double>(furthest_) / launch_.grid.count());
  }

  void sign_blocks() {
    share_out(batch_.size() - done_, [&](std::uint32_t worker, std::size_t nth) {
      BatchEntry& entry = batch_[done_ + nth];
      entry.is_signed = lockstep(worker).run(entry.index, most_trips_, entry.writes, entry.conduct);
      report_progress(worker, done_ + nth);
    });
    for (const BatchEntry& entry : batch_) {
      const std::uint64_t signature = entry.conduct.signature;
      if (entry.is_signed && !originals_.find(signature)) originals_.count(signature);
    }
  }

  /// Up to the first block that may repeat one of these very jobs.
  std::vector<Job> plan_jobs() {
    std::vector<Job> jobs;
    std::set<const Original*> unfilled;
    for (std::size_t at = done_; at < batch_.size(); ++at) {
      const BatchEntry& entry = batch_[at];
      const std::uint64_t signature = entry.conduct.signature;
      const Original* const known = entry.is_signed ? originals_.find(signature) : nullptr;
      if (unfilled.contains(known)) break;
      if (known && known->checked && !grid_.sample_.wants(entry.index) &&
          !grid_.meter_->tapes(entry.index)) {
        if (jobs.empty() || !jobs.back().repeats) jobs.push_back({at, at, true});
        ++jobs.back().end;
        continue;
      }
      const bool is_wanted = entry.is_signed && !known && originals_.has_come_twice(signature);
      jobs.push_back({at, at + 1, false, is_wanted ? originals_.add(signature) : nullptr});
      if (jobs.back().original) unfilled.insert(jobs.back().original);
    }
    return jobs;
  }

  void run_jobs(const std::vector<Job>& jobs) {
    const std::size_t started = share_out(jobs.size(), [&](std::uint32_t worker, std::size_t nth) {
      const Job& job = jobs[nth];
      if (job.repeats) return grid_.checker_.submit(turn_ + nth, [this, &job] { repeat(job); });
      Runner& runner = grid_.runner(worker);
      interpret(runner, job.first);
      runner.submit(turn_ + nth, [&](const analysis::BlockSummary& summary) {
        if (job.original) job.original->take_from(batch_[job.first], summary, runner.meter());
      });
      report_progress(worker, job.first);
    });
    turn_ += started;
    if (started > 0) done_ = jobs[started - 1].end;
  }

  void interpret(Runner& runner, std::size_t at) {
    BatchEntry& entry = batch_[at];
    entry.writes.forget();
    runner.start({.index = entry.index, .start = grid_.earliest_},
                 {&entry.writes, &atomic_turns_, at}, nullptr, 1);
    do {
      runner.run(kSlice);
      entry.state = runner.block.state();
    } while (entry.state == Block::State::kRunning && !*launch_.stop);
    if (launch_.program->has_blind_atomics) atomic_turns_.leave(at);
    entry.cycles = runner.block.elapsed();
    entry.whereabouts = runner.block.whereabouts();
    entry.side_effects = std::move(runner.block.side_effects());
  }

  /// In the checker's turn, when all earlier blocks have also had theirs at atomics.
  void repeat(const Job& job) {
    for (std::size_t at = job.first; at < job.end; ++at) {
      if (try_to_repeat(batch_[at])) {
        ++repeated_;
        if (launch_.program->has_blind_atomics) atomic_turns_.leave(at);
        continue;
      }
      Runner& runner = grid_.runner(grid_.workers_.count());
      interpret(runner, at);
      runner.add_in_turn();
    }
  }

  bool try_to_repeat(BatchEntry& entry) {
    const std::vector<HeldAtomic>& atomics = entry.conduct.atomics;
    exchanges_.clear();
    for (const auto& [op, extent, offset, operands, float_bytes] : atomics) {
      const Exchange values =
          exchange(*op, extent, offset, operands, {&atomic_turns_.results, &entry.writes});
      for (std::uint32_t at = 0; float_bytes > 1 && at < op->width; at += float_bytes) {
        const analysis::FloatPlace place(at, float_bytes);
        if (!place.is_finite(values.after >> 32 * place.top_word)) return false;
      }
      entry.writes.write(extent, offset, &values.after, op->width);
      exchanges_.push_back(values);
    }

    const std::function read_back = [&](trace::Address address, std::span<std::uint8_t> bytes) {
      if (recent_.region != address.region()) {
        recent_ = launch_.memory->nearest(grid_.trace_.region(address).base)->extent;
      }
      entry.writes.lay_over(recent_, address.offset(), bytes.data(), bytes.size());
    };
    Original& original = *originals_.find(entry.conduct.signature);
    const analysis::RepeatedBlock block{
        {launch_.id, entry.index}, *original.checked, entry.conduct.anchors, read_back};
    if (!grid_.checker_.add(block)) return false;

    for (std::size_t nth = 0; nth < atomics.size(); ++nth) {
      const HeldAtomic& atomic = atomics[nth];
      atomic_turns_.publish(*atomic.op, atomic.extent, atomic.offset, exchanges_[nth]);
    }
    original.move_meter_to(block);
    grid_.note_length(entry.index, grid_.meter_->add(original.meter));
    entry.state = Block::State::kFinished;
    entry.cycles = original.cycles;
    entry.side_effects = {};
    return true;
  }

  /// Gives the blocks their seats, and applies their writes in the order that they end, or
  /// in turn if they have atomics.
  void settle(std::span<BatchEntry> batch) {
    // A repeated block has no time of its own, so in a large launch the seed picks the order.
    const bool is_large = grid_.observer_->checks && !grid_.sample_.has_room_for_all();
    std::vector<std::pair<std::uint64_t, std::size_t>> endings;
    for (std::size_t at = 0; at < batch.size(); ++at) {
      const BatchEntry& entry = batch[at];
      const Seat seat = grid_.sms_.take();
      grid_.note_span(entry.index, seat, entry.cycles);
      endings.emplace_back(is_large ? mix(launch_.seed + entry.index) : seat.free + entry.cycles,
                           at);
      if (entry.state != Block::State::kFinished) grid_.note_hang(entry.state, entry.whereabouts);
    }
    // Each block's atomics built on those of the block before it.
    atomic_turns_.results.apply();
    if (launch_.schedule == trace::Schedule::kMixed && !launch_.program->has_blind_atomics) {
      std::ranges::sort(endings);
    }
    for (const auto& [end, at] : endings) {
      batch[at].writes.apply();
      grid_.result_.side_effects.absorb(batch[at].side_effects);
    }
  }

  Grid& grid_;
  const LaunchContext& launch_;
  AtomicTurns atomic_turns_;
  /// The checker's next turn.
  std::uint64_t turn_ = 0;
  std::uint64_t furthest_ = 0;

  // The batch in progress.
  std::span<BatchEntry> batch_;
  std::uint64_t first_ = 0;
  std::size_t done_ = 0, repeated_ = 0;

  /// Empty unless blocks are tried in lockstep.
  std::vector<Step> steps_;
  /// By worker.
  std::vector<std::unique_ptr<LockstepBlock>> lockstep_;
  std::uint64_t most_trips_ = 1 << 12, pause_ = 0, batches_to_skip_ = 0;
  Originals originals_;
  std::vector<Exchange> exchanges_;
  Extent recent_;
};

void Grid::run_in_batches() { Batches(*this).run(); }

}  // namespace warpwatch::emulator
