#include "app/desktop/window.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "app/cli/terminal.hpp"
#include "app/desktop/display.hpp"
#include "app/desktop/editor/editor.hpp"
#include "app/desktop/export_dialog.hpp"
#include "app/desktop/host.hpp"
#include "app/desktop/interaction.hpp"
#include "app/desktop/menus.hpp"
#include "app/desktop/settings_file.hpp"
#include "app/desktop/step_keeper.hpp"
#include "app/desktop/style.hpp"
#include "player/player.hpp"
#include "viz/frame/pointer.hpp"

namespace warpwatch::app {
namespace {

/// Dear ImGui takes a burst of input one event a frame, and a menu settles over a few.
constexpr int kFramesAfterInput = 6;
constexpr double kFrameSeconds = 1. / 60, kLongestFrame = 0.1;

/// Dear ImGui drops what is typed in the frame in which Tab's focus arrives, so that has to wait.
void start_widgets_frame() {
  ImVector<ImGuiInputEvent> held;
  if (GImGui->NavMoveSubmitted) held.swap(GImGui->InputEventsQueue);
  ImGui::NewFrame();
  if (!held.empty()) held.swap(GImGui->InputEventsQueue);
}

class Window {
 public:
  Window(const Invocation& invocation, const SettingsFile& file)
      : display_(invocation.picture.width, invocation.picture.height, invocation.picture.has_size),
        player_(host_, session_options(invocation.picture, file.settings), file.settings),
        renderer_(host_.fonts),
        export_dialog_(session_, renderer_, glfwPostEmptyEvent),
        menus_(session_, glfwPostEmptyEvent),
        editor_(player_, glfwPostEmptyEvent),
        saved_(file.settings),
        may_save_(file.faulty_line == 0) {
    glfwSetWindowUserPointer(display_.window(), this);
    glfwSetWindowRefreshCallback(display_.window(), [](GLFWwindow* window) {
      static_cast<Window*>(glfwGetWindowUserPointer(window))->damaged_ = true;
    });
    glfwSetDropCallback(display_.window(), [](GLFWwindow* window, int count, const char** paths) {
      if (count > 0) static_cast<Window*>(glfwGetWindowUserPointer(window))->editor_.drop(paths[0]);
    });
    if (saved_.window && !invocation.picture.has_size) display_.restore(*saved_.window);
    const auto& steps = invocation.picture.steps;
    if (names_a_project(invocation.naming()) || !invocation.target.empty()) {
      player_.open_program(open_named(invocation.naming(), invocation.run.include_folders),
                           invocation.run);
    } else {
      player_.open(invocation.input, invocation.run, steps ? steps->first - 1 : 0);
    }
    if (invocation.input.empty()) editor_.mention_drafts();
    if (!may_save_) warn_of_settings(file.faulty_line);
  }

  void run() {
    while (glfwWindowShouldClose(display_.window()) == GLFW_FALSE) {
      frame();
      keep_settings();
      wait_for_news();
    }
  }

 private:
  void warn_of_settings(std::uint32_t line) {
    const std::string warning =
        session_.look().words("window.faulty_settings",
                              {{"file", settings_path().string()}, {"line", std::to_string(line)}});
    print_plainly("warpwatch: " + warning + "\n", stderr);
    session_.notify(warning);
  }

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
    player_.poll();
    export_dialog_.poll();
    int width = 0, height = 0;
    glfwGetFramebufferSize(display_.window(), &width, &height);
    if (width == 0 || height == 0) return;

    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    start_widgets_frame();
    if (shown_.width > 0) {
      apply_style(session_.look().theme, ImGui::GetIO().DisplaySize.x / shown_.width);
    }
    editor_.update(shown_);
    for (const viz::Action& action : interaction_.read(shown_, session_, player_.takes_text())) {
      act(action);
    }
    // The class sees the window, and the teacher the terminal.
    if (std::exchange(notes_, player_.notes()) != notes_ && !notes_.empty()) {
      print_plainly(notes_ + "\n\n", stdout);
      std::fflush(stdout);
    }
    menus_.show();
    export_dialog_.show();
    ImGui::Render();
    if (ImGui::IsAnyMouseDown() || editor_.is_typing() || !GImGui->InputEventsQueue.empty()) {
      frames_owed_ = kFramesAfterInput;
    }

