#include "viz/render/glyph_atlas.hpp"

#include <glad/glad.h>

#include <cmath>

namespace warpwatch::viz {
namespace {

constexpr int kSide = 2048;
constexpr float kSizesPerPixel = 16;

}  // namespace

GlyphAtlas::GlyphAtlas(const Fonts& fonts) : fonts_(fonts) {
  glGenTextures(1, &texture_);
  bind();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, kSide, kSide, 0, GL_RED, GL_UNSIGNED_BYTE, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

GlyphAtlas::~GlyphAtlas() { glDeleteTextures(1, &texture_); }

void GlyphAtlas::bind() const { glBindTexture(GL_TEXTURE_2D, texture_); }

const GlyphAtlas::Entry* GlyphAtlas::find(char32_t character, Face face, float pixel_size,
                                          int shift) {
  const auto size = static_cast<std::uint64_t>(std::lround(pixel_size * kSizesPerPixel));
  const std::uint64_t key =
      size << 40 | std::uint64_t{character} << 8 | static_cast<unsigned>(face) << 4 | shift;
  if (const auto known = entries_.find(key); known != entries_.end()) return &known->second;

  const GlyphImage image =
      fonts_.rasterise(character, face, size / kSizesPerPixel, static_cast<float>(shift) / kShifts);
  if (x_ + image.width > kSide) {
    y_ += row_height_;
    x_ = row_height_ = 0;
  }
  if (image.width > kSide || y_ + image.height > kSide) return nullptr;
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexSubImage2D(GL_TEXTURE_2D, 0, x_, y_, image.width, image.height, GL_RED, GL_UNSIGNED_BYTE,
                  image.coverage.data());
  Entry& entry = entries_[key];
  entry.place =
      Rect::between(image.left, image.top, image.left + image.width, image.top + image.height);
  entry.in_atlas = {static_cast<float>(x_), static_cast<float>(y_)};
  x_ += image.width;
  row_height_ = std::max(row_height_, image.height);
  return &entry;
}

void GlyphAtlas::clear() {
  entries_.clear();
  x_ = y_ = row_height_ = 0;
}

}  // namespace warpwatch::viz
