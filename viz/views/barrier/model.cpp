#include "viz/views/barrier/model.hpp"

#include <algorithm>
#include <set>

namespace warpwatch::viz {

using trace::EventIndex;
using trace::kNone;
using trace::SiteKind;

BarrierModel::BarrierModel(const trace::Trace& of, const trace::BlockLog& log,
                           trace::RegionId region)
    : trace(of), block(log), rounds(analysis::find_barrier_rounds(of, log)) {
  if (auto histories = analysis::shared_histories(of, log); !histories.empty()) {
    const auto wanted = std::ranges::find(histories, region, &analysis::SharedHistory::region);
    array = std::move(wanted == histories.end() ? histories.front() : *wanted);
  }
  add_stops();
  // A round stays until halfway to the next one's first arrival.
  entrances_ = {0};
  for (std::size_t i = 1; i < rounds.size(); ++i) {
    const std::size_t next = rounds[i].first_arrival;
    const std::size_t over = std::min<std::size_t>(rounds[i - 1].opened, next);
    entrances_.push_back(std::max(entrances_.back(), std::min((over + next) / 2 + 2, next + 1)));
  }
}

void BarrierModel::add_stops() {
  const trace::Dim3 shape = trace.launches[block.launch].block;
  // For each event that completes a warp's arrival, its round.
  std::vector<const analysis::BarrierRound*> round_of(block.events.size());
  for (const analysis::BarrierRound& round : rounds) {
    for (const EventIndex arrival : round.arrivals) {
      if (arrival != kNone) round_of[arrival] = &round;
    }
  }
  std::vector<trace::LaneMask> live;
  for (trace::WarpIndex warp = 0; warp < trace::warps_in(shape); ++warp) {
    live.push_back(trace::lanes_in(shape, warp));
    stops.push_back({WarpStop{.mask = live.back()}});
  }

  steps = {0};
  for (EventIndex index = 0; index < block.events.size(); ++index) {
    const trace::WarpEvent& event = block.events[index];
    const WarpStop last = stops[event.warp].back();
    WarpStop next{index,      WarpPhase::kRunning, trace.site(event).kind,
                  event.line, event.mask,          last.waited};
    if (next.kind == SiteKind::kBarrierRelease && last.phase == WarpPhase::kWaiting) {
      next.from = std::clamp(round_of[last.from]->opened, last.from, index);
      next.waited += block.events[next.from].clock - block.events[last.from].clock;
    } else if (last.phase == WarpPhase::kWaiting) {
      stops[event.warp].back().phase = WarpPhase::kRunning;  // It only signalled: `bar.arrive`.
    }
    if (next.kind == SiteKind::kBarrierArrive && round_of[index]) {
      next.phase = WarpPhase::kWaiting;
      next.mask = live[event.warp];
    } else if (next.kind == SiteKind::kExit) {
      live[event.warp] &= ~event.mask;
      if (live[event.warp] == 0) next.phase = WarpPhase::kExited;
    }
    stops[event.warp].push_back(next);
    if (next.from == index) steps.push_back(index + 1);
  }
}

std::size_t BarrierModel::stop_index(int warp, std::size_t events) const {
  const auto& own = stops[warp];
  return std::ranges::lower_bound(own.begin() + 1, own.end(), events, {}, &WarpStop::from) -
         own.begin() - 1;
}

std::size_t BarrierModel::round_at(std::size_t events) const {
  return std::ranges::upper_bound(entrances_, events) - entrances_.begin() - 1;
}

float BarrierModel::progress(int warp, std::size_t round, std::size_t events) const {
  const auto stop_at_round = [&](std::size_t index, std::size_t otherwise) -> float {
    const EventIndex arrival = index < rounds.size() ? rounds[index].arrivals[warp] : kNone;
    return arrival == kNone ? otherwise : stop_index(warp, arrival + std::size_t{1});
  };
  const std::size_t last = stops[warp].size() - 1;
  const float now = stop_index(warp, events), start = stop_at_round(round - 1, 0);
  // One that never arrives stops short, and nobody stops at a barrier that is off.
  float gate = stop_at_round(round, 2 * last + 1);
  if (round < rounds.size() && rounds[round].switched_off) gate -= 0.5F;
  if (now <= gate) return std::clamp((now - start) / std::max(gate - start, 0.5F), 0.F, 1.F);
  return 1 + std::min((now - gate) / std::max(stop_at_round(round + 1, last) - gate, 0.5F), 1.F);
}

std::vector<int> BarrierModel::lines_of(const analysis::BarrierRound& round) const {
  std::set<int> lines;
  for (const int warp : round.arrived(kNone)) {
    lines.insert(block.events[round.arrivals[warp]].line.number());
  }
  return {lines.begin(), lines.end()};
}

std::uint64_t BarrierModel::waited(int warp, std::size_t events) const {
  const WarpStop& now = stop(warp, events);
  return now.waited + (now.phase == WarpPhase::kWaiting ? clock(events) - clock(now.from + 1) : 0);
}

std::size_t BarrierModel::early_reads(std::size_t events) const {
  if (!array) return 0;
  return std::ranges::lower_bound(array->early_reads, events, {}, &analysis::EarlyRead::read) -
         array->early_reads.begin();
}

bool BarrierModel::has_overwritten_read() const {
  return array && std::ranges::any_of(array->early_reads, &analysis::EarlyRead::is_overwritten);
}

}  // namespace warpwatch::viz
