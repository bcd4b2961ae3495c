// Does the mask of a warp function match its callers?
//
// A caller must be in its own mask, and every lane of the mask must call too unless it exits.
// A lane that skips the call and rejoins the callers later is at fault; one that returns is not.
// Reading from a lane that is not there is harmless until the value is used, so such values are
// followed through further shuffles to the next store.
#pragma once

#include <vector>

#include "analysis/checks/block_state.hpp"

namespace warpwatch::analysis {

class WarpMaskCheck {
 public:
  /// Also adds each `__syncwarp` to the block's order.
  void call(BlockState& block, const trace::BlockLog& log, const trace::Site& site,
            const trace::WarpEvent& event);

  /// Any other event but a step, needed only while the warp is watched.
  void pass(BlockState& block, const trace::BlockLog& log, const trace::Site& site,
            const trace::WarpEvent& event);
  bool watches(trace::WarpIndex warp) const { return trace::has_lane(watched_, warp); }

  /// Lets the calls go that still wait, so that the block's order is up to date.
  void settle(BlockState& block);
  void reset();

 private:
  struct OpenWarpCall {
    trace::SiteKind kind;
    trace::LaneMask members = 0, arrived = 0;
    trace::Witness first;
    std::vector<Party> parties;
  };
  struct UndefinedValues {
    /// The lanes that hold a value from nowhere, and those for which it may prove unused.
    trace::LaneMask lanes = 0, doubtful = 0;
    trace::Plane inputs{};
    trace::Finding finding;
  };
  struct Warp {
    std::vector<OpenWarpCall> calls;
    UndefinedValues undefined;
  };

  void join(BlockState& block, const trace::Site& site, const trace::WarpEvent& event,
            trace::LaneMask members, trace::LaneMask callers);
  void check_absent(BlockState& block, const trace::Site& site, const trace::WarpEvent& event);
  void follow_shuffle(BlockState& block, const trace::BlockLog& log, const trace::WarpEvent& event);
  void update_watch(trace::WarpIndex warp);

  PerWarp<Warp> warps_;
  std::uint32_t watched_ = 0;
};

}  // namespace warpwatch::analysis
