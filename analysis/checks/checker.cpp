// Takes the blocks of each launch in a fixed order, and checks them against each other.
#include "analysis/checks/checker.hpp"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>

#include "analysis/checks/memory/global_reads.hpp"
#include "analysis/checks/races/child_races.hpp"
#include "analysis/checks/races/cluster_memory.hpp"
#include "analysis/checks/races/global_races.hpp"
#include "analysis/checks/races/signal_order.hpp"

namespace warpwatch::analysis {
namespace {

/// A block that ends before its turn is held, and its thread goes on, only within both of these.
constexpr std::uint64_t kMostTurnsAhead = 256, kMostEarlyBytes = 64 << 20;
/// A launch with signals holds its accesses until it ends; this many take a few hundred megabytes.
constexpr std::size_t kMostHeldAccesses = 1 << 23;

/// Judges the accesses that looked like races, now that the launch's signals are known.
void check_contended(const trace::Trace& trace, std::span<const BlockSummary> blocks, bool complete,
                     const std::set<trace::RegionId>& global_regions, Ledger& ledger) {
  std::map<Home, std::vector<PlacedAccess>> arrays;
  std::map<trace::BlockIndex, const BlockSummary*> by_index;
  for (const BlockSummary& block : blocks) {
    by_index[block.name.block] = &block;
    for (const StridedAccess& access : block.contended_shared_accesses) {
      arrays[home_of(trace, block.name, access.first)].push_back({&access, &block});
    }
    for (const StridedAccess& access : block.global_accesses) {
      if (global_regions.contains(access.first.region())) {
        arrays[{access.first.region()}].push_back({&access, &block});
      }
    }
  }
  if (arrays.empty()) return;
  SignalOrder signal_order(trace, blocks, complete);
  const OrderTest order = [&](const AccessLane& earlier, const AccessLane& later) {
    return signal_order.order(earlier, later);
  };
  RaceFinder races;
  for (auto& [home, accesses] : arrays) {
    const bool is_shared = home.block != Home::kEveryBlock;
    if (is_shared && blocks[0].is_in_cluster) {
      check_lifetime(home, by_index[home.block], accesses, ledger);
      if (complete) check_unwritten(trace, accesses, ledger);
    }
    std::ranges::stable_sort(accesses, {}, [&](const PlacedAccess& placed) {
      const AccessLane first{placed, trace::first_lane(placed.access->lanes)};
      return std::pair(signal_order.time_of(placed),
                       placed.block->order.cluster_waits(first.point()));
    });
    races.find(accesses,
               is_shared ? trace::FindingKind::kSharedRace : trace::FindingKind::kGlobalRace, order,
               ledger);
  }
}

}  // namespace

std::uint64_t bytes_of(const trace::BlockLog& log) {
  return sizeof log + log.events.size() * sizeof(trace::WarpEvent) +
         log.addresses.size() * sizeof(trace::PerLane<trace::Address>) +
         log.planes.size() * sizeof(trace::Plane);
}

class Checker::State {
 public:
  State(const trace::Trace& trace, Keep keep)
      : trace_(trace), keep_(std::move(keep)), races_(trace, ledger_), reads_(trace, ledger_) {}

  void begin(std::uint32_t operation) {
    launch_ = {.id = trace_.operations[operation].launch};
    if (launch_.id != trace::kNone) launch_.before = ledger_.tally();
    races_.begin(operation);
    children_.begin(trace_.operations[operation]);
    reads_.begin(trace_.operations[operation]);
  }

  /// A block that has ended, or else work that adds some.
  struct Turn {
    BlockSummary summary;
    trace::BlockLog log;
    bool sampled = false;
    std::function<void()> work;

    std::uint64_t bytes() const {
      return bytes_of(log) + summary.global_accesses.size() * sizeof(StridedAccess);
    }
  };

  /// Whoever brings the turn that has come also takes those that were waiting for it.
  /// `brought` comes back used, for the sake of its buffers.
  void submit(std::uint64_t turn, Turn& brought) {
    std::unique_lock lock(mutex_);
    caught_up_.wait(lock, [&] {
      return turn == launch_.turn || (turn < launch_.turn + kMostTurnsAhead &&
                                      early_bytes_ + brought.bytes() <= kMostEarlyBytes);
    });
    if (turn != launch_.turn) {
      early_bytes_ += brought.bytes();
      early_[turn] = std::exchange(brought, brought.work ? Turn{} : spare());
      return;
    }
    lock.unlock();
    take(brought);
    lock.lock();
    while (auto next = early_.extract(launch_.turn + 1)) {
      Turn& early = next.mapped();
      const std::uint64_t bytes = early.bytes();
      ++launch_.turn;
      lock.unlock();
      take(early);
      lock.lock();
      early_bytes_ -= bytes;
      if (!early.work) spares_.push_back(std::move(early));
    }
    ++launch_.turn;
    caught_up_.notify_all();
  }

