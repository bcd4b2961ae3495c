// A whole picture as plain data: four kinds of primitive, painted in order, and what can be
// clicked.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "viz/scene/action.hpp"
#include "viz/scene/geometry.hpp"
#include "viz/scene/theme.hpp"

namespace warpwatch::viz {

/// A rounded rectangle, which is a circle or a pill once the radius reaches half a side.
struct Box {
  Rect rect;
  float radius = 0;
  Color fill, stroke;
  /// The outline lies inside the rectangle.
  float stroke_width = 0;
  /// Adds rising diagonal stripes in the outline's colour, kHatchPitch apart along x.
  bool hatched = false;

  bool operator==(const Box&) const = default;
};
inline constexpr float kHatchPitch = 12;

/// Convex, with at most kMostCorners corners.
struct Polygon {
  std::vector<Point> corners;
  Color fill;

  bool operator==(const Polygon&) const = default;
};
inline constexpr std::size_t kMostCorners = 6;

/// Straight pieces with round ends and joints.
struct Path {
  std::vector<Point> points;
  Color color;
  float width = 2;
  /// The length of each dash and of each gap; 0 for a solid line.
  float dash = 0;

  bool operator==(const Path&) const = default;
};

enum class Face : std::uint8_t { kRegular, kSemibold, kBold, kMono, kMonoBold };

/// One line of UTF-8. Its box is as wide as its advances and one em high.
struct Text {
  std::string text;
  Rect box;
  Face face = Face::kRegular;
  Color color;

  float size() const { return box.h; }
  /// Centres capitals and digits in the box.
  float baseline() const { return box.y + 0.85F * box.h; }
  bool operator==(const Text&) const = default;
};

struct Primitive {
  std::variant<Box, Polygon, Path, Text> shape;
  /// The panel that it belongs to, outside which nothing is painted.
  Rect clip;

  bool operator==(const Primitive&) const = default;
};

/// Rows of cells under one hotspot, whose action selects the first of them.
struct Lattice {
  int columns = 1, rows = 1;
  /// The bytes from one row to the next, and the offset at which the cells end.
  std::int64_t pitch = 0, end = 0;
  bool operator==(const Lattice&) const = default;
};

struct Hotspot {
  Rect rect;
  Action action;
  std::optional<Lattice> lattice;

  bool operator==(const Hotspot&) const = default;
};

struct Scene {
  /// In design units; a renderer scales it to its pixels.
  float width = 0, height = 0;
  Color background;
  std::vector<Primitive> primitives;
  /// Later ones lie on top.
  std::vector<Hotspot> hotspots;

  bool operator==(const Scene&) const = default;
};

}  // namespace warpwatch::viz
