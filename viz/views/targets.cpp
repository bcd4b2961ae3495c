#include "viz/views/targets.hpp"

namespace warpwatch::viz {

Selection thread_selection(trace::LaunchId launch, trace::BlockIndex block, std::uint32_t thread) {
  return {launch, block, thread / trace::kWarpSize, thread % trace::kWarpSize};
}

Select cell_select(trace::LaunchId launch, std::optional<trace::BlockIndex> block,
                   trace::Cell cell) {
  return {{.launch = launch, .block = block, .cell = CellChoice{{cell, launch, block}}},
          "thread/origin"};
}

void offer_thread(const Canvas& canvas, Rect rect, const trace::BlockLog& block,
                  std::uint32_t thread) {
  canvas.hotspot(rect, Select{thread_selection(block.launch, block.block, thread), "thread"});
}

void offer_lanes(const Canvas& canvas, Rect row, const trace::BlockLog& block, int warp,
                 trace::LaneMask lanes) {
  for (const int lane : trace::Lanes{lanes}) {
    offer_thread(canvas, row.column(lane, trace::kWarpSize), block, warp * trace::kWarpSize + lane);
  }
}

void offer_warp(const Canvas& canvas, Rect rect, const trace::BlockLog& block, int warp) {
  canvas.hotspot(rect, Select{{block.launch, block.block, warp}, "divergence"});
}

void offer_cell(const Canvas& canvas, Rect rect, const trace::BlockLog& block, trace::Cell cell,
                std::optional<Lattice> lattice) {
  canvas.hotspot(rect, cell_select(block.launch, block.block, cell), lattice);
}

}  // namespace warpwatch::viz