  void take(BlockSummary& summary, const trace::BlockLog& log, bool sampled) {
    const bool keep = add(summary) || sampled;
    if (keep && keep_) keep_(log);
    left_blocks_out_ |= !keep || log.dropped > 0;
  }

  bool add(const RepeatedBlock& block) {
    if (!races_.clears(block) || !reads_.add(block)) return false;
    races_.add(block);
    ++launch_.blocks;
    ledger_.add(block.original.tally);
    for (const auto& group : block.original.groups) note_use(group->example());
    left_blocks_out_ = true;
    return true;
  }

  /// Gives whether the block shows something new.
  bool add(BlockSummary& block) {
    const std::uint64_t news = ledger_.news();
    if (launch_.is_repeat) {
      for (const trace::Finding& finding : block.ledger.tally().findings) {
        if (row_of(finding.kind).severity != trace::Severity::kCost) ledger_.add(finding);
      }
      return ledger_.news() > news;
    }
    ++launch_.blocks;
    launch_.cut |= block.cut;
    launch_.record.verdict_depends_on_values |= block.verdict_depends_on_values;
    ledger_.add(block.ledger.tally());
    note_regions(block);
    races_.add(block, launch_.contended);
    children_.add(block);
    const bool reads_nothing = reads_.add(block);
    const std::size_t contended = launch_.contended_shown;
    if (block.uses_signals) hold(std::exchange(block, {}));
    return reads_nothing || ledger_.news() > news || launch_.contended_shown > contended;
  }

  void end() {
    for (auto& [turn, early] : early_) take(early);
    early_.clear();
    early_bytes_ = 0;
    if (launch_.id == trace::kNone) return;
    if (launch_.is_repeat && !launch_.cut) {
      ledger_.add(launch_.record.tally);
      ledger_.add(trace::Tally{.repeats = 1});
      launch_.blocks = launch_.record.tally.blocks;
    }
    const trace::Launch& launch = trace_.launches[launch_.id];
    const bool complete = launch_.blocks == launch.grid.count() && !launch_.cut;
    const bool all_held = launch_.held_accesses <= kMostHeldAccesses;
    if (!all_held && !launch_.contended.empty()) {
      ledger_.add(trace::Gap{trace::GapKind::kTooLarge, trace_.kernels[launch.kernel].line});
    }
    check_contended(trace_, launch_.held, complete && all_held, launch_.contended, ledger_);
    reads_.end(launch, complete, launch_.contended);
    last_ = std::move(launch_.record);
    for (const trace::RegionId region : last_.written) {
      if (reads_.is_new(region) && reads_.is_all_written(region)) last_.filled.insert(region);
    }
    last_.tally = gained(ledger_.tally(), launch_.before);
    last_.is_complete = complete && ledger_.tally().gaps.empty() && !races_.has_met_other_streams();
    launch_ = {};
  }

  bool repeat(const LaunchRecord& earlier, const Renaming& renaming) {
    const LaunchRecord record = earlier.renamed(renaming);
    // Nothing tells which bytes it uses, so of another array all must be written, or become so.
    for (const auto& [from, to] : renaming) {
      const bool only_fills =
          record.filled.contains(to) && !record.read.contains(to) && !record.updated.contains(to);
      if (!only_fills && !reads_.is_all_written(to)) return false;
    }
    std::set<trace::RegionId> written = record.written;
    written.insert(record.updated.begin(), record.updated.end());
    if (!ledger_.tally().gaps.empty() || !races_.repeat(record.read, written)) return false;
    for (const trace::RegionId region : record.filled) reads_.fill(region);
    launch_.record = record;
    launch_.is_repeat = true;
    left_blocks_out_ = true;
    return true;
  }

  void cut_repeat() { launch_.cut = true; }

  void lean_on(const RegionReader& memory) { races_.lean_on(memory); }

  const LaunchRecord& last_launch() const { return last_; }

