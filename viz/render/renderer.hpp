// Paints a scene with OpenGL 3.3, as instances of one quad. Needs a current context throughout.
#pragma once

#include "viz/render/glyph_atlas.hpp"
#include "viz/render/image.hpp"
#include "viz/render/instances.hpp"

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
  void add_text(const Text& text, Instances& instances);
  static void flush(Instances& instances);

  const Fonts& fonts_;
  GlyphAtlas atlas_;
  unsigned program_ = 0, vertex_array_ = 0, buffer_ = 0;
};

}  // namespace warpwatch::viz
