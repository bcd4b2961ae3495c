#include "analysis/checks/races/block_order.hpp"

#include <algorithm>

namespace warpwatch::analysis {
namespace {

/// The end of a list whose events rise.
template <typename Entry>
std::span<const Entry> later_than(const std::vector<Entry>& list, trace::EventIndex event) {
  if (list.empty() || list.back().party.event <= event) return {};
  return {std::ranges::upper_bound(list, event, {},
                                   [](const Entry& entry) { return entry.party.event; }),
          list.end()};
}

}  // namespace

void BlockOrder::add_meeting(std::span<const Party> parties) {
  const Meeting meeting{static_cast<std::uint32_t>(parties_.size()),
                        static_cast<std::uint32_t>(parties.size()), parties.back().event};
  parties_.insert(parties_.end(), parties.begin(), parties.end());
  // One that waited for a lane to exit is complete only later than its events.
  const auto insert = [&](std::vector<Meeting>& list) {
    list.insert(std::ranges::upper_bound(list, meeting.last_event, {}, &Meeting::last_event),
                meeting);
  };
  insert(meetings_);
  meetings_by_warp_.resize(kMostWarps);
  insert(meetings_by_warp_[parties[0].warp]);
  for (const Party& party : parties) warps_meet_ |= party.warp != parties[0].warp;
}

void BlockOrder::add_fence(Party party, trace::Scope scope) {
  first_fence_ = std::min(first_fence_, party.event);
  fences_by_warp_.resize(kMostWarps);
  fences_by_warp_[party.warp].push_back({party, scope});
}

void BlockOrder::add_half(Half half) {
  halves_by_warp_.resize(kMostWarps);
  for (std::vector<Half>* list : {&halves_, &halves_by_warp_[half.party.warp]}) {
    list->insert(list->end() - later_than(*list, half.party.event).size(), half);
  }
}

void BlockOrder::add_cluster_event(Party party, bool waits) {
  Events& events = waits ? cluster_waits_ : cluster_arrivals_;
  events.resize(std::size_t{kMostWarps} * trace::kWarpSize);
  for (const int lane : trace::Lanes{party.lanes}) {
    std::vector<trace::EventIndex>& own = events[party.warp * trace::kWarpSize + lane];
    own.push_back(party.event);
    if (waits) most_cluster_waits_ = std::max<std::uint32_t>(most_cluster_waits_, own.size());
  }
}

std::uint32_t BlockOrder::count_before(const Events& events, Point point) {
  if (events.empty()) return 0;
  return std::ranges::lower_bound(events[point.thread], point.event) - events[point.thread].begin();
}

std::uint32_t BlockOrder::interval(trace::EventIndex event) const {
  if (barriers_.empty() || event >= barriers_.back()) return barriers_.size();
  return std::ranges::upper_bound(barriers_, event) - barriers_.begin();
}

bool BlockOrder::before(Point a, Point b) const {
  if (a.event >= b.event) return false;
  if (a.thread == b.thread || interval(a.event) < interval(b.event)) return true;
  if (most_cluster_waits_ > 0 && cluster_waits(b) > cluster_arrivals(a)) return true;
  if (!halves_.empty()) return hands_over_directly(a, b) || met_between(a, b);
  return (warps_meet_ || a.warp() == b.warp()) && met_between(a, b);
}

bool BlockOrder::waits_itself(Phase phase, trace::EventIndex since, Point b) const {
  for (const Half& half : later_than(halves_by_warp_[b.warp()], since)) {
    if (half.party.event >= b.event) break;
    if (half.waits && half.party.has(b) && half.phase.includes(phase)) return true;
  }
  return false;
}

/// The usual case, which spares the walk through all warps.
bool BlockOrder::hands_over_directly(Point a, Point b) const {
  for (const Half& half : later_than(halves_by_warp_[a.warp()], a.event)) {
    if (half.party.event >= b.event) break;
    if (!half.waits && half.party.has(a) && waits_itself(half.phase, half.party.event, b)) {
      return true;
    }
  }
  return false;
}

bool BlockOrder::ends_before(Phase phase, trace::EventIndex since, Point b) const {
  if (halves_.empty()) return false;
  if (waits_itself(phase, since, b)) return true;
  for (const auto& [party, waited_for, waits] : later_than(halves_, since)) {
    if (party.event >= b.event) break;
    const std::uint32_t waiter = party.warp * trace::kWarpSize + trace::first_lane(party.lanes);
    if (waits && waited_for.includes(phase) && before({waiter, party.event}, b)) return true;
  }
  return false;
}

std::span<const BlockOrder::Meeting> BlockOrder::meetings_of(trace::WarpIndex warp) const {
  return warps_meet_ || !halves_.empty() || meetings_.empty() ? meetings_ : meetings_by_warp_[warp];
}

/// Follows who has heard from `a`, meeting by meeting.
bool BlockOrder::met_between(Point a, Point b) const {
  const std::span<const Meeting> meetings = meetings_of(a.warp());
  auto meeting = std::ranges::upper_bound(meetings, a.event, {}, &Meeting::last_event);
  std::span<const Half> halves = later_than(halves_, a.event);
  if (meeting == meetings.end() && halves.empty()) return false;

  PerWarp<trace::LaneMask> heard{};
  std::vector<Phase> told;
  const auto knows = [&](const Party& party) {
    return (heard[party.warp] & party.lanes) != 0 || (party.has(a) && party.event > a.event);
  };
  // Gives whether `b` hears at a split barrier before this event.
  const auto pass_halves = [&](trace::EventIndex end) {
    for (; !halves.empty() && halves[0].party.event < std::min(end, b.event);
         halves = halves.subspan(1)) {
      const Half& half = halves[0];
      const bool is_told =
          std::ranges::any_of(told, [&](Phase each) { return half.phase.includes(each); });
      if (!half.waits && !is_told && knows(half.party)) told.push_back(half.phase);
      if (!half.waits || !is_told) continue;
      if (half.party.has(b)) return true;
      heard[half.party.warp] |= half.party.lanes;
    }
    return false;
  };
  for (; meeting != meetings.end(); ++meeting) {
    const auto parties = std::span(parties_).subspan(meeting->first_party, meeting->parties);
    if (parties[0].event > b.event) break;
    if (pass_halves(meeting->last_event)) return true;
    if (std::ranges::none_of(parties, knows)) continue;
    for (const Party& party : parties) {
      if (party.has(b)) return party.event < b.event;
      heard[party.warp] |= party.lanes;
    }
  }
  return pass_halves(b.event);
}

/// The writer's own next fence will do, and so will the latest fence of the thread that signals.
bool BlockOrder::fenced_before(Point a, Point b, trace::Scope scope) const {
  if (fences_by_warp_.empty()) return false;
  const auto event_of = [](const Fence& fence) { return fence.party.event; };
  const auto fence_of = [&](Point point) {
    return [=](const Fence& fence) { return fence.party.has(point) && fence.scope >= scope; };
  };
  const auto& writers = fences_by_warp_[a.warp()];
  const auto next = std::find_if(std::ranges::upper_bound(writers, a.event, {}, event_of),
                                 writers.end(), fence_of(a));
  if (next != writers.end() && before({a.thread, next->party.event}, b)) return true;

  const auto& signallers = fences_by_warp_[b.warp()];
  const auto latest = std::find_if(
      std::reverse_iterator(std::ranges::upper_bound(signallers, b.event, {}, event_of)),
      signallers.rend(), fence_of(b));
  return latest != signallers.rend() && before(a, {b.thread, latest->party.event});
}

}  // namespace warpwatch::analysis
