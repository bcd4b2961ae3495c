#include "analysis/checks/barriers/barriers.hpp"

#include <algorithm>
#include <array>

namespace warpwatch::analysis {

void BarrierCheck::arrive(BlockState& block, const trace::Site& site, const trace::WarpEvent& event,
                          bool waits) {
  const Party party{block.now, event.mask, event.warp};
  waiting_.push_back({party, event.detail, {event.line, site.inlined_at}, site.barrier, waits});
  released_[event.warp] &= ~event.mask;
  // A barrier that the other side reaches later is not the one at fault.
  if (mismatch_.empty() || mismatch_[0].line == mismatch_[1].line) return;
  for (const int side : {0, 1}) {
    const trace::Witness& stray = mismatch_[side];
    trace::Witness& other = mismatch_[1 - side];
    if (stray.blamed && party.has({stray.thread}) && event.line == other.line) other.blamed = false;
  }
}

bool BarrierCheck::release(BlockState& block, const trace::WarpEvent& event) {
  if ((event.mask & ~released_[event.warp]) == 0) return false;
  const auto others = std::ranges::stable_partition(
      waiting_, [&](const Arrival& arrival) { return arrival.id == event.detail; });
  const std::span<const Arrival> arrivals(waiting_.begin(), others.begin());
  if (arrivals.empty()) return false;

  // A barrier with a count does not wait for the other threads, not even for them to exit.
  const bool is_counted =
      std::ranges::count(arrivals, trace::BarrierForm::kCounted, &Arrival::form) > 0;
  PerWarp<trace::LaneMask> absent = block.live;
  for (trace::WarpIndex warp = 0; is_counted && warp < trace::warps_in(block.shape); ++warp) {
    absent[warp] = trace::lanes_in(block.shape, warp);
  }
  for (const Arrival& arrival : arrivals) {
    if (arrival.waits) absent[arrival.party.warp] &= ~arrival.party.lanes;
    released_[arrival.party.warp] |= arrival.party.lanes;
  }
  const bool all_came = (event.detail == 0 && !is_counted) || absent == PerWarp<trace::LaneMask>{};
  if (mismatch_.empty() && std::ranges::all_of(arrivals, &Arrival::is_syncthreads)) {
    compare_lines(block, arrivals);
  }
  if (!all_came) add_to_order(block, arrivals);
  waiting_.erase(waiting_.begin(), others.begin());
  return all_came;
}

void BarrierCheck::add_to_order(BlockState& block, std::span<const Arrival> arrivals) {
  if (std::ranges::all_of(arrivals, &Arrival::waits)) {
    std::vector<Party> parties;
    for (const Arrival& arrival : arrivals) parties.push_back(arrival.party);
    return block.order.add_meeting(parties);
  }
  const Phase phase{block.order.add_split_barrier()};
  for (const Arrival& arrival : arrivals) {
    block.order.add_arrival(arrival.party, phase);
    if (arrival.waits) {
      block.order.add_wait({block.now, arrival.party.lanes, arrival.party.warp}, phase);
    }
  }
}

void BarrierCheck::compare_lines(const BlockState& block, std::span<const Arrival> arrivals) {
  const auto [first, last] = std::ranges::minmax_element(arrivals, {}, &Arrival::place);
  if (first->place == last->place) return;
  // One helper function, called from two places: the calls are what differs.
  trace::Place one = first->place, other = last->place;
  const auto caller = [&](trace::Place place) {
    return place.inlined_at == trace::kNone ? place : calls_[place.inlined_at];
  };
  while (one.line == other.line && (caller(one) != one || caller(other) != other)) {
    one = caller(one);
    other = caller(other);
  }
  std::array sides = {std::pair(one.line, *first), std::pair(other.line, *last)};
  if (other.line < one.line) std::swap(sides[0], sides[1]);
  for (const auto& [line, arrival] : sides) {
    const trace::WarpEvent event{.line = line, .warp = arrival.party.warp};
    mismatch_.push_back(witness_of(block.name, event, arrival.party.event, arrival.party.lanes,
                                   trace::Action::kWaitAtBarrier));
  }
}

void BarrierCheck::finish(BlockState& block) {
  // A block that hung never released them.
  std::erase_if(waiting_, [](const Arrival& arrival) { return !arrival.is_syncthreads(); });
  if (mismatch_.empty() && !waiting_.empty()) compare_lines(block, waiting_);
  if (!mismatch_.empty()) {
    if (!mismatch_[0].blamed) std::swap(mismatch_[0], mismatch_[1]);
    block.ledger.add(
        trace::Finding{.kind = trace::FindingKind::kBarrierDivergence, .witnesses = mismatch_});
  }
  *this = BarrierCheck(calls_);
}

}  // namespace warpwatch::analysis
