#include "capture/emulator/machine/block.hpp"

#include <algorithm>

#include "capture/emulator/machine/stagger.hpp"
#include "trace/clusters.hpp"

namespace warpwatch::emulator {
namespace {

/// Instructions that a warp may issue in a row while an earlier warp is ready.
constexpr Cycles kBurst = 8;

}  // namespace

void SideEffects::absorb(const SideEffects& later) {
  if (fault == Fault::kNothing) fault = later.fault;
  if (aborted.empty()) aborted = later.aborted;
  if (!unsupported) {
    unsupported = later.unsupported;
    unsupported_line = later.unsupported_line;
  }
  standard_output += later.standard_output;
  standard_error += later.standard_error;
  for (const trace::Finding& overrun : later.overruns) add_overrun(overrun);
  if (!endless_wait) endless_wait = later.endless_wait;
}

void SideEffects::add_overrun(const trace::Finding& overrun) {
  const auto line_of = [](const trace::Finding& finding) { return finding.witnesses[0].line; };
  const auto known = std::ranges::find(overruns, line_of(overrun), line_of);
  if (known == overruns.end()) return overruns.push_back(overrun);
  known->count += overrun.count;
}

void Block::start(const LaunchContext& launch, Placement placement, PlaceInBatch batch,
                  SharedCounters* counters) {
  launch_ = &launch;
  // A cluster of one is kept for its memory.
  if (launch.cluster.count() == 1 && placement_.cluster.use_count() == 1) {
    placement.cluster = placement_.cluster;
  }
  placement_ = placement;
  batch_ = batch;
  has_atomic_turn_ = false;
  async_work_.reset(batch.writes);
  own_counters_ = {};
  counters_ = counters ? counters : &own_counters_;
  random_ = Random(mix(mix(launch.seed) + launch.order) + placement.index);
  timing_ = MemoryTiming(launch.blocks_per_sm);
  now_ = phase_ = runnable_ = turn_ = 0;
  wakes_up_ = barriers_changed_ = turn_is_over_ = false;
  for (const int id : Lanes{std::exchange(open_barriers_, 0)}) barriers_[id] = {};
  side_effects_ = {};
  recent_ = {};
  arguments_ = {.base = kArgumentWindow,
                .bytes = launch.arguments.size(),
                .data = const_cast<std::uint8_t*>(launch.arguments.data()),
                .region = kNone,
                .space = trace::Space::kConstant};
  lay_out_shared_memory();

  warps_.resize(trace::warps_in(launch.block));
  queue_.reset(warps_.size());
  const auto delays = stagger(launch.schedule, warps_.size(), placement.index, phase_++, random_);
  for (std::uint32_t index = 0; index < warps_.size(); ++index) {
    warps_[index].start(*this, index);
    warps_[index].clock = delays[index];
    note_readiness(warps_[index]);
  }
  restart_log();
}

void Block::move_to(trace::BlockIndex index) {
  placement_.index = index;
  if (!shared_.empty()) lay_out_shared_memory();
  for (Warp& warp : warps_) {
    for (Register& words : warp.stack()) words.fill(kJunkWord);
  }
}

AtomicTurns& Block::take_atomic_turn() {
  AtomicTurns& turns = *batch_.turns;
  if (!std::exchange(has_atomic_turn_, true)) {
    turns.wait_for(batch_.turn);
    turns.ordered_accesses = std::max(turns.ordered_accesses, counters_->ordered_accesses);
  }
  return turns;
}

void Block::restart_log() {
  log_.launch = launch_->id;
  log_.block = placement_.index;
  log_.sm = placement_.sm;
  log_.dropped = 0;
  log_.events.clear();
  log_.addresses.clear();
  log_.planes.clear();
  for (Warp& warp : warps_) warp.forget_memos();
}

void Block::lay_out_shared_memory() {
  const auto blocks = static_cast<std::uint32_t>(launch_->cluster.count());
  const bool is_first = !placement_.cluster;
  if (is_first) placement_.cluster = std::make_shared<Cluster>();
  if (is_first || blocks == 1) {
    cluster().reset(blocks, launch_->block.count(),
                    program().static_shared_bytes + launch_->dynamic_shared_bytes, kJunkByte);
  }
  rank_ = trace::Clusters{launch_->grid, launch_->cluster}.rank_of(placement_.index);

  shared_.clear();
  const std::vector<SharedArray>& arrays = program().shared;
  for (std::uint32_t window = 0; window <= (blocks > 1 ? blocks : 0); ++window) {
    const std::uint32_t rank = window == 0 ? rank_ : window - 1;
    for (std::uint32_t nth = 0; nth < arrays.size(); ++nth) {
      const SharedArray& array = arrays[nth];
      shared_.push_back({.base = kSharedWindow + std::uint64_t{window} * kPeerSpacing +
                                 shared_address(nth, array.offset),
                         .bytes = array.is_dynamic ? launch_->dynamic_shared_bytes : array.bytes,
                         .data = cluster().shared_memory(rank) + array.offset,
                         .region = rank == rank_
                                       ? array.region
                                       : launch_->peer_regions[rank * arrays.size() + nth],
                         .space = trace::Space::kShared});
      if (window == 0 && array.starts_as_zeros) std::fill_n(shared_.back().data, array.bytes, 0);
    }
  }
}

const Extent& Block::extent_at(std::uint64_t address) {
  static constexpr Extent kNoGlobal;
  static constexpr Extent kNoShared{.base = kSharedWindow,
                                    .region = trace::unmapped_region(trace::Space::kShared),
                                    .space = trace::Space::kShared};
  if (is_in_window(address, kSharedWindow)) {
    const std::uint64_t offset = address - kSharedWindow, arrays = program().shared.size();
    const std::uint64_t nth =
        (offset % kPeerSpacing + kSharedArraySpacing / 2) / kSharedArraySpacing - 1;
    const std::uint64_t at = offset / kPeerSpacing * arrays + nth;
    return nth < arrays && at < shared_.size() ? shared_[at] : kNoShared;
  }
  for (const Extent& extent : recent_) {
    if (extent.holds(address, 1)) return extent;
  }
  if (is_in_window(address, kArgumentWindow)) return arguments_;
  const Allocation* allocation = launch_->memory->nearest(address);
  if (!allocation) return kNoGlobal;
  allocation->prepare();
  Extent& extent = recent_[oldest_recent_++ % recent_.size()] = allocation->extent;
  if (!launch_->reaches(*allocation)) extent.bytes = 0;
  return extent;
}

void Block::note_readiness(const Warp& warp) {
  const std::uint32_t bit = 1U << warp.index();
  runnable_ = warp.can_run() ? runnable_ | bit : runnable_ & ~bit;
  warp.can_run() ? queue_.put(warp.index(), warp.clock) : queue_.remove(warp.index());
}

void Block::run(Cycles cycles) {
  const Cycles limit = now_ + cycles;
  while (now_ <= limit && (runnable_ != 0 || abandon_meetings())) {
    if (launch_->schedule == trace::Schedule::kMixed) {
      run_earliest_warp(limit);
    } else {
      run_next_warp_in_turn(limit);
    }
    if (!std::exchange(barriers_changed_, false)) continue;
    for (const int id : Lanes{open_barriers_}) {
      if (is_complete(barriers_[id])) release(id);
    }
  }
  if (runnable_ != 0 || abandon_meetings()) return;
  now_ = std::max(now_, timing_.drained());
  async_work_.land_all();
}

void Block::run_warp(std::uint32_t index, Cycles horizon) {
  Warp& warp = warps_[index];
  now_ = std::max(now_, warp.clock);
  warp.run(std::max(horizon, warp.clock));
  note_readiness(warp);
}

void Block::run_earliest_warp(Cycles limit) {
  run_warp(queue_.first(), std::min(queue_.second_due() + kBurst * launch_->issue_interval, limit));
}

/// Each warp keeps the SM until it has to wait for another.
void Block::run_next_warp_in_turn(Cycles limit) {
  const auto warp_of_turn = [&] {
    const std::uint32_t rank = turn_ % warps_.size();
    return launch_->schedule == trace::Schedule::kInOrder ? rank : warps_.size() - 1 - rank;
  };
  if (std::exchange(turn_is_over_, false)) ++turn_;
  while (!warps_[warp_of_turn()].can_run()) ++turn_;
  Warp& warp = warps_[warp_of_turn()];
  warp.clock = std::max(warp.clock, now_);
  run_warp(warp.index(), limit);
}

void Block::arrive(const Warp& warp, std::uint32_t id, std::uint32_t threads, LaneMask voting_yes) {
  Barrier& barrier = barriers_[id];
  barrier.arrived[warp.index()] |= warp.mask();
  barrier.threads = threads;
  barrier.votes.yes += trace::lane_count(voting_yes);
  barrier.votes.all += trace::lane_count(warp.mask());
  open_barriers_ |= 1U << id;
  wakes_up_ = barriers_changed_ = true;
}

/// A barrier counts whole warps, and a warp has arrived when all of its live lanes have.
bool Block::is_complete(const Barrier& barrier) const {
  std::uint32_t arrived = 0, missing = 0;
  for (const Warp& warp : warps_) {
    const LaneMask lanes = barrier.arrived[warp.index()];
    if ((warp.alive() & ~lanes) != 0) {
      if (barrier.threads == 0) return false;
      ++missing;
    } else if (lanes != 0) {
      ++arrived;
    }
  }
  return missing == 0 || (barrier.threads != 0 && arrived * kWarpSize >= barrier.threads);
}

void Block::release(std::uint32_t id) {
  Barrier& barrier = barriers_[id];
  released_votes_ = std::exchange(barrier.votes, {});
  open_barriers_ &= ~(1U << id);
  now_ += hardware::barrier_latency(warps_.size());
  turn_ = 0;
  const auto delays =
      stagger(launch_->schedule, warps_.size(), placement_.index, phase_++, random_);
  for (Warp& warp : warps_) {
    LaneMask& arrived = barrier.arrived[warp.index()];
    if ((warp.alive() & ~arrived) != 0) {
      if (arrived != 0) open_barriers_ |= 1U << id;
      continue;
    }
    arrived = 0;
    if (warp.alive() == 0 || warp.can_run()) continue;
    warp.clock = now_;
    warp.release_barrier(id);
    warp.clock += delays[warp.index()];
    note_readiness(warp);
  }
}

bool Block::abandon_meetings() {
  for (Warp& warp : warps_) {
    if (warp.alive() != 0 && warp.abandon_meetings()) note_readiness(warp);
  }
  return runnable_ != 0;
}

Block::State Block::state() const {
  if (runnable_ == 0) {
    const bool all_ended = std::ranges::all_of(warps_, [](const Warp& w) { return !w.alive(); });
    return all_ended ? State::kFinished : State::kDeadlocked;
  }
  // A warp that waits counts as stuck only if it has waited all the while that others circled.
  Cycles circling_since = 0, latest_wait = 0;
  for (const Warp& warp : warps_) {
    if (Cycles since = 0; warp.repeats_since(since)) {
      circling_since = std::max(circling_since, since);
    } else if (warp.can_run()) {
      return State::kRunning;
    } else if (warp.alive() != 0) {
      latest_wait = std::max(latest_wait, warp.clock);
    }
  }
  return latest_wait <= circling_since ? State::kCircling : State::kRunning;
}

bool Block::is_polling() const { return std::ranges::any_of(warps_, &Warp::is_polling); }

trace::Witness Block::witness(const Warp& warp, LaneMask lanes, Line line) const {
  return {.line = line,
          .launch = launch_->id,
          .block = placement_.index,
          .thread = static_cast<std::uint32_t>(warp.index() * kWarpSize + trace::first_lane(lanes)),
          .lanes = lanes};
}

std::vector<trace::Witness> Block::whereabouts() const {
  std::vector<trace::Witness> running, waiting;
  for (const Warp& warp : warps_) {
    for (const LanePath& path : warp.paths()) {
      if (path.wait == Wait::kJoin) continue;
      const Line own = program().code[path.pc].line;
      const Line line = own != 0 || path.calls.empty() ? own : path.calls.back().line;
      auto& group = path.wait == Wait::kNothing ? running : waiting;
      group.push_back(witness(warp, path.mask, line));
      if (path.wait == Wait::kBarrier) group.back().action = trace::Action::kWaitAtBarrier;
      if (path.wait == Wait::kWarpFunction) group.back().action = trace::Action::kCallWarpFunction;
    }
  }
  running.insert(running.end(), waiting.begin(), waiting.end());
  return running;
}

void Block::note_exit(const Warp& warp) {
  wakes_up_ = barriers_changed_ = true;
  cluster().exit(rank_, warp.index(), warp.mask());
  if (launch_->cluster.count() > 1) note_change();
}

void Block::note_fault(Fault fault) {
  if (side_effects_.fault == Fault::kNothing) side_effects_.fault = fault;
}

const Op* Block::abort_lanes(Warp& warp, const Op& op, Fault fault) {
  note_fault(fault);
  if (side_effects_.aborted.empty()) {
    side_effects_.aborted = {witness(warp, warp.mask(), warp.line_of(op))};
  }
  return warp.exit();
}

}  // namespace warpwatch::emulator
