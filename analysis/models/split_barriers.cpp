#include "analysis/models/split_barriers.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "analysis/checks/barriers/phase_counter.hpp"
#include "trace/clusters.hpp"

namespace warpwatch::analysis {
namespace {

using trace::SiteKind;
using Doing = WarpStretch::Doing;

struct TimedBlock {
  const trace::BlockLog* log;
  std::vector<Cycle> times;
};

std::vector<TimedBlock> blocks_that_meet(const trace::Trace& trace, const trace::BlockLog& block) {
  const trace::Launch& launch = trace.launches[block.launch];
  const trace::Clusters clusters{launch.grid, launch.cluster};
  const bool waits_for_others =
      launch.cluster.count() > 1 &&
      std::ranges::any_of(block.events, [&](const trace::WarpEvent& event) {
        return trace.site(event).kind == SiteKind::kClusterArrive;
      });
  std::vector<TimedBlock> blocks = {{&block}};
  for (const trace::BlockLog& other : trace.logs_of(block.launch)) {
    if (waits_for_others && &other != &block &&
        clusters.cluster_of(other.block) == clusters.cluster_of(block.block)) {
      blocks.push_back({&other});
    }
  }
  for (TimedBlock& each : blocks) {
    for (const trace::WarpEvent& event : each.log->events) each.times.push_back(event.clock);
  }
  return blocks;
}

/// For each round of the cluster's barrier, the block's events of one kind.
std::vector<std::vector<trace::EventIndex>> cluster_rounds(const trace::Trace& trace,
                                                           const trace::BlockLog& block,
                                                           SiteKind kind) {
  std::vector<std::vector<trace::EventIndex>> rounds;
  std::map<std::uint32_t, std::size_t> by_thread;
  for (trace::EventIndex at = 0; at < block.events.size(); ++at) {
    const trace::WarpEvent& event = block.events[at];
    if (trace.site(event).kind != kind) continue;
    std::size_t round = 0;
    for (const int lane : trace::Lanes{event.mask}) {
      round = by_thread[event.warp * trace::kWarpSize + lane]++;
    }
    rounds.resize(std::max(rounds.size(), round + 1));
    rounds[round].push_back(at);
  }
  return rounds;
}

/// Each SM has a clock of its own. A block is put off wherever it would else leave the barrier
/// before another has come.
void align_clocks(const trace::Trace& trace, std::vector<TimedBlock>& blocks) {
  std::vector<std::vector<std::vector<trace::EventIndex>>> arrivals, waits;
  for (const TimedBlock& block : blocks) {
    arrivals.push_back(cluster_rounds(trace, *block.log, SiteKind::kClusterArrive));
    waits.push_back(cluster_rounds(trace, *block.log, SiteKind::kClusterWait));
  }
  for (std::size_t round = 0; round < waits[0].size(); ++round) {
    Cycle last = 0;
    for (std::size_t nth = 0; nth < blocks.size(); ++nth) {
      if (round < arrivals[nth].size()) {
        last = std::max(last, blocks[nth].times[arrivals[nth][round].back()]);
      }
    }
    for (std::size_t nth = 0; nth < blocks.size(); ++nth) {
      if (round >= waits[nth].size()) continue;
      const std::span<Cycle> later =
          std::span(blocks[nth].times).subspan(waits[nth][round].front());
      const Cycle delay = last - std::min(last, later.front());
      for (Cycle& time : later) time += delay;
    }
  }
}

class PhaseFinder {
 public:
  explicit PhaseFinder(const trace::Trace& trace) : trace_(trace) {}

  SplitBarriers find(const trace::BlockLog& block) && {
    std::vector<TimedBlock> blocks = blocks_that_meet(trace_, block);
    if (blocks.size() > 1) align_clocks(trace_, blocks);
    for (const TimedBlock& each : blocks) add_block(each, &each == blocks.data());
    for (SplitPhase& phase : found_.phases) {
      std::ranges::stable_sort(phase.arrivals, {}, &SplitPhase::Arrival::time);
    }
    found_.times = std::move(blocks.front().times);
    return std::move(found_);
  }

