// Blocks that cannot signal to each other, on all cores, in batches that see none of each other's
// writes.
//
// In a large launch each block first runs in lockstep, which is many times quicker. If it did what
// a checked block did, its writes stand and it is checked only against the other blocks. If not,
// or if that check suspects it, its writes are forgotten and it is interpreted.
#include <algorithm>
#include <numeric>
#include <set>

#include "capture/emulator/grid/batch.hpp"
#include "capture/emulator/grid/originals.hpp"

namespace warpwatch::emulator {
namespace {

constexpr std::uint64_t kFewestBlocksToRepeat = 16, kFewestTripsAllowed = 1 << 12;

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
  return !trace.options.runs_every_launch && launch.grid.count() >= kFewestBlocksToRepeat &&
         observer.checks && !observer.needs_every_log() && !observer.stand_in &&
         std::ranges::none_of(trace.sites, launches);
}

}  // namespace

class Grid::Batches {
 public:
  explicit Batches(Grid& grid) : grid_(grid), launch_(*grid.launch_), batch_(grid) {}

  void run() {
    while (batch_.advance()) {
      run_batch();
      batch_.settle(seat_blocks());
      if (grid_.observer_->checks) grid_.checker_.lean_on(reader_of(grid_.trace_, *launch_.memory));
    }
  }

 private:
  /// One turn of the checker: a block to interpret, or a run of blocks that repeat originals.
  struct Job {
    std::size_t first = 0, end = 0;
    bool repeats = false;
    /// The place that an interpreted block is to fill.
    OriginalWithCounts* original = nullptr;
  };

  void run_batch() {
    done_ = repeated_ = 0;
    if (turn_ == 0 && may_repeat_blocks(grid_.trace_, launch_, *grid_.observer_)) run_first_block();
    const bool tries = batch_.allows_lockstep() && batches_to_skip_-- == 0;
    if (tries) sign_blocks();
    while (done_ < batch_.size() && !*launch_.stop) run_jobs(plan_jobs());
    if (!tries) return;
    // Blocks whose paths depend on their data seldom repeat, so ever fewer of them are tried.
    batches_to_skip_ = pause_ = 4 * repeated_ < batch_.size() ? 2 * pause_ + 1 : 0;
  }

  /// It tells whether lockstep is worth trying, and how long a block may take there.
  void run_first_block() {
    Runner& runner = grid_.runner(0);
    batch_.interpret(runner, 0);
    runner.submit(turn_++, [&](const analysis::BlockSummary& summary) {
      if (grid_.sample_.has_room_for_all() || !analysis::OriginalBlock::can_be_made_of(summary)) {
        return;
      }
      batch_.allow_lockstep(kFewestTripsAllowed + 4 * batch_[0].events);
      originals_.size_up(summary);
      BatchEntry& entry = batch_[0];
      PendingWrites unused;
      batch_.run_in_lockstep(0, entry, unused);
      if (!entry.is_signed) return;
      originals_.add(entry.conduct.signature)->take_from(entry, summary, runner.meter());
    });
    done_ = 1;
  }

  void sign_blocks() {
    batch_.share_out(batch_.size() - done_, [&](std::uint32_t worker, std::size_t nth) {
      BatchEntry& entry = batch_[done_ + nth];
      batch_.run_in_lockstep(worker, entry, entry.writes);
      batch_.report_progress(worker, done_ + nth);
    });
    for (std::size_t at = done_; at < batch_.size(); ++at) {
      const std::uint64_t signature = batch_[at].conduct.signature;
      if (batch_[at].is_signed && !originals_.find(signature)) originals_.count(signature);
    }
  }

