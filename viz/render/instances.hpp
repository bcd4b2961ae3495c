// Turns a scene's shapes into the instances that shaders/scene.frag draws, in pixels.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "viz/scene/scene.hpp"

namespace warpwatch::viz {

enum class InstanceKind : std::int32_t {
  kBox,      ///< Centre and half size; radius, outline width and hatch pitch.
  kPolygon,  ///< Six corners, clockwise, the last repeated as needed.
  kSegment,  ///< Its two ends; half its width.
  kGlyph,    ///< What to add to a pixel's place to get its place in the atlas.
};

struct Instance {
  std::array<float, 4> bounds;
  /// The shader's a, b and c.
  std::array<float, 12> shape;
  Color fill, stroke;
  InstanceKind kind;
};

class Instances {
 public:
  explicit Instances(float scale) : scale_(scale) {}

  float scale() const { return scale_; }
  /// In design units. Applies to what is added afterwards.
  void clip_to(Rect clip);

  void add(const Box& box);
  void add(const Polygon& polygon);
  void add(const Path& path);
  /// Both in pixels.
  void add_glyph(Rect place, Point in_atlas, Color color);

  std::vector<Instance> list;

 private:
  Point scaled(Point p) const { return {p.x * scale_, p.y * scale_}; }
  Rect snapped(Rect rect) const;
  void add_segment(Point from, Point to, const Path& path);
  void push(Rect bounds, Instance instance);

  float scale_;
  Rect clip_;
};

}  // namespace warpwatch::viz