 private:
  struct Barrier {
    PhaseCounter counter;
    /// By number, as indices into the phases.
    std::vector<std::size_t> phases;
  };
  struct WarpState {
    Cycle latest = 0;
    /// Since when it has tried a wait that has not ended.
    std::optional<Cycle> waits_since;
    std::optional<std::size_t> arrived_in;
    std::size_t cluster_arrivals = 0, cluster_waits = 0;
  };

  void add_block(const TimedBlock& block, bool is_own) {
    const std::size_t first = found_.warps.size();
    const trace::Launch& launch = trace_.launches[block.log->launch];
    for (trace::WarpIndex warp = 0; warp < trace::warps_in(launch.block); ++warp) {
      found_.warps.push_back({block.log, warp});
    }
    states_.resize(found_.warps.size());
    barriers_.clear();
    for (trace::EventIndex at = 0; at < block.times.size(); ++at) {
      const trace::WarpEvent& event = block.log->events[at];
      const trace::Site& site = trace_.site(event);
      warp_ = first + event.warp;
      now_ = block.times[at];
      if (found_.warps[warp_].lines.empty()) states_[warp_].latest = now_;
      if (site.is_phase() && is_own) {
        pass_mbarrier(*block.log, at);
      } else if (site.kind == SiteKind::kClusterArrive || site.kind == SiteKind::kClusterWait) {
        pass_cluster_barrier(launch, event);
      } else if (site.kind == SiteKind::kCopyWait || site.kind == SiteKind::kBarrierRelease) {
        extend(site.kind == SiteKind::kCopyWait ? Doing::kWaitForCopies : Doing::kWait, now_,
               event.line);
      } else if (!states_[warp_].waits_since) {
        work_until(now_, event.line);
      }
      found_.warps[warp_].lines.emplace_back(now_, event.line);
      found_.end = std::max(found_.end, now_);
    }
    // These never got past their waits.
    for (warp_ = first; warp_ < states_.size(); ++warp_) {
      if (states_[warp_].waits_since) {
        extend(Doing::kWait, found_.end, found_.warps[warp_].lines.back().second);
      }
    }
  }

  void extend(Doing doing, Cycle until, Line line) {
    std::vector<WarpStretch>& stretches = found_.warps[warp_].stretches;
    Cycle& latest = states_[warp_].latest;
    if (until <= latest) return;
    if (stretches.empty() || stretches.back().doing != doing) {
      stretches.push_back({latest, until, doing, line});
    }
    stretches.back().to = latest = until;
  }

  void work_until(Cycle until, Line line) {
    extend(states_[warp_].arrived_in ? Doing::kWorkAfterArrival : Doing::kWork, until, line);
  }

  void arrive(std::size_t phase, std::uint32_t count, Line line) {
    work_until(now_, line);
    std::vector<SplitPhase::Arrival>& arrivals = found_.phases[phase].arrivals;
    if (arrivals.empty() || arrivals.back().time != now_ || arrivals.back().warp != warp_) {
      arrivals.push_back({now_, warp_, 0, line});
    }
    arrivals.back().count += count;
    if (count > 0) states_[warp_].arrived_in = phase;
  }

  void end_wait(SplitPhase& phase, Line line) {
    if (!phase.end || (!phase.barrier && now_ < *phase.end)) phase.end = now_;
    WarpState& state = states_[warp_];
    // One that came after the end did not wait at all.
    if (*phase.end > state.latest) {
      extend(phase.waits_for_copies ? Doing::kWaitForCopies : Doing::kWait, now_, line);
    }
    state.waits_since.reset();
    state.arrived_in.reset();
    work_until(now_, line);
  }

