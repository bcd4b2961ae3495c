// Covers a scene's shapes with the quads that shaders/scene.frag fills, in pixels.
#pragma once

#include <utility>
#include <vector>

#include "viz/render/quad.hpp"

namespace warpwatch::viz {

class Quads {
 public:
  /// Starts with the scene's background.
  Quads(const Scene& scene, Rect picture);

  float scale() const { return scale_; }
  /// In design units. Applies to what is added afterwards.
  void clip_to(Rect clip);

  void add(const Box& box);
  void add(const Polygon& polygon);
  void add(const Path& path);
  /// Both in pixels.
  void add_glyph(Rect place, Point in_atlas, Color color);

  /// Those added since the last call.
  std::vector<Quad> take() { return std::exchange(quads_, {}); }

 private:
  Point scaled(Point p) const { return {p.x * scale_, p.y * scale_}; }
  Rect snapped(Rect rect) const;
  void add_solid(Rect pixels, float corner, const Ink& ink);
  void add_segment(Point from, Point to, const Path& path);
  void push(Rect bounds, Shading shading, const Ink& ink);

  std::vector<Quad> quads_;
  float scale_;
  Rect picture_, clip_;
};

}  // namespace warpwatch::viz
