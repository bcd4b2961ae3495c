// Follows a block's mbarriers, to tell in which phase each arrival and each wait falls.
//
// A log does not show when a copy lands, so each is taken to land as it starts. That gives the same
// phases, since a thread that arrives in the next one has waited for this one.
#pragma once

#include <cstdint>
#include <map>

#include "analysis/checks/barriers/phase_counter.hpp"
#include "analysis/checks/races/block_order.hpp"
#include "trace/block_log.hpp"

namespace warpwatch::analysis {

class Phases {
 public:
  /// Gives the phase in which each lane arrived, or the latest that its wait saw ended. The
  /// lanes that are left in `lanes` are those that did either, at an mbarrier that was set up.
  trace::PerLane<Phase> follow(BlockOrder& order, const trace::BlockLog& log,
                               const trace::Site& site, const trace::WarpEvent& event,
                               trace::LaneMask& lanes);
  void reset() { barriers_.clear(); }

 private:
  struct Barrier {
    std::uint32_t id = 0;
    PhaseCounter counts;
  };

  /// By the bits of their addresses.
  std::map<std::uint64_t, Barrier> barriers_;
};

}  // namespace warpwatch::analysis
