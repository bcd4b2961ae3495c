#include "viz/render/offscreen.hpp"

#include <glad/glad.h>

#include <algorithm>
#include <string>

#include "trace/error.hpp"

namespace warpwatch::viz {
namespace {

/// OpenGL counts rows from the bottom.
void flip_rows(Image& image) {
  const std::ptrdiff_t row = std::ptrdiff_t{3} * image.width;
  for (auto top = image.rgb.begin(), bottom = image.rgb.end() - row; top < bottom;
       top += row, bottom -= row) {
    std::swap_ranges(top, top + row, bottom);
  }
}

}  // namespace

Offscreen::Offscreen(int width, int height) : width_(width), height_(height) {
  glGenRenderbuffers(1, &pixels_);
  glBindRenderbuffer(GL_RENDERBUFFER, pixels_);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
  glGenFramebuffers(1, &framebuffer_);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels_);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return;
  release();
  GLint largest = 0;
  glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &largest);
  throw Error("the OpenGL driver cannot hold a picture of " + std::to_string(width) + "x" +
              std::to_string(height) + "; its longest side is " + std::to_string(largest));
}

Offscreen::~Offscreen() { release(); }

void Offscreen::release() {
  glDeleteFramebuffers(1, &framebuffer_);
  glDeleteRenderbuffers(1, &pixels_);
}

Image Offscreen::read() const {
  Image image{width_, height_, std::vector<std::uint8_t>(std::size_t{3} * width_ * height_)};
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width_, height_, GL_RGB, GL_UNSIGNED_BYTE, image.rgb.data());
  flip_rows(image);
  return image;
}

}  // namespace warpwatch::viz
