#include "viz/render/quads.hpp"

#include <cmath>
#include <span>

namespace warpwatch::viz {
namespace {

/// Room for the smoothed edge.
constexpr float kFringe = 1;
/// The fewest pixels inside a box that are worth four more quads to spare them its shader.
constexpr float kLeastInterior = 1024;
/// A slanting line is covered by steps this long, since its bounds are nearly all empty.
constexpr float kStep = 32;

Rect bounds_of(std::span<const Point> points, float margin) {
  Point low = points.front(), high = low;
  for (const Point p : points) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y)};
  }
  return Rect::between(low.x - margin, low.y - margin, high.x + margin, high.y + margin);
}

/// The whole pixels that lie within a rectangle.
Rect pixels_within(Rect rect) {
  return Rect::between(std::ceil(rect.x), std::ceil(rect.y), std::floor(rect.right()),
                       std::floor(rect.bottom()));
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

Quads::Quads(const Scene& scene, Rect picture)
    : scale_(picture.w / scene.width), picture_(picture), clip_(picture) {
  const Color ground = scene.background;
  push(picture, Shading::kFlat, {.fill = {ground.r, ground.g, ground.b, 255}});
}

Rect Quads::snapped(Rect rect) const {
  return Rect::between(std::round(rect.x * scale_), std::round(rect.y * scale_),
                       std::round(rect.right() * scale_), std::round(rect.bottom() * scale_));
}

void Quads::clip_to(Rect clip) { clip_ = snapped(clip).intersection(picture_); }

void Quads::push(Rect bounds, Shading shading, const Ink& ink) {
  const Rect pixels = bounds.intersection(clip_);
  // Written so that a NaN is left out too.
  if (pixels.w > 0 && pixels.h > 0) quads_.push_back({pixels, shading, ink});
}

/// Its straight edges lie between pixels, so only its corners need smoothing.
void Quads::add_solid(Rect pixels, float corner, const Ink& ink) {
  for (Rect side : {pixels.cut_left(corner), pixels.cut_right(corner)}) {
    if (side.h < 3 * corner) {
      push(side, Shading::kBox, ink);
      continue;
    }
    push(side.cut_top(corner), Shading::kBox, ink);
    push(side.cut_bottom(corner), Shading::kBox, ink);
    push(side, Shading::kFlat, ink);
  }
  push(pixels, Shading::kFlat, ink);
}

void Quads::add(const Box& box) {
  // Whole pixels keep large edges crisp, but would make a row of small cells uneven.
  const Rect exact{box.rect.x * scale_, box.rect.y * scale_, box.rect.w * scale_,
                   box.rect.h * scale_};
  const bool snaps = std::max(exact.w, exact.h) > 64 && std::min(exact.w, exact.h) >= 1;
  const Rect rect = snaps ? snapped(box.rect) : exact;
  const float radius = std::min({box.radius * scale_, rect.w / 2, rect.h / 2});
  const float stroke = box.stroke_width * scale_;
  const Ink ink{.shape = {rect.centre().x, rect.centre().y, rect.w / 2, rect.h / 2, radius, stroke,
                          box.hatched ? kHatchPitch * scale_ : 0},
                .fill = box.fill,
                .stroke = box.stroke};
  const bool is_solid = box.fill.a == 255 && stroke == 0 && !box.hatched;
  if (snaps && is_solid) return add_solid(rect, std::ceil(radius), ink);

  Rect rim = rect.inset(-kFringe, -kFringe);
  const Rect interior =
      pixels_within(rect.inset(stroke + kFringe, std::max(stroke, radius) + kFringe));
  const bool is_plain = !box.hatched && (box.fill.a == 0 || box.fill.a == 255);
  if (!is_plain || interior.w * interior.h < kLeastInterior) return push(rim, Shading::kBox, ink);

  if (box.fill.a != 0) push(interior, Shading::kFlat, ink);
  push(rim.cut_top(interior.y - rim.y), Shading::kBox, ink);
  push(rim.cut_bottom(rim.bottom() - interior.bottom()), Shading::kBox, ink);
  push(rim.cut_left(interior.x - rim.x), Shading::kBox, ink);
  push(rim.cut_right(rim.right() - interior.right()), Shading::kBox, ink);
}

void Quads::add(const Polygon& polygon) {
  if (polygon.corners.size() < 3) return;
  std::vector<Point> corners = polygon.corners;
  for (Point& corner : corners) corner = scaled(corner);
  if (!is_clockwise(corners)) std::ranges::reverse(corners);
  Ink ink{.fill = polygon.fill};
  for (std::size_t i = 0; i < kMostCorners; ++i) {
    const Point corner = corners[std::min(i, corners.size() - 1)];
    ink.shape[2 * i] = corner.x;
    ink.shape[2 * i + 1] = corner.y;
  }
  push(bounds_of(corners, kFringe), Shading::kPolygon, ink);
}

void Quads::add_segment(Point from, Point to, const Path& path) {
  from = scaled(from);
  to = scaled(to);
  const float half_width = path.width * scale_ / 2;
  const float reach = half_width + kFringe;
  const Ink ink{.shape = {from.x, from.y, to.x, to.y, half_width}, .fill = path.color};
  const Rect bounds = bounds_of(std::array{from, to}, reach).intersection(clip_);
  if (std::min(bounds.w, bounds.h) < kStep + 2 * reach) return push(bounds, Shading::kSegment, ink);

  const auto on_line = [&](float y) {
    return Point{std::lerp(from.x, to.x, std::clamp((y - from.y) / (to.y - from.y), 0.F, 1.F)), y};
  };
  for (Rect rest = pixels_within(bounds.inset(-1, -1)); rest.h > 0;) {
    const Rect step = rest.cut_top(kStep);
    const std::array ends = {on_line(step.y - reach), on_line(step.bottom() + reach)};
    push(step.intersection(bounds_of(ends, reach)), Shading::kSegment, ink);
  }
}

void Quads::add(const Path& path) {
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

void Quads::add_glyph(Rect place, Point in_atlas, Color color) {
  push(place, Shading::kGlyph,
       {.shape = {in_atlas.x - place.x, in_atlas.y - place.y}, .fill = color});
}

}  // namespace warpwatch::viz
