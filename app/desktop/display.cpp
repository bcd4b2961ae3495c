#include "app/desktop/display.hpp"

#include <glad/glad.h>
// glad comes before whatever would include the system's OpenGL header.
#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>

#include "app/desktop/style.hpp"
#include "base/error.hpp"

namespace warpwatch::app {
namespace {

constexpr const char* kUseExport = "'warpwatch export INPUT -o picture.png' draws without one";

GLFWwindow* create_window(int width, int height, bool in_pixels) {
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    int room_width = 0, room_height = 0;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room_width, &room_height);
    // Wayland scales a window by itself.
    float scale = 1;
    if (!in_pixels && glfwGetPlatform() == GLFW_PLATFORM_X11) {
      glfwGetMonitorContentScale(monitor, &scale, nullptr);
    }
    const double fit = std::min({1. * scale, 1. * room_width / width, 1. * room_height / height});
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
  // By these a desktop finds warpwatch.desktop, and so the icon.
  for (const int name : {GLFW_WAYLAND_APP_ID, GLFW_X11_CLASS_NAME, GLFW_X11_INSTANCE_NAME}) {
    glfwWindowHintString(name, "warpwatch");
  }
  for (const int api : {GLFW_NATIVE_CONTEXT_API, GLFW_EGL_CONTEXT_API}) {
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, api);
    if (auto* window = glfwCreateWindow(width, height, "Warpwatch", nullptr, nullptr)) {
      return window;
    }
  }
  return nullptr;
}

/// The screen that holds most of a place; null if none holds any of it.
GLFWmonitor* monitor_under(player::WindowPlace place) {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  GLFWmonitor* best = nullptr;
  std::int64_t most = 0;
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    player::WindowPlace room;
    glfwGetMonitorWorkarea(monitor, &room.x, &room.y, &room.width, &room.height);
    const std::int64_t across =
        std::min(place.x + place.width, room.x + room.width) - std::max(place.x, room.x);
    const std::int64_t down =
        std::min(place.y + place.height, room.y + room.height) - std::max(place.y, room.y);
    if (across <= 0 || across * down <= most) continue;
    most = across * down;
    best = monitor;
  }
  return best;
}

/// Xlib ends the program on any error, such as an answer to a file manager's window that closed
/// right after its drop. GLFW loads Xlib itself, and only where it is needed.
void survive_x_errors() {
  using Handler = int (*)(void* server, void* error);
  void* xlib = dlopen("libX11.so.6", RTLD_LAZY | RTLD_NOLOAD);
  void* set_handler = xlib ? dlsym(xlib, "XSetErrorHandler") : nullptr;
  if (!set_handler) return;
  reinterpret_cast<Handler (*)(Handler)>(set_handler)([](void*, void*) { return 0; });
}

void start_imgui(GLFWwindow* window) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;
  // Ctrl+Tab goes through the editor's files.
  GImGui->ConfigNavWindowingKeyNext = GImGui->ConfigNavWindowingKeyPrev = 0;
  load_fonts();
  ImGui_ImplGlfw_InitForOpenGL(window, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

}  // namespace

Display::Display(int width, int height, bool in_pixels) {
  // Looking for a Wayland compositor that is not there prints an error.
  if (!std::getenv("WAYLAND_DISPLAY")) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  if (glfwInit() == GLFW_FALSE) {
    throw Error(std::string("there is no display to open a window on; ") + kUseExport);
  }
  window_ = create_window(width, height, in_pixels);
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
  survive_x_errors();
  start_imgui(window_);
}

void Display::restore(player::WindowPlace place) {
  GLFWmonitor* monitor = monitor_under(place);
  if (!monitor) return;
  player::WindowPlace room;
  glfwGetMonitorWorkarea(monitor, &room.x, &room.y, &room.width, &room.height);
  const int width = std::min(place.width, room.width), height = std::min(place.height, room.height);
  glfwSetWindowMonitor(window_, nullptr, std::clamp(place.x, room.x, room.x + room.width - width),
                       std::clamp(place.y, room.y, room.y + room.height - height), width, height,
                       GLFW_DONT_CARE);
}

player::WindowPlace Display::place() {
  if (!glfwGetWindowMonitor(window_)) {
    glfwGetWindowPos(window_, &windowed_.x, &windowed_.y);
    glfwGetWindowSize(window_, &windowed_.width, &windowed_.height);
  }
  return windowed_;
}

void Display::set_full_screen(bool wanted) {
  if (wanted == (glfwGetWindowMonitor(window_) != nullptr)) return;
  const player::WindowPlace before = place();
  if (!wanted) {
    glfwSetWindowMonitor(window_, nullptr, before.x, before.y, before.width, before.height,
                         GLFW_DONT_CARE);
    return;
  }
  GLFWmonitor* monitor = monitor_under(before);
  if (!monitor) monitor = glfwGetPrimaryMonitor();
  const GLFWvidmode* mode = monitor ? glfwGetVideoMode(monitor) : nullptr;
  if (!mode) return;
  // The picture must stay on the projector while the teacher uses the laptop's own screen.
  glfwSetWindowAttrib(window_, GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

bool Display::widgets_have_changed() {
  const ImDrawData& drawn = *ImGui::GetDrawData();
  std::string bytes;
  const auto add = [&](const auto& items) {
    bytes.append(reinterpret_cast<const char*>(items.begin()), items.size_in_bytes());
  };
  for (const ImDrawList* list : drawn.CmdLists) {
    if (list->VtxBuffer.empty()) continue;
    add(list->VtxBuffer);
    add(list->CmdBuffer);
  }
  // New glyphs reach OpenGL only when the widgets are drawn.
  const bool has_new_glyphs =
      std::ranges::any_of(*drawn.Textures, [](const ImTextureData* texture) {
        return texture->Status == ImTextureStatus_WantCreate ||
               texture->Status == ImTextureStatus_WantUpdates;
      });
  widgets_.swap(bytes);
  return widgets_ != bytes || has_new_glyphs;
}

Display::~Display() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwTerminate();
}

}  // namespace warpwatch::app
