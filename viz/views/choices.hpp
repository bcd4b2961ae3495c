// The most telling access, warp or thread, for a view to show where the user has picked none.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "analysis/models/lane_event.hpp"
#include "viz/views/view.hpp"

namespace warpwatch::viz {

struct AccessChoice {
  analysis::LaneEvent access;
  bool on_selected_line = false;
  /// Passes, sectors or turns beyond the least that it could take.
  int waste = 0;
};

/// On the selected line if it has one: the access that wastes most, and of equals the fullest read.
std::optional<AccessChoice> dearest_access(const Subject& subject,
                                           const std::vector<const trace::BlockLog*>& blocks,
                                           trace::Space space);

struct WarpChoice {
  const trace::BlockLog* block = nullptr;
  trace::WarpIndex warp = 0;
};

/// The warp whose splits leave the most lanes idle, with the selected line counting above all.
WarpChoice most_divergent_warp(const Subject& subject,
                               const std::vector<const trace::BlockLog*>& blocks);

/// The third thread to access memory in the first warp that does. The first often has duties of its
/// own, and the third has a neighbour on each side.
std::optional<int> typical_thread(const Subject& subject, const trace::BlockLog& block);

/// The block of the worst finding if it has such an event, or else the first of a launch that has;
/// null if none has.
const trace::BlockLog* first_block_with(
    const Subject& subject, const std::vector<const trace::BlockLog*>& blocks,
    const std::function<bool(const trace::BlockLog&, const trace::WarpEvent&)>& is_wanted);

}  // namespace warpwatch::viz
