#include "analysis/checks/barriers/warp_masks.hpp"

#include <algorithm>

namespace warpwatch::analysis {
namespace {

using trace::Action;
using trace::Cause;
using trace::Finding;
using trace::LaneMask;
using trace::Lanes;
using trace::SiteKind;
using trace::WarpPlane;

/// The second witness holds the lanes that the sentence is about.
Finding bad_mask(Cause cause, trace::Witness caller, LaneMask members, LaneMask culprits) {
  trace::Witness others = caller;
  others.action = Action::kRun;
  others.lanes = culprits;
  return {.kind = trace::FindingKind::kBadWarpMask,
          .cause = cause,
          .witnesses = {std::move(caller), std::move(others)},
          .detail = members};
}

void close(BlockState& block, SiteKind kind, std::vector<Party>& parties) {
  if (kind == SiteKind::kWarpSync && !parties.empty()) block.order.add_meeting(parties);
  parties.clear();
}

LaneMask unchanged(const trace::Plane& a, const trace::Plane& b) {
  LaneMask lanes = 0;
  for (const int lane : Lanes{trace::kAllLanes}) lanes |= LaneMask{a[lane] == b[lane]} << lane;
  return lanes;
}

/// The lanes that exited after running this site without the callers, who now run it too.
LaneMask ran_ahead(const BlockState& block, const trace::WarpEvent& event, LaneMask exited,
                   LaneMask callers) {
  LaneMask lanes = 0;
  for (const int lane : Lanes{exited}) {
    const LastSeen& last = block.exits[event.warp * trace::kWarpSize + lane].before;
    if (last.site == event.site && (last.together & callers) == 0) lanes |= trace::lane_bit(lane);
  }
  return lanes;
}

}  // namespace

void WarpMaskCheck::call(BlockState& block, const trace::BlockLog& log, const trace::Site& site,
                         const trace::WarpEvent& event) {
  if (watches(event.warp)) check_absent(block, site, event);
  if (site.kind == SiteKind::kShuffle) follow_shuffle(block, log, event);
  const trace::Plane& masks = log.plane(event, WarpPlane::kMemberMask);
  for (LaneMask rest = event.mask; rest != 0;) {
    const LaneMask members = masks[trace::first_lane(rest)];
    LaneMask callers = 0;
    for (const int lane : Lanes{rest}) callers |= LaneMask{masks[lane] == members} << lane;
    rest &= ~callers;
    if (const LaneMask unnamed = callers & ~members) {
      block.ledger.add(bad_mask(Cause::kCallerNotNamed,
                                block.witness(event, unnamed, Action::kCallWarpFunction), members,
                                unnamed));
    }
    if ((callers & members) != 0) join(block, site, event, members, callers & members);
  }
  update_watch(event.warp);
}

void WarpMaskCheck::join(BlockState& block, const trace::Site& site, const trace::WarpEvent& event,
                         LaneMask members, LaneMask callers) {
  const Party party{block.now, callers, event.warp};
  const LaneMask expected = members & trace::lanes_in(block.shape, event.warp);
  if (callers == expected) {
    if (site.kind == SiteKind::kWarpSync) block.order.add_meeting({&party, 1});
    return;
  }
  std::vector<OpenWarpCall>& calls = warps_[event.warp].calls;
  auto call = std::ranges::find_if(calls, [&](const OpenWarpCall& open) {
    return open.kind == site.kind && open.members == members;
  });
  if (call == calls.end()) call = calls.insert(call, {site.kind, members});
  if ((call->arrived & callers) != 0) {
    close(block, call->kind, call->parties);
    call->arrived = 0;
  }
  if (call->arrived == 0) call->first = block.witness(event, callers, Action::kCallWarpFunction);
  call->arrived |= callers;
  call->parties.push_back(party);
  if ((expected & block.live[event.warp] & ~call->arrived) == 0) {
    close(block, call->kind, call->parties);
  }
  if (call->arrived != expected) return;
  // The lanes that seemed absent have called from another branch.
  if (site.kind == SiteKind::kShuffle) warps_[event.warp].undefined.lanes = 0;
  calls.erase(call);
}

void WarpMaskCheck::check_absent(BlockState& block, const trace::Site& site,
                                 const trace::WarpEvent& event) {
  const LaneMask live = block.live[event.warp];
  std::erase_if(warps_[event.warp].calls, [&](OpenWarpCall& call) {
    const LaneMask absent = call.members & trace::lanes_in(block.shape, event.warp) & ~call.arrived;
    if ((absent & live) == 0) close(block, call.kind, call.parties);
    if (site.kind == SiteKind::kExit) return false;
    const bool with_callers = (event.mask & call.arrived) != 0;
    LaneMask skipped = with_callers ? ran_ahead(block, event, absent & ~live, call.arrived) : 0;
    if (with_callers || site.kind == SiteKind::kBarrierArrive) skipped |= event.mask & absent;
    if (skipped == 0) return false;
    block.ledger.add(bad_mask(Cause::kNamedLaneAbsent, call.first, call.members, skipped));
    close(block, call.kind, call.parties);
    warps_[event.warp].undefined.lanes = 0;
    return true;
  });
}

void WarpMaskCheck::follow_shuffle(BlockState& block, const trace::BlockLog& log,
                                   const trace::WarpEvent& event) {
  UndefinedValues& undefined = warps_[event.warp].undefined;
  const trace::Plane& inputs = log.plane(event, WarpPlane::kInput);
  if (undefined.lanes != 0) {
    undefined.lanes &= ~(undefined.doubtful & event.mask & unchanged(inputs, undefined.inputs));
  }
  const LaneMask held = undefined.lanes;
  undefined.doubtful &= ~event.mask;
  for (const int lane : Lanes{event.mask}) {
    const LaneMask members = log.plane(event, WarpPlane::kMemberMask)[lane];
    const LaneMask source =
        trace::lane_bit(static_cast<int>(log.plane(event, WarpPlane::kSourceLane)[lane] % 32));
    const LaneMask reader = trace::lane_bit(lane);
    const bool is_absent = (source & members & event.mask) == 0;
    if ((reader & members & ~held) == 0 || (!is_absent && (source & held) == 0)) continue;
    if (is_absent && undefined.lanes == 0) {
      undefined.finding =
          bad_mask(Cause::kSourceLaneAbsent,
                   block.witness(event, reader, Action::kCallWarpFunction), members, source);
    }
    undefined.lanes |= reader;
    // A program that leaves a lane out of the mask knows that it is missing, and may guard the use.
    if (!is_absent || (source & members) == 0) undefined.doubtful |= reader;
  }
  if (undefined.lanes != 0) undefined.inputs = inputs;
  block.verdict_depends_on_values |= (undefined.lanes & undefined.doubtful) != 0;
}

void WarpMaskCheck::pass(BlockState& block, const trace::BlockLog& log, const trace::Site& site,
                         const trace::WarpEvent& event) {
  check_absent(block, site, event);
  UndefinedValues& undefined = warps_[event.warp].undefined;
  if (site.kind == SiteKind::kStore || site.kind == SiteKind::kAtomic) {
    const LaneMask unused =
        undefined.doubtful & unchanged(log.planes[event.planes], undefined.inputs);
    if ((undefined.lanes & event.mask & ~unused) != 0) block.ledger.add(undefined.finding);
    undefined.lanes = 0;
  }
  update_watch(event.warp);
}

void WarpMaskCheck::update_watch(trace::WarpIndex warp) {
  const bool needed = !warps_[warp].calls.empty() || warps_[warp].undefined.lanes != 0;
  watched_ = (watched_ & ~trace::lane_bit(warp)) | LaneMask{needed} << warp;
}

void WarpMaskCheck::settle(BlockState& block) {
  for (const int warp : Lanes{watched_}) {
    for (OpenWarpCall& call : warps_[warp].calls) close(block, call.kind, call.parties);
  }
}

void WarpMaskCheck::reset() {
  for (const int warp : Lanes{watched_}) warps_[warp] = {};
  watched_ = 0;
}

}  // namespace warpwatch::analysis
