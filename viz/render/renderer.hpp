// Paints a scene with OpenGL 3.3. Needs a current context throughout.
#pragma once

#include "viz/render/glyph_atlas.hpp"
#include "viz/render/image.hpp"
#include "viz/render/quads.hpp"

namespace warpwatch::viz {

class Renderer {
 public:
  explicit Renderer(const Fonts& fonts);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  /// Fills the bound framebuffer, which is this many pixels.
  void draw(const Scene& scene, int width, int height);

  /// The same picture, off screen. Throws Error for a size that the driver cannot hold.
  Image capture(const Scene& scene, int width, int height);

 private:
  void add_text(const Text& text, Quads& quads);
  /// Draws the quads so far, and forgets them.
  void flush();

  const Fonts& fonts_;
  GlyphAtlas atlas_;
  Batches batches_;
  int width_ = 0, height_ = 0;
  std::array<unsigned, kShadings> programs_{};
  unsigned vertex_array_ = 0, vertex_buffer_ = 0, index_buffer_ = 0;
};

}  // namespace warpwatch::viz