    viz::Scene scene = player_.scene(width, height, interaction_.pointer());
    editor_.paint(scene);
    if (ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup)) viz::add_shade(scene);
    const bool widgets_move = display_.widgets_have_changed();
    if (widgets_move) frames_owed_ = kFramesAfterInput;
    if (std::exchange(damaged_, false) || widgets_move || scene != shown_) {
      renderer_.draw(scene, width, height);
      ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
      glfwSwapBuffers(display_.window());
      shown_ = std::move(scene);
      update_title();
    }
  }

  void act(const viz::Action& action) {
    frames_owed_ = kFramesAfterInput;
    // Esc and Enter belong to an open menu. Any other key may change what was to be exported.
    if (viz::holds<viz::Dismiss, viz::Accept>(action) &&
        ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup)) {
      return;
    }
    export_dialog_.close();
    if (is_one_of(action, viz::RunCommand::kCancel) && !session_.is_running()) {
      export_dialog_.cancel();
      editor_.fix().cancel();
    }
    try {
      player_.apply(action, std::bind_front(&Window::give_to_widgets, this));
    } catch (const std::runtime_error& error) {
      session_.notify(error.what());
    }
  }

  bool give_to_widgets(const viz::Action& action) {
    if (const auto* menu = std::get_if<viz::Menu>(&action)) {
      menus_.open(*menu);
    } else if (const auto* tool = std::get_if<viz::Tool>(&action)) {
      open(*tool);
    } else {
      return is_one_of(action, viz::RunCommand::kRun) && editor_.run_if_own();
    }
    return true;
  }

  void open(viz::Tool tool) {
    switch (tool) {
      case viz::Tool::kEdit:
        return editor_.toggle();
      case viz::Tool::kOpen:
        return editor_.choose_file();
      case viz::Tool::kFix:
        return editor_.fix().start();
      case viz::Tool::kExport:
        return offer_export();
      case viz::Tool::kKeepStep:
        return session_.notify(keep_step(session_));
    }
  }

  /// Of a picture at rest, not of one between two steps.
  void offer_export() {
    session_.playback().finish();
    session_.playback().stop();
    export_dialog_.open(player_.frame());
  }

  /// Saves as they change, once a drag of the window has come to rest, so that a crash loses none.
  void keep_settings() {
    player::Settings& settings = player_.settings();
    display_.set_full_screen(settings.full_screen);
    if (frames_owed_ > 0 && glfwWindowShouldClose(display_.window()) == GLFW_FALSE) return;
    settings.window = display_.place();
    if (may_save_ && settings != std::exchange(saved_, settings)) {
      save_settings(settings_path(), settings);
    }
  }

  void update_title() {
    const std::string title = player_.title();
    if (title != std::exchange(title_, title)) glfwSetWindowTitle(display_.window(), title.c_str());
  }

  Display display_;
  DesktopHost host_{glfwPostEmptyEvent};
  player::Player player_;
  player::Session& session_ = player_.session();
  viz::Renderer renderer_;
  ExportDialog export_dialog_;
  Menus menus_;
  Editor editor_;
  Interaction interaction_;
  std::string notes_;

  player::Settings saved_;
  bool may_save_;
  viz::Scene shown_;
  std::string title_;
  /// Whether the window needs painting even if the scene is the same.
  bool damaged_ = true;
  int frames_owed_ = kFramesAfterInput;
  double last_frame_ = 0;
};

}  // namespace

void run_window(const Invocation& invocation) {
  Window(invocation, load_settings(settings_path())).run();
}

}  // namespace warpwatch::app
