// Draws a column for each of a few threads of a warp, and a row for each thing that the chosen one
// did.
#pragma once

#include "viz/views/thread_history.hpp"

namespace warpwatch::viz {

void draw_thread_columns(const Canvas& canvas, Rect stage, const ThreadHistory& history,
                         const Cursor& cursor);

}  // namespace warpwatch::viz
