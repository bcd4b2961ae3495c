// The typefaces, through FreeType. Widths are unhinted, so a layout is the same at every scale.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "viz/scene/scene.hpp"

namespace warpwatch::viz {

/// Removes and returns the first character of UTF-8 text. A stray byte gives U+FFFD.
char32_t take_character(std::string_view& text);

struct GlyphImage {
  /// From the pen on the baseline to the image's top left corner, in pixels.
  int left = 0, top = 0;
  int width = 0, height = 0;
  std::vector<std::uint8_t> coverage;
};

/// Characters that a face lacks come from Noto Sans CJK. For use on one thread.
class Fonts {
 public:
  /// Throws Error if a font is missing from the install.
  Fonts();
  ~Fonts();

  /// In ems.
  float advance(char32_t character, Face face) const;
  float width(std::string_view text, Face face, float size) const;

  /// `shift` moves the glyph to the right by a fraction of a pixel.
  GlyphImage rasterise(char32_t character, Face face, float pixel_size, float shift) const;

 private:
  struct Library;
  std::unique_ptr<Library> library_;
};

}  // namespace warpwatch::viz
