// The typefaces, through FreeType. Widths are unhinted, so a layout is the same at every scale.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "viz/render/svg.hpp"
#include "viz/scene/text_measure.hpp"

namespace warpwatch::viz {

struct GlyphImage {
  /// From the pen on the baseline to the image's top left corner, in pixels.
  int left = 0, top = 0;
  int width = 0, height = 0;
  std::vector<std::uint8_t> coverage;
};

/// Characters that a face lacks come from Noto Sans CJK. For use on one thread.
class Fonts final : public TextMeasure {
 public:
  /// Throws Error if a font is missing from the install.
  Fonts();
  ~Fonts() override;

  float advance(char32_t character, Face face) const override;

  /// `shift` moves the glyph to the right by a fraction of a pixel.
  GlyphImage rasterise(char32_t character, Face face, float pixel_size, float shift) const;

  GlyphOutline outline(char32_t character, Face face) const;

 private:
  struct Library;
  std::unique_ptr<Library> library_;
};

}  // namespace warpwatch::viz
