#include "analysis/time/replay.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <utility>

#include "analysis/time/figures.hpp"

namespace warpwatch::analysis {
namespace {

using trace::SiteKind;

/// Cycles in the upper bits, and below them the trips to L2 that led there, so that the later of
/// two moments brings its own history.
using Moment = std::uint64_t;
constexpr int kTripBits = 20;
constexpr Moment kTrip = 1;
constexpr Moment after(double cycles) { return static_cast<Moment>(cycles) << kTripBits; }

/// About as many as `ptxas` spends registers on.
constexpr std::size_t kLoadsInFlight = 24;

struct ReplayedWarp {
  std::size_t next_entry = 0;
  /// The instructions of its basic block that are still to start.
  std::uint32_t next = 0, end = 0;
  std::uint32_t step = trace::kNone, trips = 0;
  /// Nothing starts before `floor`; `now` is the latest start so far.
  Moment floor = 0, now = 0;
  double issued = 0, instructions = 0;
  std::vector<Moment> ready;
  std::array<Moment, kLoadsInFlight> loads{};
  std::size_t load_count = 0;
  /// The latest store to each space, which a load through another pointer may not pass.
  struct Store {
    Moment start = 0;
    std::uint32_t base = trace::kNone;
  };
  std::array<Store, 3> stores;
  Moment copies = 0;
  std::deque<Moment> copy_groups;
  bool is_at_barrier = false;
};

class Replay {
 public:
  Replay(const trace::Trace& trace, const CodePlan& plan, const Tape& tape, std::uint32_t l1_lines,
         SiteSamples& samples)
      : trace_(trace),
        plan_(plan),
        tape_(tape),
        l1_lines_(l1_lines),
        samples_(samples),
        warps_(tape.warps.size()) {
    for (ReplayedWarp& warp : warps_) warp.ready.resize(plan.registers);
    path_.waits.resize(plan.instructions.size());
  }

  Path run() && {
    for (bool goes_on = true; goes_on;) {
      goes_on = false;
      for (std::size_t index = 0; index < warps_.size(); ++index) {
        goes_on |= take_turn(warps_[index], tape_.warps[index]);
      }
      if (!goes_on) goes_on = release();
    }
    Moment end = 0;
    for (ReplayedWarp& warp : warps_) {
      advance(warp, warp.end);
      settle(warp);
      end = std::max(end, warp.now);
      path_.instructions = std::max(path_.instructions, warp.instructions);
    }
    path_.cycles = static_cast<double>(end >> kTripBits);
    path_.trips = static_cast<double>(end % after(1));
    return std::move(path_);
  }

 private:
  struct CachedLine {
    std::uint32_t sectors = 0;
    /// The lines that had come in when it was last used.
    std::uint64_t age = 0;
    Moment arrives = 0;
  };

  /// Up to the end of a basic block.
  bool take_turn(ReplayedWarp& warp, const std::vector<TapeEntry>& entries) {
    if (warp.is_at_barrier || warp.next_entry == entries.size()) return false;
    for (bool has_stepped = false;
         !has_stepped && !warp.is_at_barrier && warp.next_entry < entries.size();) {
      const TapeEntry& entry = entries[warp.next_entry];
      const trace::Site& site = trace_.sites[plan_.first_site + entry.site];
      if (++warp.next_entry <= tape_.timed) {
        visit(warp, site, entry);
      } else if (site.kind == SiteKind::kLoad && entry.space == trace::Space::kGlobal) {
        fetch(entry, 0, site.order == trace::Order::kWeak);
      }
      has_stepped = site.kind == SiteKind::kStep;
    }
    return true;
  }

  void visit(ReplayedWarp& warp, const trace::Site& site, const TapeEntry& entry) {
    const PlannedSite& planned = plan_.sites[entry.site];
    if (site.kind == SiteKind::kStep) return enter(warp, entry.site);
    if (planned.first < warp.end) advance(warp, planned.first);
    if (site.is_access() || site.is_bulk()) return access(warp, site, entry);
    if (site.kind == SiteKind::kCopyCommit ||
        (site.kind == SiteKind::kPhaseArrive && warp.copies != 0)) {
      return warp.copy_groups.push_back(std::exchange(warp.copies, 0));
    }
    if (site.kind == SiteKind::kPhaseWait && warp.copies != 0) {
      warp.copy_groups.push_back(std::exchange(warp.copies, 0));
    }
    std::size_t left = warp.copy_groups.size();
    if (site.kind == SiteKind::kCopyWait) left = site.groups_left;
    if (site.kind == SiteKind::kPhaseWait && left > 0) --left;
    for (; warp.copy_groups.size() > left; warp.copy_groups.pop_front()) {
      stand(warp, planned.first, warp.copy_groups.front());
    }
    if (site.kind == SiteKind::kFence) {
      warp.now += after(plan_.instructions[planned.first].cost.latency);
    }
    warp.is_at_barrier =
        site.kind == SiteKind::kBarrierRelease || site.kind == SiteKind::kClusterWait;
    settle(warp);
  }

  void enter(ReplayedWarp& warp, std::uint32_t site) {
    const PlannedSite& step = plan_.sites[site];
    advance(warp, warp.end);
    warp.trips = std::exchange(warp.step, site) == site && step.is_unrolled ? warp.trips + 1 : 0;
    if (warp.trips % kUnrolledTrips == 0) {
      warp.now += after(kH100.branch_latency);
      settle(warp);
    }
    warp.next = step.first;
    warp.end = step.end;
    warp.instructions += step.instructions;
  }

  /// Ends the stretch of code within which instructions may pass each other.
  static void settle(ReplayedWarp& warp) {
    warp.floor = warp.now = std::max(warp.now, warp.floor + after(std::exchange(warp.issued, 0)));
  }

