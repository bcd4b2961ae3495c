// An OpenGL 3.3 context that needs no display: plain EGL, which Mesa and NVIDIA's driver both have.
#pragma once

#include <string>

namespace warpwatch::viz {

class HeadlessContext {
 public:
  /// Makes it current. Throws Error, saying what to install, if no driver can give one.
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

 private:
  bool open(void* display);

  void* display_ = nullptr;
};

/// The current context's version and renderer.
std::string describe_opengl();

}  // namespace warpwatch::viz
