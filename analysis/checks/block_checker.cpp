// Walks the events of one block and hands each to the checks that it concerns.
#include <utility>

#include "analysis/checks/barriers/barriers.hpp"
#include "analysis/checks/barriers/phases.hpp"
#include "analysis/checks/barriers/warp_masks.hpp"
#include "analysis/checks/checker.hpp"
#include "analysis/checks/costs/divergence.hpp"
#include "analysis/checks/memory/not_finite_stores.hpp"
#include "analysis/checks/races/async_copies.hpp"
#include "analysis/checks/races/block_accesses.hpp"

namespace warpwatch::analysis {

using trace::SiteKind;

class BlockChecker::State {
 public:
  explicit State(const trace::Trace& trace) : trace_(trace), accesses_(trace, block_) {}

  void read(const trace::BlockLog& piece) {
    if (!started_) start(piece);
    dropped_ += piece.dropped;
    accesses_.start_piece(piece);
    for (const trace::WarpEvent& event : piece.events) {
      const trace::Site& site = trace_.site(event);
      if (site.kind != SiteKind::kStep) visit(piece, site, event);
      ++block_.now;
    }
    if (block_.live == PerWarp<trace::LaneMask>{}) end_interval();
    accesses_.end_piece();
  }

  BlockSummary finish() {
    end_interval();
    accesses_.finish();
    barriers_.finish(block_);
    masks_.reset();
    phases_.reset();
    copies_.reset();
    block_.cut |= dropped_ > 0 || block_.live != PerWarp<trace::LaneMask>{};
    block_.ledger.count_block(std::exchange(dropped_, 0));
    started_ = false;
    return std::exchange(static_cast<BlockSummary&>(block_), {});
  }

  void reuse_buffers(BlockSummary used) {
    (block_.global_accesses = std::move(used.global_accesses)).clear();
    (block_.values = std::move(used.values)).clear();
  }

 private:
  void start(const trace::BlockLog& piece) {
    started_ = true;
    block_.name = {piece.launch, piece.block};
    block_.now = 0;
    block_.shape = trace_.launches[piece.launch].block;
    block_.live = {};
    for (trace::WarpIndex warp = 0; warp < trace::warps_in(block_.shape); ++warp) {
      block_.live[warp] = trace::lanes_in(block_.shape, warp);
    }
    block_.exits.resize(block_.shape.count());
    latest_ = {};
    accesses_.start_block(piece.events.empty() ? 0 : piece.events[0].site);
  }

  void visit(const trace::BlockLog& log, const trace::Site& site, const trace::WarpEvent& event) {
    note_place(site, event);
    not_finite_.check(log, event, block_.now, block_.ledger);
    if (site.is_warp_function()) return masks_.call(block_, log, site, event);
    if (masks_.watches(event.warp)) masks_.pass(block_, log, site, event);
    if (site.is_phase()) return pass_mbarrier(log, site, event);
    if (site.has_address()) copies_.access(block_, log, site, event);
    if (site.is_access()) return accesses_.access(site, event);
    if (site.is_bulk()) return accesses_.bulk_copy(site, event);
    switch (site.kind) {
      case SiteKind::kBranch:
        return check_branch(block_, trace_, event);
      case SiteKind::kFence:
        return accesses_.fence(site, event);
      case SiteKind::kBarrierArrive:
        copies_.pass_barrier(block_, event);
        return barriers_.arrive(block_, site, event, waits_at(event.site));
      case SiteKind::kFetch:
        return accesses_.fetch(event);
      case SiteKind::kLaunch:
        return note_launches(log, event);
      case SiteKind::kCopyCommit:
      case SiteKind::kCopyWait:
        return copies_.commit_or_wait(block_, site, event);
      case SiteKind::kClusterArrive:
      case SiteKind::kClusterWait:
        return block_.order.add_cluster_event({block_.now, event.mask, event.warp},
                                              site.kind == SiteKind::kClusterWait);
      case SiteKind::kBarrierRelease:
        if (!barriers_.release(block_, event)) return;
        end_interval();
        return block_.order.add_barrier(block_.now);
      default:
        return;
    }
  }

  void note_launches(const trace::BlockLog& log, const trace::WarpEvent& event) {
    for (const int lane : trace::Lanes{event.mask}) {
      block_.launches.emplace_back(
          log.planes[event.planes][lane],
          Point{static_cast<std::uint32_t>(event.warp * trace::kWarpSize + lane), block_.now});
    }
  }

  bool waits_at(trace::SiteId barrier) const {
    return trace_.sites[barrier].barrier != trace::BarrierForm::kCounted ||
           (barrier + 1 < trace_.sites.size() &&
            trace_.sites[barrier + 1].kind == SiteKind::kBarrierRelease);
  }

  void pass_mbarrier(const trace::BlockLog& log, const trace::Site& site,
                     const trace::WarpEvent& event) {
    accesses_.use_mbarrier(site, event);
    trace::LaneMask lanes = 0;
    const trace::PerLane<Phase> phases = phases_.follow(block_.order, log, site, event, lanes);
    while (lanes != 0) {
      const Phase phase = phases[trace::first_lane(lanes)];
      Party party{block_.now, 0, event.warp};
      for (const int lane : trace::Lanes{lanes}) {
        if (phases[lane] != phase) continue;
        party.lanes |= trace::lane_bit(lane);
        copies_.arrive(
            {static_cast<std::uint32_t>(event.warp * trace::kWarpSize + lane), block_.now}, site,
            phase);
      }
      lanes &= ~party.lanes;
      if (site.kind == SiteKind::kPhaseWait) {
        block_.order.add_wait(party, phase);
      } else {
        block_.order.add_arrival(party, phase);
      }
    }
  }

  /// A `return` has no event of its own line, so an exit is placed at what came before it.
  /// Lanes get their own record only when they part from those that the warp ran last.
  void note_place(const trace::Site& site, const trace::WarpEvent& event) {
    LastSeen& latest = latest_[event.warp];
    Exit* const exits = &block_.exits[event.warp * trace::kWarpSize];
    if (site.kind != SiteKind::kExit) {
      const trace::LaneMask parted = latest.together & ~event.mask & block_.live[event.warp];
      for (const int lane : trace::Lanes{parted}) exits[lane].before = latest;
      latest = {event.site, event.line, event.mask};
      return;
    }
    for (const int lane : trace::Lanes{event.mask}) {
      if (trace::has_lane(latest.together, lane)) exits[lane].before = latest;
      exits[lane].event = block_.now;
    }
    block_.live[event.warp] &= ~event.mask;
  }

  void end_interval() {
    masks_.settle(block_);
    accesses_.end_interval();
  }

  const trace::Trace& trace_;
  BlockState block_;
  BlockAccesses accesses_;
  BarrierCheck barriers_{trace_.places};
  WarpMaskCheck masks_;
  Phases phases_;
  CopyCheck copies_{trace_};
  NotFiniteStores not_finite_{trace_};
  PerWarp<LastSeen> latest_;
  bool started_ = false;
  std::uint64_t dropped_ = 0;
};

BlockChecker::BlockChecker(const trace::Trace& trace) : state_(std::make_unique<State>(trace)) {}
BlockChecker::BlockChecker(BlockChecker&&) noexcept = default;
BlockChecker::~BlockChecker() = default;

void BlockChecker::read(const trace::BlockLog& piece) { state_->read(piece); }
BlockSummary BlockChecker::finish() { return state_->finish(); }
void BlockChecker::reuse_buffers(BlockSummary used) { state_->reuse_buffers(std::move(used)); }

}  // namespace warpwatch::analysis
