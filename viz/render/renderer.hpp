// Paints a scene with OpenGL 3.3. Needs a current context throughout.
//
// It keeps the last picture and draws only the tiles that differ, which gives the same pixels as
// drawing them all.
#pragma once

#include <optional>

#include "viz/render/damage.hpp"
#include "viz/render/glyph_atlas.hpp"
#include "viz/render/offscreen.hpp"
#include "viz/render/quad_painter.hpp"
#include "viz/render/quads.hpp"

namespace warpwatch::viz {

/// Both ways to draw throw Error for a size that the driver cannot hold.
class Renderer {
 public:
  explicit Renderer(const Fonts& fonts) : fonts_(fonts), atlas_(fonts) {}

  /// Fills the bound framebuffer, which is this many pixels.
  void draw(const Scene& scene, int width, int height);
  Image capture(const Scene& scene, int width, int height);

 private:
  void update(const Scene& scene, int width, int height);
  void add_text(const Text& text, Quads& quads);
  void paint(std::span<const Quad> quads);

  const Fonts& fonts_;
  GlyphAtlas atlas_;
  QuadPainter painter_;
  /// Holds the last picture.
  std::optional<Offscreen> sheet_;
  Damage damage_;
};

}  // namespace warpwatch::viz
