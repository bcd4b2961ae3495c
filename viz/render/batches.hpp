// Sorts quads into few draw calls without changing the picture.
//
// Each kind of quad has its own shader, since a software renderer pays at every pixel for all that
// a shader might do. A quad joins the earliest batch of its kind that leaves it on top of whatever
// it may overlap.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "viz/scene/scene.hpp"

namespace warpwatch::viz {

/// The kinds of shaders/scene.frag, with what each finds in `Ink::shape`.
enum class Shading : std::uint8_t {
  kFlat,     ///< Nothing: it is one opaque colour.
  kBox,      ///< Centre and half size; radius, outline width and hatch pitch.
  kPolygon,  ///< Six corners, clockwise, the last repeated as needed.
  kSegment,  ///< Its two ends; half its width.
  kGlyph,    ///< What to add to a pixel's place to get its place in the atlas.
};
inline constexpr std::size_t kShadings = 5;

struct Ink {
  std::array<float, 12> shape{};
  Color fill, stroke;
};

struct Vertex {
  Point pixel;
  Ink ink;
};

class Batches {
 public:
  /// Empties it for a picture of this many pixels, and keeps its memory.
  void restart(int width, int height);

  void add(Rect pixels, Shading shading, const Ink& ink);

  const std::vector<Vertex>& vertices() const { return vertices_; }
  /// Each batch's triangles, in the order to draw them. Some are empty.
  const std::vector<std::vector<std::uint32_t>>& indices() const { return indices_; }
  static Shading shading_of(std::size_t batch) { return static_cast<Shading>(batch % kShadings); }

 private:
  std::uint32_t choose_batch(Rect pixels, Shading shading);

  std::vector<Vertex> vertices_;
  std::vector<std::vector<std::uint32_t>> indices_;
  Rect picture_;
  int columns_ = 0;
  /// For each tile of the picture, the last batch that draws in it.
  std::vector<std::uint32_t> topmost_;
};

}  // namespace warpwatch::viz
