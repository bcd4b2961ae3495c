#include "app/window/window.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <utility>

#include "app/editor/editor.hpp"
#include "app/window/display.hpp"
#include "app/window/interaction.hpp"
#include "app/window/menus.hpp"

namespace warpwatch::app {
namespace {

/// Dear ImGui takes a burst of input one event a frame, and a menu settles over a few.
constexpr int kFramesAfterInput = 6;
constexpr double kFrameSeconds = 1. / 60, kLongestFrame = 0.1;

Input first_input(const std::string& argument) {
  if (!argument.empty()) return open_input(argument);
  std::vector<Lesson> lessons = load_lessons();
  if (lessons.empty()) throw Error("no lesson is installed; name a .cu or .wwt file");
  return lesson_input(std::move(lessons.front()));
}

class Window {
 public:
  Window(const Invocation& invocation, Input input)
      : display_(invocation.picture.width, invocation.picture.height),
        session_(invocation.picture, glfwPostEmptyEvent),
        renderer_(session_.look().fonts),
        menus_(session_, renderer_, invocation.picture),
        editor_(session_, glfwPostEmptyEvent) {
    glfwSetWindowUserPointer(display_.window(), this);
    glfwSetWindowRefreshCallback(display_.window(), [](GLFWwindow* window) {
      static_cast<Window*>(glfwGetWindowUserPointer(window))->damaged_ = true;
    });
    glfwSetDropCallback(display_.window(), [](GLFWwindow* window, int count, const char** paths) {
      if (count > 0) static_cast<Window*>(glfwGetWindowUserPointer(window))->editor_.drop(paths[0]);
    });
    session_.open(std::move(input), invocation.run);
    if (invocation.input.empty()) editor_.mention_drafts();
  }

  void run() {
    while (glfwWindowShouldClose(display_.window()) == GLFW_FALSE) {
      frame();
      wait_for_news();
    }
  }

 private:
  /// Sleeps for good while nothing moves.
  void wait_for_news() {
    const double before = glfwGetTime();
    if (session_.playback().moving() || frames_owed_ > 0) {
      const double rest = last_frame_ + kFrameSeconds - before;
      glfwWaitEventsTimeout(std::max(rest, 1e-3));
      frames_owed_ = glfwGetTime() - before < rest ? kFramesAfterInput : frames_owed_ - 1;
    } else {
      glfwWaitEvents();
      frames_owed_ = kFramesAfterInput;
      last_frame_ = glfwGetTime();
    }
  }

  void frame() {
    const double now = glfwGetTime();
    session_.playback().advance(std::min(now - std::exchange(last_frame_, now), kLongestFrame));
    session_.poll();
    int width = 0, height = 0;
    glfwGetFramebufferSize(display_.window(), &width, &height);
    if (width == 0 || height == 0) return;

    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    editor_.update(shown_);
    for (const viz::Action& action : interaction_.read(shown_, session_)) act(action);
    if (shown_.width > 0) menus_.show(ImGui::GetIO().DisplaySize.x / shown_.width);
    ImGui::Render();
    if (ImGui::IsAnyMouseDown() || editor_.is_typing()) frames_owed_ = kFramesAfterInput;

    viz::Scene scene = session_.scene(width, height);
    editor_.paint(scene);
    const bool has_menu = ImGui::GetDrawData()->TotalVtxCount > 0;
    if (std::exchange(damaged_, has_menu) || has_menu || scene != shown_) {
      renderer_.draw(scene, width, height);
      ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
      glfwSwapBuffers(display_.window());
      shown_ = std::move(scene);
      update_title();
    }
  }

  void act(const viz::Action& action) {
    frames_owed_ = kFramesAfterInput;
    const auto* button = std::get_if<viz::Button>(&action);
    if (button && (editor_.press(*button) || menus_.open(*button))) return;
    try {
      session_.apply(action);
    } catch (const Error& error) {
      session_.notify(error.what());
    }
  }

  /// A screen reader or a task bar gets the verdict too.
  void update_title() {
    const std::string title = session_.look().words(
        session_.run() ? "window.title" : "window.title_alone",
        {{"name", session_.input().name}, {"verdict", session_.frame().verdict.title}});
    if (title != std::exchange(title_, title)) glfwSetWindowTitle(display_.window(), title.c_str());
  }

  Display display_;
  Session session_;
  viz::Renderer renderer_;
  Menus menus_;
  Editor editor_;
  Interaction interaction_;

  viz::Scene shown_;
  std::string title_;
  /// Whether the window needs painting even if the scene is the same.
  bool damaged_ = true;
  int frames_owed_ = kFramesAfterInput;
  double last_frame_ = 0;
};

}  // namespace

void run_window(const Invocation& invocation) {
  Window(invocation, first_input(invocation.input)).run();
}

}  // namespace warpwatch::app
