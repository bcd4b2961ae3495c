#include "analysis/checks/barriers/phases.hpp"

#include <bit>

namespace warpwatch::analysis {

trace::PerLane<Phase> Phases::follow(BlockOrder& order, const trace::BlockLog& log,
                                     const trace::Site& site, const trace::WarpEvent& event,
                                     trace::LaneMask& lanes) {
  trace::PerLane<Phase> phases{};
  lanes = 0;
  for (const int lane : trace::Lanes{event.mask}) {
    const auto address = std::bit_cast<std::uint64_t>(log.address(event, lane));
    const std::uint32_t count = log.plane(event, trace::PhasePlane::kCount)[lane];
    if (site.kind == trace::SiteKind::kPhaseInit) {
      barriers_[address] = {order.add_split_barrier(), PhaseCounter(count)};
      continue;
    }
    const auto barrier = barriers_.find(address);
    if (barrier == barriers_.end()) continue;
    auto& [id, counts] = barrier->second;
    if (site.kind == trace::SiteKind::kPhaseArrive) {
      phases[lane] = {id, counts.phase};
      counts.arrive(site.arrival, count, log.plane(event, trace::PhasePlane::kBytes)[lane]);
    } else if (count != 0 && counts.phase > 0) {
      phases[lane] = {id, counts.phase - 1};
    } else {
      continue;
    }
    lanes |= trace::lane_bit(lane);
  }
  return phases;
}

}  // namespace warpwatch::analysis
