// What shaders/scene.frag fills: an upright rectangle of pixels, and how to colour it.
#pragma once

#include <array>
#include <cstdint>

#include "viz/scene/scene.hpp"

namespace warpwatch::viz {

/// The kinds of shader, with what each finds in `Ink::shape`.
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

struct Quad {
  /// Not empty, and within the picture.
  Rect pixels;
  Shading shading = Shading::kFlat;
  Ink ink;
};

}  // namespace warpwatch::viz