  void stand(ReplayedWarp& warp, std::uint32_t at, Moment until) {
    if (until <= warp.now) return;
    path_.waits[at] += static_cast<double>((until - warp.now) >> kTripBits);
    warp.now = until;
  }

  Moment start(ReplayedWarp& warp, std::uint32_t at, Moment earliest = 0) {
    const PlannedInstruction& code = plan_.instructions[at];
    Moment moment = std::max(warp.floor, earliest);
    for (const std::uint32_t id : code.reads) moment = std::max(moment, warp.ready[id]);
    const InstructionCost& cost = code.cost;
    if (cost.instructions > 0) stand(warp, at, moment);
    warp.issued += std::max({cost.instructions, cost.integers, cost.doubles, cost.tensor});
    return moment;
  }

  void advance(ReplayedWarp& warp, std::uint32_t to) {
    for (; warp.next < to; ++warp.next) {
      const PlannedInstruction& code = plan_.instructions[warp.next];
      const Moment done = start(warp, warp.next) + after(code.cost.latency);
      for (const std::uint32_t id : code.writes) warp.ready[id] = done;
      if (!code.cost.branches) continue;
      stand(warp, warp.next, done);
      settle(warp);
    }
  }

  void access(ReplayedWarp& warp, const trace::Site& site, const TapeEntry& entry) {
    const std::uint32_t at = plan_.sites[entry.site].first;
    const PlannedInstruction& code = plan_.instructions[at];
    if (warp.next == at) ++warp.next;
    ReplayedWarp::Store& store = warp.stores[static_cast<std::size_t>(entry.space)];
    const bool is_global = entry.space == trace::Space::kGlobal,
               is_load = site.kind == SiteKind::kLoad;
    const bool is_copy = site.copy != trace::Copy::kNotAsync;
    Moment earliest = code.is_read_only || code.base == store.base ? 0 : store.start;
    Moment& oldest_load = warp.loads[warp.load_count % kLoadsInFlight];
    if (is_global && is_load && !is_copy) earliest = std::max(earliest, oldest_load);
    const Moment moment = start(warp, at, earliest);
    if (!is_load && !is_copy) store = {moment, code.base};
    warp.issued += entry.passes;

    Moment done = moment + after(2 * entry.passes);
    if (is_global && is_load) {
      done = fetch(entry, done, site.order == trace::Order::kWeak);
    } else if (is_global) {
      done += after(kH100.l2_latency) + kTrip;
    } else if (entry.passes > 0) {
      done += after(kH100.shared_latency);
    }
    if (is_copy) {
      warp.copies = std::max(warp.copies, done);
    } else if (is_global && is_load) {
      oldest_load = done;
      ++warp.load_count;
    }
    // The retries of an atomic in shared memory hold the warp up.
    if (site.kind == SiteKind::kAtomic && !is_global) warp.issued += entry.passes;
    for (const std::uint32_t id : code.writes) warp.ready[id] = done;
  }

  /// Gives when the last sector arrives.
  Moment fetch(const TapeEntry& entry, Moment moment, bool is_cached) {
    Moment done = moment + after(kH100.l1_latency);
    int sectors = 0, requests = 0;
    for (const LineUse& use : std::span(tape_.lines).subspan(entry.first_line, entry.line_count)) {
      CachedLine& line = l1_[use.line];
      if (line.sectors == 0 || lines_in_ - line.age > l1_lines_) {
        line.sectors = 0;
        ++lines_in_;
      }
      if (const std::uint32_t missing = use.sectors & (is_cached ? ~line.sectors : ~0U)) {
        line.sectors |= missing;
        line.arrives = moment + after(kH100.l2_latency) + kTrip;
        sectors += std::popcount(missing);
        ++requests;
      }
      line.age = lines_in_;
      done = std::max(done, std::min(line.arrives, moment + after(kH100.l2_latency) + kTrip));
    }
    if (requests == 0) return done;
    Work& work = samples_[entry.site].work;
    work[Count::kL2Reads] += sectors;
    work[Count::kExtraL2Reads] += std::max(sectors - entry.least_sectors, 0);
    work[Count::kL2Requests] += requests;
    work[Count::kExtraL2Requests] += std::max(requests - (entry.least_sectors + 3) / 4, 0);
    return done;
  }

  /// False if no warp is at a barrier.
  bool release() {
    if (std::ranges::none_of(warps_, &ReplayedWarp::is_at_barrier)) return false;
    const double cycles = kH100.barrier_latency + 2 * static_cast<double>(warps_.size());
    Moment last = 0;
    for (const ReplayedWarp& warp : warps_) {
      last = std::max(last, warp.is_at_barrier ? warp.now : 0);
    }
    for (ReplayedWarp& warp : warps_) {
      if (!std::exchange(warp.is_at_barrier, false)) continue;
      if (warp.next < warp.end) path_.waits[warp.next] += cycles;
      warp.floor = warp.now = last + after(cycles);
    }
    path_.barrier_cycles += cycles;
    return true;
  }

  const trace::Trace& trace_;
  const CodePlan& plan_;
  const Tape& tape_;
  std::uint64_t l1_lines_, lines_in_ = 0;
  SiteSamples& samples_;
  std::vector<ReplayedWarp> warps_;
  std::unordered_map<std::uint64_t, CachedLine> l1_;
  Path path_;
};

}  // namespace

Path replay(const trace::Trace& trace, const CodePlan& plan, const Tape& tape,
            std::uint32_t l1_lines, SiteSamples& samples) {
  return Replay(trace, plan, tape, l1_lines, samples).run();
}

}  // namespace warpwatch::analysis