  /// Up to the first block that may repeat one of these very jobs.
  std::vector<Job> plan_jobs() {
    std::vector<Job> jobs;
    std::set<const OriginalWithCounts*> unfilled;
    for (std::size_t at = done_; at < batch_.size(); ++at) {
      const BatchEntry& entry = batch_[at];
      const std::uint64_t signature = entry.conduct.signature;
      const OriginalWithCounts* const known =
          entry.is_signed ? originals_.find(signature) : nullptr;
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
    const auto run_job = [&](std::uint32_t worker, std::size_t nth) {
      const Job& job = jobs[nth];
      if (job.repeats) return grid_.checker_.submit(turn_ + nth, [this, &job] { repeat(job); });
      Runner& runner = grid_.runner(worker);
      batch_.interpret(runner, job.first);
      runner.submit(turn_ + nth, [&](const analysis::BlockSummary& summary) {
        if (job.original) job.original->take_from(batch_[job.first], summary, runner.meter());
      });
      batch_.report_progress(worker, job.first);
    };
    const std::size_t started = batch_.share_out(jobs.size(), run_job);
    turn_ += started;
    if (started > 0) done_ = jobs[started - 1].end;
  }

  /// In the checker's turn, when all earlier blocks have also had theirs at atomics.
  void repeat(const Job& job) {
    for (std::size_t at = job.first; at < job.end; ++at) {
      if (batch_.work_out_atomics(at) && check_and_count(batch_[at])) {
        batch_.accept(at);
        ++repeated_;
        continue;
      }
      Runner& runner = grid_.runner(grid_.workers_.count());
      batch_.interpret(runner, at);
      runner.add_in_turn();
    }
  }

  /// False, and nothing is counted, if the checks suspect it.
  bool check_and_count(BatchEntry& entry) {
    const std::function read_back = [&](trace::Address address, std::span<std::uint8_t> bytes) {
      if (recent_.region != address.region()) {
        recent_ = launch_.memory->nearest(grid_.trace_.region(address).base)->extent;
      }
      entry.writes.lay_over(recent_, address.offset(), bytes.data(), bytes.size());
    };
    OriginalWithCounts& original = *originals_.find(entry.conduct.signature);
    const analysis::RepeatedBlock block{
        {launch_.id, entry.index}, *original.checked, entry.conduct.anchors, read_back};
    if (!grid_.checker_.add(block)) return false;
    original.move_meter_to(block);
    grid_.note_length(entry.index, grid_.meter_->add(original.meter));
    entry.events = original.events;
    return true;
  }

  /// A repeated block has no clock. So that repeating changes no order, a grid where that may
  /// happen goes by its blocks' events, and the seed.
  Cycles length_of(const BatchEntry& entry) const {
    if (launch_.grid.count() < kFewestBlocksToRepeat) return entry.cycles;
    constexpr Cycles kCyclesPerEvent = 32, kMostLag = 256;
    return kCyclesPerEvent * entry.events / trace::warps_in(launch_.block) +
           mix(mix(launch_.seed) + entry.index) % kMostLag;
  }

  /// Gives the order of their writes: that in which they end, or their turns if they have atomics.
  std::vector<std::size_t> seat_blocks() {
    std::vector<Cycles> ends;
    for (std::size_t at = 0; at < done_; ++at) {
      const BatchEntry& entry = batch_[at];
      const Seat seat = grid_.sms_.take();
      const Cycles cycles = length_of(entry);
      grid_.note_span(entry.index, seat, cycles);
      ends.push_back(seat.free + cycles);
    }
    std::vector<std::size_t> order(done_);
    std::iota(order.begin(), order.end(), 0);
    if (launch_.schedule == trace::Schedule::kMixed && !launch_.program->has_blind_atomics) {
      std::ranges::sort(order, {}, [&](std::size_t at) { return std::pair(ends[at], at); });
    }
    return order;
  }

  Grid& grid_;
  const LaunchContext& launch_;
  Batch batch_;
  /// The checker's next turn.
  std::uint64_t turn_ = 0;
  /// Of the batch's blocks.
  std::size_t done_ = 0, repeated_ = 0;
  std::uint64_t pause_ = 0, batches_to_skip_ = 0;
  Originals originals_;
  Extent recent_;
};

void Grid::run_in_batches() { Batches(*this).run(); }

}  // namespace warpwatch::emulator
