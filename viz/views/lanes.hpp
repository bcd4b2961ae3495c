// A warp as a row of 32 lanes, and the wires that leave it.
#pragma once

#include <functional>

#include "viz/views/parts.hpp"

namespace warpwatch::viz {

/// Lanes outside `active` are dots, and each other has the fill of its role: kRaised, kRunning,
/// kWaiting (round) or kWrong. In a narrow row only some bear their numbers.
void draw_lane_row(const Canvas& canvas, Rect row, trace::LaneMask active,
                   const std::function<Role(int lane)>& role);

/// Of 32 columns this far apart, every how many can bear a number.
int number_interval(float pitch);

/// Leaves and arrives vertically. `share` of it is drawn, from `from`. Returns where it ends.
Point draw_wire(const Canvas& canvas, Point from, Point to, Pen pen, float share = 1);

}  // namespace warpwatch::viz
