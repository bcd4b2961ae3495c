// Covers a scene's shapes with the quads that shaders/scene.frag fills, in pixels.
#pragma once

#include "viz/render/batches.hpp"

namespace warpwatch::viz {

class Quads {
 public:
  Quads(Batches& batches, float scale) : batches_(batches), scale_(scale) {}

  float scale() const { return scale_; }
  /// In design units. Applies to what is added afterwards.
  void clip_to(Rect clip);

  void add(const Box& box);
  void add(const Polygon& polygon);
  void add(const Path& path);
  /// Both in pixels.
  void add_glyph(Rect place, Point in_atlas, Color color);

 private:
  Point scaled(Point p) const { return {p.x * scale_, p.y * scale_}; }
  Rect snapped(Rect rect) const;
  void add_segment(Point from, Point to, const Path& path);
  void push(Rect bounds, Shading shading, const Ink& ink);

  Batches& batches_;
  float scale_;
  Rect clip_;
};

}  // namespace warpwatch::viz