  void pass_mbarrier(const trace::BlockLog& log, trace::EventIndex at) {
    const trace::WarpEvent& event = log.events[at];
    const trace::Site& site = trace_.site(event);
    for (const int lane : trace::Lanes{event.mask}) {
      const trace::Address address = log.address(event, lane);
      const std::uint32_t count = log.plane(event, trace::PhasePlane::kCount)[lane];
      Barrier& barrier = barriers_[std::bit_cast<std::uint64_t>(address)];
      if (site.kind == SiteKind::kPhaseInit) {
        barrier = {PhaseCounter(count)};
      } else if (site.kind == SiteKind::kPhaseArrive) {
        if (barrier.phases.size() <= barrier.counter.phase) {
          barrier.phases.push_back(found_.phases.size());
          found_.phases.push_back({address, barrier.counter.phase,
                                   static_cast<std::uint64_t>(barrier.counter.expected)});
        }
        SplitPhase& phase = found_.phases[found_.phase_of_arrival[at] = barrier.phases.back()];
        const std::uint32_t bytes = log.plane(event, trace::PhasePlane::kBytes)[lane];
        if (site.arrival == trace::Arrival::kBytesLand) phase.bytes += bytes;
        phase.waits_for_copies |=
            site.copy == trace::Copy::kBulk || site.arrival == trace::Arrival::kAfterCopies;
        arrive(barrier.phases.back(), count, event.line);
        if (barrier.counter.arrive(site.arrival, count, bytes) && !phase.waits_for_copies) {
          phase.end = now_;
        }
      } else if (count == 0) {
        states_[warp_].waits_since = states_[warp_].latest;
      } else if (barrier.counter.phase > 0) {
        end_wait(found_.phases[barrier.phases[barrier.counter.phase - 1]], event.line);
      }
    }
  }

  void pass_cluster_barrier(const trace::Launch& launch, const trace::WarpEvent& event) {
    const bool waits = trace_.site(event).kind == SiteKind::kClusterWait;
    // The lanes of a warp may come one after another.
    std::size_t& lanes = waits ? states_[warp_].cluster_waits : states_[warp_].cluster_arrivals;
    const std::size_t round = lanes / trace::lane_count(trace::lanes_in(launch.block, event.warp));
    lanes += trace::lane_count(event.mask);
    while (cluster_phases_.size() <= round) {
      found_.phases.push_back({.number = static_cast<std::uint32_t>(cluster_phases_.size()),
                               .expected = launch.block.count() * launch.cluster.count()});
      cluster_phases_.push_back(found_.phases.size() - 1);
    }
    if (waits) return end_wait(found_.phases[cluster_phases_[round]], event.line);
    arrive(cluster_phases_[round], trace::lane_count(event.mask), event.line);
  }

  const trace::Trace& trace_;
  SplitBarriers found_;
  std::vector<WarpState> states_;
  std::map<std::uint64_t, Barrier> barriers_;
  std::vector<std::size_t> cluster_phases_;
  std::size_t warp_ = 0;
  Cycle now_ = 0;
};

}  // namespace

const WarpStretch* WarpTimeline::stretch_at(Cycle now) const {
  const auto found = std::ranges::upper_bound(stretches, now, {}, &WarpStretch::to);
  return found == stretches.end() || found->from > now ? nullptr : &*found;
}

Line WarpTimeline::line_at(Cycle now) const {
  const WarpStretch* const stretch = stretch_at(now);
  if (!stretch) return 0;
  if (stretch->doing >= Doing::kWait) return stretch->line;
  return std::prev(std::ranges::upper_bound(lines, now, {}, &std::pair<Cycle, Line>::first))
      ->second;
}

std::uint64_t SplitPhase::arrived(Cycle now) const {
  std::uint64_t count = 0;
  for (const Arrival& arrival : arrivals) count += arrival.time <= now ? arrival.count : 0;
  return count;
}

SplitBarriers find_split_barriers(const trace::Trace& trace, const trace::BlockLog& block) {
  return PhaseFinder(trace).find(block);
}

}  // namespace warpwatch::analysis
