// Pixels that OpenGL can draw in. Each method leaves the bound framebuffer as it found it.
//
// They lie in memory as a window's do, with the top row first, so that a software renderer copies
// them there with no shader.
#pragma once

#include <functional>

#include "viz/render/image.hpp"
#include "viz/scene/geometry.hpp"

namespace warpwatch::viz {

class Offscreen {
 public:
  /// Throws Error for a size that the driver cannot hold.
  Offscreen(int width, int height);
  Offscreen(const Offscreen&) = delete;
  Offscreen& operator=(const Offscreen&) = delete;
  ~Offscreen();

  Rect pixels() const { return Rect::between(0, 0, width_, height_); }

  /// It is the bound framebuffer during the call.
  void draw_in(const std::function<void()>& draw) const;
  /// To the bound framebuffer.
  void copy_out() const;
  Image read() const;

 private:
  void release();

  int width_, height_;
  unsigned texture_ = 0, framebuffer_ = 0;
};

}  // namespace warpwatch::viz
