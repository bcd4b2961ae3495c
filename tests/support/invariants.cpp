#include "tests/support/invariants.hpp"

#include <algorithm>
#include <map>

namespace warpwatch::testing {
namespace {

using trace::SiteKind;

struct Round {
  std::uint64_t last_arrival = 0, first_release = UINT64_MAX;
};

void check_block(const trace::Trace& trace, const trace::BlockLog& block,
                 std::vector<std::string>& broken) {
  const std::string where =
      " in block " + std::to_string(block.block) + " of launch " + std::to_string(block.launch);
  const std::size_t threads = trace.launches[block.launch].block.count();
  std::vector<int> entries(threads), exits(threads), barriers_passed(threads);
  std::map<int, Round> rounds;
  for (const trace::WarpEvent& event : block.events) {
    const SiteKind kind = trace.site(event).kind;
    for (const int lane : trace::Lanes{event.mask}) {
      const std::size_t thread = event.warp * trace::kWarpSize + lane;
      if (kind == SiteKind::kEntry) ++entries[thread];
      if (kind == SiteKind::kExit) ++exits[thread];
      if (kind == SiteKind::kBarrierArrive) {
        rounds[barriers_passed[thread]].last_arrival = event.clock;
      }
      if (kind == SiteKind::kBarrierRelease) {
        Round& round = rounds[barriers_passed[thread]++];
        round.first_release = std::min(round.first_release, event.clock);
      }
    }
  }
  for (const auto& [number, round] : rounds) {
    if (round.first_release >= round.last_arrival) continue;
    broken.push_back("barrier " + std::to_string(number) + " releases early" + where);
  }
  // Its threads got only so far.
  if (trace.launches[block.launch].spans.empty() && !trace.outcome.succeeded()) return;
  const auto once = [](int count) { return count == 1; };
  if (!std::ranges::all_of(entries, once)) broken.push_back("a thread does not start once" + where);
  if (block.dropped == 0 && !std::ranges::all_of(exits, once)) {
    broken.push_back("a thread does not end once" + where);
  }
}

}  // namespace

std::vector<std::string> broken_invariants(const trace::Trace& trace) {
  std::vector<std::string> broken;
  if (const std::uint64_t strays = trace.left_out.stray_records; strays > 0) {
    broken.push_back(std::to_string(strays) + " records belong to no warp event");
  }
  for (const trace::BlockLog& block : trace.blocks) check_block(trace, block, broken);
  return broken;
}

}  // namespace warpwatch::testing