  const Ledger& ledger() const { return ledger_; }
  bool left_blocks_out() const { return left_blocks_out_; }

 private:
  struct OpenLaunch {
    trace::LaunchId id = trace::kNone;
    std::uint64_t turn = 0, blocks = 0;
    bool cut = false, is_repeat = false;
    std::vector<BlockSummary> held;
    std::size_t held_accesses = 0;
    std::set<trace::RegionId> contended;
    std::size_t contended_shown = 0;
    trace::Tally before;
    LaunchRecord record;
  };

  void note_regions(const BlockSummary& block) {
    // Loops mostly go round a few arrays.
    std::array<std::optional<std::pair<trace::RegionId, AccessRole>>, 8> noted;
    for (const StridedAccess& access : block.global_accesses) {
      const trace::RegionId region = access.first.region();
      const std::pair use(region, access.role);
      if (std::exchange(noted[region % noted.size()], use) == use) continue;
      note_use(access);
    }
  }

  void note_use(const StridedAccess& access) {
    LaunchRecord& record = launch_.record;
    (is_load(access.role)     ? record.read
     : is_atomic(access.role) ? record.updated
                              : record.written)
        .insert(access.first.region());
  }

  Turn spare() {
    if (spares_.empty()) return {};
    Turn used = std::move(spares_.back());
    spares_.pop_back();
    return used;
  }

  void take(Turn& turn) { turn.work ? turn.work() : take(turn.summary, turn.log, turn.sampled); }

  void hold(BlockSummary block) {
    launch_.contended.insert(block.contended_global_regions.begin(),
                             block.contended_global_regions.end());
    for (const StridedAccess& access : block.contended_shared_accesses) {
      launch_.contended.insert(access.first.region());
    }
    // The first block to contend for a region may turn out to show a race.
    for (const trace::RegionId region : launch_.contended) {
      launch_.contended_shown += regions_shown_.insert(region).second ? 1 : 0;
    }
    launch_.held_accesses += block.global_accesses.size() + block.contended_shared_accesses.size() +
                             block.sync_accesses.size();
    block.ledger = {};
    if (launch_.held_accesses <= kMostHeldAccesses) launch_.held.push_back(std::move(block));
  }

  const trace::Trace& trace_;
  Keep keep_;
  Ledger ledger_;
  GlobalRaceCheck races_;
  GlobalReadCheck reads_;
  ChildRaceCheck children_{trace_, ledger_};
  OpenLaunch launch_;
  LaunchRecord last_;
  std::set<trace::RegionId> regions_shown_;
  bool left_blocks_out_ = false;

  std::mutex mutex_;
  std::condition_variable caught_up_;
  std::map<std::uint64_t, Turn> early_;
  std::uint64_t early_bytes_ = 0;
  std::vector<Turn> spares_;
};

Checker::Checker(const trace::Trace& trace, Keep keep)
    : state_(std::make_unique<State>(trace, std::move(keep))) {}
Checker::~Checker() = default;

void Checker::begin(std::uint32_t operation) { state_->begin(operation); }
void Checker::submit(std::uint64_t turn, BlockChecker& block, trace::BlockLog& log, bool sampled,
                     const std::function<void(const BlockSummary&)>& look) {
  State::Turn ended{block.finish(), std::move(log), sampled};
  if (look) look(ended.summary);
  state_->submit(turn, ended);
  log = std::move(ended.log);
  block.reuse_buffers(std::move(ended.summary));
}
void Checker::submit(std::uint64_t turn, std::function<void()> work) {
  State::Turn brought{.work = std::move(work)};
  state_->submit(turn, brought);
}
void Checker::add(BlockChecker& block, const trace::BlockLog* log) {
  BlockSummary summary = block.finish();
  if (log) return state_->take(summary, *log, false);
  state_->add(summary);
}
bool Checker::add(const RepeatedBlock& block) { return state_->add(block); }
void Checker::lean_on(const RegionReader& memory) { state_->lean_on(memory); }
void Checker::end() { state_->end(); }
const LaunchRecord& Checker::last_launch() const { return state_->last_launch(); }
bool Checker::repeat(const LaunchRecord& record, const Renaming& renaming) {
  return state_->repeat(record, renaming);
}
void Checker::cut_repeat() { state_->cut_repeat(); }
trace::Tally Checker::tally() const { return state_->ledger().tally(); }
bool Checker::left_blocks_out() const { return state_->left_blocks_out(); }

}  // namespace warpwatch::analysis
