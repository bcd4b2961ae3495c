// Chooses the access: on the selected line if it has one, and there the one that wastes most.
#include "viz/views/sectors/sectors.hpp"

#include <algorithm>
#include <tuple>

#include "analysis/sectors.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/sectors/request.hpp"

namespace warpwatch::viz {
namespace {

/// Accesses searched in each launch, and in all.
constexpr std::size_t kLaunchBudget = 10'000, kBudget = 300'000;

struct Candidate {
  analysis::LaneEvent access;
  /// On the selected line; the waste; a load; its lanes.
  std::tuple<bool, int, bool, int> score;
};

int waste_of(const analysis::WarpAccess& access, trace::Space space) {
  if (space == trace::Space::kConstant)
    return static_cast<int>(lanes_by_address(access).size()) - 1;
  const analysis::SectorCount count = analysis::count_sectors(access);
  return count.actual - count.best;
}

std::optional<Candidate> most_wasteful(const Subject& subject,
                                       const std::vector<const trace::BlockLog*>& blocks,
                                       trace::Space space) {
  std::optional<Candidate> best;
  std::size_t spent = 0, spent_before_launch = 0;
  trace::LaunchId launch = trace::kNone;
  for (const trace::BlockLog* block : blocks) {
    if (std::exchange(launch, block->launch) != block->launch) spent_before_launch = spent;
    if (spent > kBudget || spent - spent_before_launch > kLaunchBudget) continue;
    for (trace::EventIndex index = 0; index < block->events.size(); ++index) {
      const trace::WarpEvent& event = block->events[index];
      if (!subject.trace.site(event).is_access() ||
          subject.selection.warp.value_or(event.warp) != event.warp) {
        continue;
      }
      ++spent;
      const auto access = analysis::warp_access(subject.trace, *block, event, space);
      if (access.mask == 0) continue;
      const Candidate next{{block, index, trace::first_lane(access.mask)},
                           {event.line == subject.selection.line, waste_of(access, space),
                            access.is_load, trace::lane_count(access.mask)}};
      // Of equals, the lowest warp of the first block, whichever ran first.
      if (!best || next.score > best->score ||
          (next.score == best->score && block == best->access.block &&
           event.warp < best->access.event().warp)) {
        best = next;
      }
    }
  }
  return best;
}

}  // namespace

std::vector<trace::LaneMask> lanes_by_address(const analysis::WarpAccess& access) {
  std::vector<trace::LaneMask> groups;
  for (const int lane : trace::Lanes{access.mask}) {
    auto group = std::ranges::find(groups, access.addresses[lane], [&](trace::LaneMask lanes) {
      return access.addresses[trace::first_lane(lanes)];
    });
    if (group == groups.end()) group = groups.emplace(group);
    *group |= trace::lane_bit(lane);
  }
  return groups;
}

std::unique_ptr<View> make_sectors_view(const Subject& subject) {
  const auto blocks = selected_blocks(subject);
  if (blocks.empty()) return no_events_view(subject);
  const auto global = most_wasteful(subject, blocks, trace::Space::kGlobal);
  const auto constant = most_wasteful(subject, blocks, trace::Space::kConstant);
  std::vector<Aspect> aspects;
  if (global) {
    aspects.push_back(
        {"sectors/global", [&] { return make_global_request_view(subject, global->access); }});
  }
  if (constant) {
    const auto rank = [](const Candidate& each) {
      return std::pair(std::get<0>(each.score), std::get<1>(each.score));
    };
    aspects.insert(global && rank(*global) > rank(*constant) ? aspects.end() : aspects.begin(),
                   {"sectors/constant",
                    [&] { return make_constant_request_view(subject, constant->access); }});
  }
  if (aspects.empty()) {
    return empty_view(rich(subject.words, "sectors.none"), subject.words("sectors.none_reason"));
  }
  return make_aspect(subject, aspects);
}

}  // namespace warpwatch::viz
