#include "viz/render/instances.hpp"

#include <cmath>

namespace warpwatch::viz {
namespace {

/// Room for the smoothed edge.
constexpr float kFringe = 1;

Rect bounds_of(const std::vector<Point>& points, float margin) {
  Point low = points.front(), high = low;
  for (const Point p : points) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y)};
  }
  return Rect::between(low.x - margin, low.y - margin, high.x + margin, high.y + margin);
}

bool is_clockwise(const std::vector<Point>& corners) {
  float area = 0;
  Point previous = corners.back();
  for (const Point p : corners) {
    area += (p.x - previous.x) * (p.y + previous.y);
    previous = p;
  }
  return area <= 0;
}

}  // namespace

Rect Instances::snapped(Rect rect) const {
  return Rect::between(std::round(rect.x * scale_), std::round(rect.y * scale_),
                       std::round(rect.right() * scale_), std::round(rect.bottom() * scale_));
}

void Instances::clip_to(Rect clip) { clip_ = snapped(clip); }

void Instances::push(Rect bounds, Instance instance) {
  bounds = bounds.intersection(clip_);
  if (bounds.empty()) return;
  instance.bounds = {bounds.x, bounds.y, bounds.right(), bounds.bottom()};
  list.push_back(instance);
}

void Instances::add(const Box& box) {
  // Whole pixels keep large edges crisp, but would make a row of small cells uneven.
  const Rect exact{box.rect.x * scale_, box.rect.y * scale_, box.rect.w * scale_,
                   box.rect.h * scale_};
  const Rect rect = std::max(exact.w, exact.h) > 64 && std::min(exact.w, exact.h) >= 1
                        ? snapped(box.rect)
                        : exact;
  const float radius = std::min({box.radius * scale_, rect.w / 2, rect.h / 2});
  push(rect.inset(-kFringe, -kFringe),
       {.shape = {rect.centre().x, rect.centre().y, rect.w / 2, rect.h / 2, radius,
                  box.stroke_width * scale_, box.hatched ? kHatchPitch * scale_ : 0},
        .fill = box.fill,
        .stroke = box.stroke,
        .kind = InstanceKind::kBox});
}

void Instances::add(const Polygon& polygon) {
  if (polygon.corners.size() < 3) return;
  std::vector<Point> corners = polygon.corners;
  for (Point& corner : corners) corner = scaled(corner);
  if (!is_clockwise(corners)) std::ranges::reverse(corners);
  Instance instance{.fill = polygon.fill, .kind = InstanceKind::kPolygon};
  for (std::size_t i = 0; i < kMostCorners; ++i) {
    const Point corner = corners[std::min(i, corners.size() - 1)];
    instance.shape[2 * i] = corner.x;
    instance.shape[2 * i + 1] = corner.y;
  }
  push(bounds_of(corners, kFringe), instance);
}

void Instances::add_segment(Point from, Point to, const Path& path) {
  from = scaled(from);
  to = scaled(to);
  const float half_width = path.width * scale_ / 2;
  push(bounds_of({from, to}, half_width + kFringe),
       {.shape = {from.x, from.y, to.x, to.y, half_width},
        .fill = path.color,
        .kind = InstanceKind::kSegment});
}

void Instances::add(const Path& path) {
  // Where the next dash starts, measured from the start of the present piece.
  float dash_start = 0;
  for (std::size_t i = 1; i < path.points.size(); ++i) {
    const Point from = path.points[i - 1], to = path.points[i];
    const float length = std::hypot(to.x - from.x, to.y - from.y);
    if (path.dash <= 0 || length == 0) {
      add_segment(from, to, path);
      continue;
    }
    const auto at = [&](float distance) {
      const float t = std::clamp(distance / length, 0.F, 1.F);
      return Point{std::lerp(from.x, to.x, t), std::lerp(from.y, to.y, t)};
    };
    while (dash_start < length) {
      add_segment(at(dash_start), at(dash_start + path.dash), path);
      if (dash_start + path.dash > length) break;
      dash_start += 2 * path.dash;
    }
    dash_start -= length;
  }
}

void Instances::add_glyph(Rect place, Point in_atlas, Color color) {
  push(place, {.shape = {in_atlas.x - place.x, in_atlas.y - place.y},
               .fill = color,
               .kind = InstanceKind::kGlyph});
}

}  // namespace warpwatch::viz
