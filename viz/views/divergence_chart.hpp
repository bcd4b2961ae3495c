// Draws a warp's way as one row of lanes for each step, over a bar of its efficiency.
#pragma once

#include "viz/views/view.hpp"
#include "viz/views/warp_way.hpp"

namespace warpwatch::viz {

void draw_warp_way(const Canvas& canvas, Rect stage, const WarpWay& way, const Cursor& cursor);

}  // namespace warpwatch::viz
