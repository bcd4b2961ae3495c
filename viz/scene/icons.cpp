#include "viz/scene/icons.hpp"

#include <cmath>
#include <initializer_list>

namespace warpwatch::viz {
namespace {

/// Places points of the unit square in a rectangle.
std::vector<Point> fit(Rect rect, std::initializer_list<Point> points) {
  std::vector<Point> placed;
  for (const Point p : points) placed.push_back({rect.x + p.x * rect.w, rect.y + p.y * rect.h});
  return placed;
}

float head_length(Pen pen) { return 7 + 2.5F * pen.width; }

/// The point `distance` back from `to`, towards `from`.
Point short_of(Point from, Point to, float distance) {
  const float length = std::max(std::hypot(to.x - from.x, to.y - from.y), 1e-3F);
  return {to.x + (from.x - to.x) * distance / length, to.y + (from.y - to.y) * distance / length};
}

}  // namespace

void draw_icon(const Canvas& canvas, Icon icon, Rect rect, Paint paint) {
  const Pen pen{paint, std::max(2.F, std::min(rect.w, rect.h) / 6)};
  const auto bar = [&](float left, float width) {
    canvas.box({rect.x + left * rect.w, rect.y, width * rect.w, rect.h}, paint, 1);
  };
  switch (icon) {
    case Icon::kPlay:
      return canvas.polygon(fit(rect, {{0.15F, 0}, {1, 0.5F}, {0.15F, 1}}), paint);
    case Icon::kPause:
      bar(0.12F, 0.28F);
      return bar(0.6F, 0.28F);
    case Icon::kPrevious:
      bar(0, 0.17F);
      return canvas.polygon(fit(rect, {{1, 0}, {1, 1}, {0.2F, 0.5F}}), paint);
    case Icon::kNext:
      bar(0.83F, 0.17F);
      return canvas.polygon(fit(rect, {{0, 0}, {0.8F, 0.5F}, {0, 1}}), paint);
    case Icon::kTick:
      return canvas.path(fit(rect, {{0.05F, 0.55F}, {0.37F, 0.85F}, {0.95F, 0.17F}}), pen);
    case Icon::kCross:
      canvas.path(fit(rect, {{0.1F, 0.1F}, {0.9F, 0.9F}}), pen);
      return canvas.path(fit(rect, {{0.9F, 0.1F}, {0.1F, 0.9F}}), pen);
    case Icon::kWarning:
      canvas.polygon(fit(rect, {{0.5F, 0}, {1.05F, 0.95F}, {-0.05F, 0.95F}}), paint);
      canvas.path(fit(rect, {{0.5F, 0.36F}, {0.5F, 0.6F}}), {Role::kInk, rect.w / 9});
      return canvas.circle(fit(rect, {{0.5F, 0.79F}})[0], rect.w / 15, Role::kInk);
    case Icon::kChevron:
      return canvas.path(fit(rect, {{0, 0.28F}, {0.5F, 0.75F}, {1, 0.28F}}), pen);
    case Icon::kDiamond:
      return canvas.polygon(fit(rect, {{0.5F, 0}, {1, 0.5F}, {0.5F, 1}, {0, 0.5F}}), paint);
    case Icon::kHexagon:
      return canvas.polygon(
          fit(rect, {{0.5F, 0}, {1, 0.27F}, {1, 0.73F}, {0.5F, 1}, {0, 0.73F}, {0, 0.27F}}), paint);
    case Icon::kPointer: {
      const float shoulder = 1 - std::min(0.5F, 0.35F * rect.h / rect.w);
      return canvas.polygon(fit(rect, {{0, 0}, {shoulder, 0}, {1, 0.5F}, {shoulder, 1}, {0, 1}}),
                            paint);
    }
  }
}

void draw_icon(const Canvas& canvas, Icon icon, Point centre, float size, Paint paint) {
  draw_icon(canvas, icon, Rect::around(centre, size, size), paint);
}

void draw_arrow_head(const Canvas& canvas, Point from, Point to, Pen pen) {
  const Point base = short_of(from, to, head_length(pen));
  const Point side{(to.y - base.y) * 0.55F, (base.x - to.x) * 0.55F};
  canvas.polygon({to, {base.x + side.x, base.y + side.y}, {base.x - side.x, base.y - side.y}},
                 pen.paint);
}

void draw_arrow(const Canvas& canvas, Point from, Point to, Pen pen) {
  canvas.line(from, short_of(from, to, head_length(pen)), pen);
  draw_arrow_head(canvas, from, to, pen);
}

void draw_focus(const Canvas& canvas, Rect rect, float radius) {
  canvas.outline(rect, {Role::kNowText, 3}, radius);
}

void draw_playhead(const Canvas& canvas, float x, float top, float bottom) {
  canvas.line({x, top}, {x, bottom}, {Role::kNowText, 3});
}

}  // namespace warpwatch::viz
