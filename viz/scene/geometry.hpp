// Lengths are design units: pixels of a 1920x1080 picture. y grows downwards.
#pragma once

#include <algorithm>

namespace warpwatch::viz {

struct Point {
  float x = 0, y = 0;

  bool operator==(const Point&) const = default;
};

struct Rect {
  float x = 0, y = 0, w = 0, h = 0;

  static constexpr Rect around(Point centre, float width, float height) {
    return {centre.x - width / 2, centre.y - height / 2, width, height};
  }
  static constexpr Rect between(float left, float top, float right, float bottom) {
    return {left, top, std::max(0.F, right - left), std::max(0.F, bottom - top)};
  }

  constexpr float right() const { return x + w; }
  constexpr float bottom() const { return y + h; }
  constexpr Point centre() const { return {x + w / 2, y + h / 2}; }
  constexpr Point left_middle() const { return {x, y + h / 2}; }
  constexpr Point right_middle() const { return {x + w, y + h / 2}; }
  constexpr bool empty() const { return w <= 0 || h <= 0; }
  constexpr bool contains(Point p) const {
    return x <= p.x && p.x < right() && y <= p.y && p.y < bottom();
  }

  constexpr Rect inset(float dx, float dy) const {
    return between(x + dx, y + dy, right() - dx, bottom() - dy);
  }
  constexpr Rect intersection(Rect other) const {
    return between(std::max(x, other.x), std::max(y, other.y), std::min(right(), other.right()),
                   std::min(bottom(), other.bottom()));
  }

  /// One of `count` equal columns or rows.
  constexpr Rect column(int index, int count) const {
    return {x + w * index / count, y, w / count, h};
  }
  constexpr Rect row(int index, int count) const {
    return {x, y + h * index / count, w, h / count};
  }

  // A layout is made by cutting strips off a rectangle, which keeps the rest.
  constexpr Rect cut_top(float height) {
    const Rect strip{x, y, w, std::min(height, h)};
    y += strip.h;
    h -= strip.h;
    return strip;
  }
  constexpr Rect cut_bottom(float height) {
    height = std::min(height, h);
    h -= height;
    return {x, bottom(), w, height};
  }
  constexpr Rect cut_left(float width) {
    const Rect strip{x, y, std::min(width, w), h};
    x += strip.w;
    w -= strip.w;
    return strip;
  }
  constexpr Rect cut_right(float width) {
    width = std::min(width, w);
    w -= width;
    return {right(), y, width, h};
  }

  bool operator==(const Rect&) const = default;
};

}  // namespace warpwatch::viz
