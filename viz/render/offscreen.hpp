#pragma once

#include "viz/render/image.hpp"

namespace warpwatch::viz {

/// Takes OpenGL's drawing for as long as it lives.
class Offscreen {
 public:
  /// Throws Error for a size that the driver cannot hold.
  Offscreen(int width, int height);
  Offscreen(const Offscreen&) = delete;
  Offscreen& operator=(const Offscreen&) = delete;
  ~Offscreen();

  Image read() const;

 private:
  void release();

  int width_, height_;
  unsigned pixels_ = 0, framebuffer_ = 0;
};

}  // namespace warpwatch::viz
