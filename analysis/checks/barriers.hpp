// Do the live threads of a block meet at the same barrier?
#pragma once

#include <vector>

#include "analysis/checks/block_state.hpp"

namespace warpwatch::analysis {

class BarrierCheck {
 public:
  void arrive(BlockState& block, const trace::Site& site, const trace::WarpEvent& event);

  /// Whether this is the first release of a barrier that all live threads came to. A barrier of
  /// only some threads is added to the block's order here.
  bool release(BlockState& block, const trace::WarpEvent& event);

  void finish(BlockState& block);

 private:
  struct Arrival {
    Party party;
    std::uint32_t id = 0;
    trace::Line line = 0, inlined_at = 0;
  };

  void compare_lines(const BlockState& block, std::span<const Arrival> arrivals);

  std::vector<Arrival> waiting_;
  /// Lanes whose barrier has opened and whose own release is yet to come.
  PerWarp<trace::LaneMask> released_{};
  /// The first mismatch; all later ones follow from it.
  std::vector<trace::Witness> mismatch_;
};

}  // namespace warpwatch::analysis
