#include "viz/views/lanes.hpp"

#include <cmath>

namespace warpwatch::viz {

int number_interval(float pitch) { return pitch >= 28 ? 1 : pitch >= 20 ? 2 : 4; }

void draw_lane_row(const Canvas& canvas, Rect row, trace::LaneMask active,
                   const std::function<Role(int lane)>& role) {
  const int interval = number_interval(row.w / trace::kWarpSize);
  for (int lane = 0; lane < trace::kWarpSize; ++lane) {
    const Rect cell = row.column(lane, trace::kWarpSize).inset(interval > 1 ? 0.75F : 1.25F, 0);
    if (trace::has_lane(active, lane)) {
      draw_tag(canvas, cell, role(lane));
    } else {
      canvas.circle(cell.centre(), 3.5F, Role::kMasked);
    }
  }
  // After all the boxes, since a number may be a little wider than its own.
  for (const int lane : trace::Lanes{active}) {
    if (lane % interval != 0) continue;
    canvas.text(row.column(lane, trace::kWarpSize).centre(), std::to_string(lane),
                kStrongNote.in(ink_on(role(lane))).centred());
  }
}

Point draw_wire(const Canvas& canvas, Point from, Point to, Pen pen, float share) {
  const int pieces = std::abs(to.x - from.x) < 1 ? 1 : 16;
  std::vector<Point> points;
  for (int i = 0; i <= pieces; ++i) {
    const float t = share * static_cast<float>(i) / static_cast<float>(pieces);
    const float across = t * t * (3 - 2 * t), down = t * (1.5F + t * (t - 1.5F));
    points.push_back({std::lerp(from.x, to.x, across), std::lerp(from.y, to.y, down)});
  }
  const Point end = points.back();
  if (share > 0) canvas.path(std::move(points), pen);
  return end;
}

}  // namespace warpwatch::viz
