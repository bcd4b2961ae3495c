// A GLFW window with an OpenGL 3.3 context and Dear ImGui, for as long as this lives.
#pragma once

struct GLFWwindow;

namespace warpwatch::app {

class Display {
 public:
  /// The size shrinks to fit the screen. Throws Error, saying what to do instead.
  Display(int width, int height);
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display();

  GLFWwindow* window() const { return window_; }

 private:
  GLFWwindow* window_ = nullptr;
};

}  // namespace warpwatch::app
