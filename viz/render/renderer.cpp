#include "viz/render/renderer.hpp"

#include <cmath>

namespace warpwatch::viz {

void Renderer::draw(const Scene& scene, int width, int height) {
  update(scene, width, height);
  sheet_->copy_out();
}

Image Renderer::capture(const Scene& scene, int width, int height) {
  update(scene, width, height);
  return sheet_->read();
}

void Renderer::update(const Scene& scene, int width, int height) {
  const Rect picture = Rect::between(0, 0, width, height);
  if (!sheet_ || sheet_->pixels() != picture) {
    sheet_.emplace(width, height);
    damage_.forget(picture);
  }
  atlas_.bind();
  Quads quads(scene, picture);
  for (const Primitive& primitive : scene.primitives) {
    quads.clip_to(primitive.clip);
    std::visit(
        [&]<typename Shape>(const Shape& shape) {
          if constexpr (std::is_same_v<Shape, Text>) {
            add_text(shape, quads);
          } else {
            quads.add(shape);
          }
        },
        primitive.shape);
  }
  paint(quads.take());
}

void Renderer::add_text(const Text& text, Quads& quads) {
  const float size = text.size() * quads.scale();
  const float baseline = std::round(text.baseline() * quads.scale());
  float pen = text.box.x * quads.scale();
  for (std::string_view rest = text.text; !rest.empty();) {
    const char32_t character = take_character(rest);
    const float pixel = std::floor(pen);
    const int shift = static_cast<int>((pen - pixel) * GlyphAtlas::kShifts);
    const GlyphAtlas::Entry* glyph = atlas_.find(character, text.face, size, shift);
    if (!glyph) {
      paint(quads.take());
      atlas_.clear();
      damage_.forget(sheet_->pixels());
      glyph = atlas_.find(character, text.face, size, shift);
    }
    if (glyph) {
      const Rect place = glyph->place;
      quads.add_glyph({pixel + place.x, baseline + place.y, place.w, place.h}, glyph->in_atlas,
                      text.color);
    }
    pen += fonts_.advance(character, text.face) * size;
  }
}

void Renderer::paint(std::span<const Quad> quads) {
  sheet_->draw_in([&] { painter_.paint(damage_.changed_parts(quads), sheet_->pixels()); });
}

}  // namespace warpwatch::viz
