// Draws quads with the programs of shaders/. Needs a current OpenGL context throughout.
#pragma once

#include <array>
#include <span>

#include "viz/render/quad.hpp"

namespace warpwatch::viz {

class QuadPainter {
 public:
  /// Throws Error if the driver cannot build the shaders.
  QuadPainter();
  QuadPainter(const QuadPainter&) = delete;
  QuadPainter& operator=(const QuadPainter&) = delete;
  ~QuadPainter();

  /// Over what the bound framebuffer holds, with the glyphs of the bound texture.
  void paint(std::span<const Quad> quads, Rect picture) const;

 private:
  std::array<unsigned, kShadings> programs_{};
  unsigned vertex_array_ = 0, vertex_buffer_ = 0, index_buffer_ = 0;
};

}  // namespace warpwatch::viz
