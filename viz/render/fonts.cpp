#include "viz/render/fonts.hpp"

#include <freetype/freetype.h>
#include <freetype/ftadvanc.h>
#include <freetype/ftmm.h>
#include <freetype/ftoutln.h>

#include <array>
#include <cmath>
#include <string>
#include <unordered_map>

#include "base/error.hpp"
#include "base/files.hpp"

namespace warpwatch::viz {
namespace {

struct FaceFile {
  const char* name;
  /// For the variable CJK font, whose default is hairline-thin.
  int fallback_weight;
};
constexpr std::array<FaceFile, 5> kFaceFiles = {{{"IBMPlexSans-Text.ttf", 400},
                                                 {"IBMPlexSans-SemiBold.ttf", 600},
                                                 {"IBMPlexSans-Bold.ttf", 700},
                                                 {"SourceCodePro-Medium.ttf", 400},
                                                 {"SourceCodePro-Bold.ttf", 700}}};
constexpr const char* kFallbackFile = "NotoSansCJKsc-VF.ttf";

struct Glyph {
  FT_Face face = nullptr;
  FT_UInt index = 0;
  float advance = 0;
};

}  // namespace

struct Fonts::Library {
  Library() {
    if (FT_Init_FreeType(&freetype) != 0) throw Error("FreeType could not start");
  }
  ~Library() { FT_Done_FreeType(freetype); }

  FT_Face open(const char* name) const {
    FT_Face face = nullptr;
    const auto path = resource_path("fonts") / name;
    return FT_New_Face(freetype, path.c_str(), 0, &face) == 0 ? face : nullptr;
  }

  /// Opened on first need, since it is large. Null if it is not installed.
  FT_Face fallback(std::size_t slot) {
    if (fallbacks[slot]) return fallbacks[slot];
    fallbacks[slot] = open(kFallbackFile);
    if (fallbacks[slot]) {
      FT_Fixed weight = FT_Fixed{kFaceFiles[slot].fallback_weight} << 16;
      FT_Set_Var_Design_Coordinates(fallbacks[slot], 1, &weight);
    }
    return fallbacks[slot];
  }

  const Glyph& glyph(char32_t character, Face face) {
    const auto slot = static_cast<std::size_t>(face);
    auto [entry, is_new] = glyphs[slot].try_emplace(character);
    Glyph& found = entry->second;
    if (!is_new) return found;
    found = {faces[slot], FT_Get_Char_Index(faces[slot], character)};
    if (FT_Face other = found.index == 0 ? fallback(slot) : nullptr) {
      found = {other, FT_Get_Char_Index(other, character)};
    }
    FT_Fixed units = 0;
    FT_Get_Advance(found.face, found.index, FT_LOAD_NO_SCALE, &units);
    found.advance = static_cast<float>(units) / found.face->units_per_EM;
    return found;
  }

  FT_Library freetype = nullptr;
  std::array<FT_Face, kFaceFiles.size()> faces{}, fallbacks{};
  std::array<std::unordered_map<char32_t, Glyph>, kFaceFiles.size()> glyphs;
};

Fonts::Fonts() : library_(std::make_unique<Library>()) {
  for (std::size_t slot = 0; slot < kFaceFiles.size(); ++slot) {
    library_->faces[slot] = library_->open(kFaceFiles[slot].name);
    if (!library_->faces[slot]) {
      throw Error("cannot read the font " +
                  (resource_path("fonts") / kFaceFiles[slot].name).string());
    }
  }
}

Fonts::~Fonts() = default;

float Fonts::advance(char32_t character, Face face) const {
  return library_->glyph(character, face).advance;
}

GlyphImage Fonts::rasterise(char32_t character, Face face, float pixel_size, float shift) const {
  const Glyph& glyph = library_->glyph(character, face);
  FT_GlyphSlot slot = glyph.face->glyph;
  if (FT_Set_Char_Size(glyph.face, 0, std::lround(pixel_size * 64), 72, 72) != 0 ||
      FT_Load_Glyph(glyph.face, glyph.index, FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP) != 0) {
    return {};
  }
  FT_Outline_Translate(&slot->outline, std::lround(shift * 64), 0);
  if (FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL) != 0) return {};
  GlyphImage image{slot->bitmap_left, -slot->bitmap_top, static_cast<int>(slot->bitmap.width),
                   static_cast<int>(slot->bitmap.rows)};
  for (int row = 0; row < image.height; ++row) {
    const std::uint8_t* start = slot->bitmap.buffer + row * slot->bitmap.pitch;
    image.coverage.insert(image.coverage.end(), start, start + image.width);
  }
  return image;
}

GlyphOutline Fonts::outline(char32_t character, Face face) const {
  struct Tracer {
    std::string path;
    double scale = 1;
  };
  const Glyph& glyph = library_->glyph(character, face);
  if (FT_Load_Glyph(glyph.face, glyph.index, FT_LOAD_NO_SCALE) != 0) return {};
  static constexpr auto kDraw = [](void* to, char command, auto... points) {
    Tracer& pen = *static_cast<Tracer*>(to);
    pen.path += command;
    for (const FT_Vector* point : {points...}) {
      pen.path += std::to_string(std::lround(point->x * pen.scale)) + " " +
                  std::to_string(std::lround(-point->y * pen.scale)) + " ";
    }
    return 0;
  };
  using At = const FT_Vector*;
  const FT_Outline_Funcs strokes = {
      [](At end, void* pen) { return kDraw(pen, 'M', end); },
      [](At end, void* pen) { return kDraw(pen, 'L', end); },
      [](At a, At end, void* pen) { return kDraw(pen, 'Q', a, end); },
      [](At a, At b, At end, void* pen) { return kDraw(pen, 'C', a, b, end); }};
  Tracer pen{.scale = 1000. / glyph.face->units_per_EM};
  FT_Outline_Decompose(&glyph.face->glyph->outline, &strokes, &pen);
  return {pen.path, glyph.advance};
}

}  // namespace warpwatch::viz
