// Makes a part of a picture stand for a thread, a warp or a cell. Whichever view it is in, the
// frame then names it under the pointer and rings it while it is selected.
#pragma once

#include "analysis/models/lane_event.hpp"
#include "viz/scene/canvas.hpp"

namespace warpwatch::viz {

Selection thread_selection(trace::LaunchId launch, trace::BlockIndex block, std::uint32_t thread);

/// Asks where the cell's value came from.
Select cell_select(trace::LaunchId launch, std::optional<trace::BlockIndex> block,
                   trace::Cell cell);

void offer_thread(const Canvas& canvas, Rect rect, const trace::BlockLog& block,
                  std::uint32_t thread);

/// The row has 32 columns.
void offer_lanes(const Canvas& canvas, Rect row, const trace::BlockLog& block, int warp,
                 trace::LaneMask lanes);

void offer_warp(const Canvas& canvas, Rect rect, const trace::BlockLog& block, int warp);

void offer_cell(const Canvas& canvas, Rect rect, const trace::BlockLog& block, trace::Cell cell,
                std::optional<Lattice> lattice = {});

}  // namespace warpwatch::viz
