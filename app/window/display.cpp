#include "app/window/display.hpp"

#include <glad/glad.h>
// glad comes before whatever would include the system's OpenGL header.
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <string>

#include "trace/error.hpp"
#include "trace/files.hpp"

namespace warpwatch::app {
namespace {

constexpr const char* kUseExport = "'warpwatch export INPUT -o picture.png' draws without one";

GLFWwindow* create_window(int width, int height) {
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    int room_width = 0, room_height = 0;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room_width, &room_height);
    const double fit = std::min({1., 1. * room_width / width, 1. * room_height / height});
    if (fit > 0) {
      width = static_cast<int>(width * fit);
      height = static_cast<int>(height * fit);
    }
  }
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  for (const int api : {GLFW_NATIVE_CONTEXT_API, GLFW_EGL_CONTEXT_API}) {
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, api);
    if (auto* window = glfwCreateWindow(width, height, "Warpwatch", nullptr, nullptr))
      return window;
  }
  return nullptr;
}

void start_imgui(GLFWwindow* window) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;
  io.Fonts->AddFontFromFileTTF(resource_path("fonts/IBMPlexSans-Text.ttf").c_str());
  ImGui_ImplGlfw_InitForOpenGL(window, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

}  // namespace

Display::Display(int width, int height) {
  if (glfwInit() == GLFW_FALSE) {
    throw Error(std::string("there is no display to open a window on; ") + kUseExport);
  }
  window_ = create_window(width, height);
  if (!window_) {
    const char* reason = nullptr;
    glfwGetError(&reason);
    const std::string cause = reason ? reason : "";
    glfwTerminate();
    throw Error("cannot open a window with OpenGL 3.3 (" + cause + "); see 'warpwatch doctor'. " +
                kUseExport);
  }
  glfwMakeContextCurrent(window_);
  gladLoadGLLoader(
      [](const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); });
  glfwSwapInterval(1);
  start_imgui(window_);
}

Display::~Display() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwTerminate();
}

}  // namespace warpwatch::app
