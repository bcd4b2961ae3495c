#include "app/desktop/editor/editor.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <utility>

#include "app/desktop/editor/typing.hpp"
#include "app/desktop/widgets.hpp"
#include "viz/frame/frame.hpp"
#include "viz/frame/sections.hpp"

namespace warpwatch::app {
namespace {

using viz::Rect;

constexpr float kSideWidth = 690;

}  // namespace

Editor::Editor(player::Player& player, std::function<void()> wake)
    : player_(player),
      session_(player.session()),
      workbench_(session_, wake),
      code_(workbench_, session_.look().theme),
      side_(session_, workbench_),
      fix_(session_, workbench_, std::move(wake)) {}

void Editor::attempt(const std::function<void()>& step) {
  try {
    step();
  } catch (const std::runtime_error& error) {
    session_.notify(error.what());
  }
}

void Editor::set_editing(bool editing) {
  leaves_with_dialog_ = dialog_ && !editing;
  player_.show_editor(editing || dialog_);
}

void Editor::open_dialog(FileDialog::Purpose purpose) {
  dialog_.emplace(workbench_, purpose);
  set_editing(is_editing());
}

void Editor::close_dialog() {
  dialog_.reset();
  leave_field();
  set_editing(is_editing());
}

void Editor::toggle() {
  forget_late_character();
  dialog_.reset();
  if (!is_editing()) workbench_.go_to_focus();
  set_editing(!is_editing());
}

void Editor::choose_file() {
  attempt([&] { open_dialog(FileDialog::Purpose::kOpen); });
}

bool Editor::run_if_own() {
  if (!is_editing() && !workbench_.is_own()) return false;
  attempt([&] { run(true); });
  return true;
}

void Editor::mention_drafts() {
  attempt([&] {
    const std::vector<LeftDraft> drafts = left_drafts();
    const auto yesterday = std::filesystem::file_time_type::clock::now() - std::chrono::hours(24);
    if (drafts.empty() || drafts.front().written < yesterday) return;
    session_.notify(session_.look().words("editor.drafts_kept"));
  });
}

void Editor::drop(const std::filesystem::path& file) {
  attempt([&] { workbench_.open(file); });
}

void Editor::run(bool then_show_picture) {
  workbench_.run();
  leaves_after_run_ = then_show_picture;
}

void Editor::save() {
  Document& document = workbench_.document();
  if (!document.file()) {
    open_dialog(FileDialog::Purpose::kSave);
  } else if (!document.conflicts()) {
    workbench_.documents().save(std::filesystem::path(*document.file()));
  }
}

void Editor::paste_as_new() {
  const char* clipboard = ImGui::GetClipboardText();
  if (!clipboard || *clipboard == 0) throw Error(session_.look().words("editor.nothing_to_paste"));
  workbench_.open_text(clipboard);
}

void Editor::take_opening() {
  code_.forget_scrolling();
  leave_field();
  dialog_.reset();
  // What we made up, and what is to be decided, must be seen.
  const player::Input& opened = workbench_.documents().opened();
  const bool offers_draft = workbench_.offered_draft() && !opened.lesson;
  set_editing(opened.path.empty() || opened.has_generated_main || offers_draft ||
              workbench_.documents().is_modified());
  // The verdict under the editor would be another program's.
  if (is_editing() && !session_.is_running() && !session_.shows_what_was_opened()) {
    session_.notify(session_.look().words("editor.not_run"));
  }
  side_.clear(opened.has_generated_main ? SidePanel::kLaunch : SidePanel::kOutput);
  leaves_after_run_ = opened.path.empty() && !opened.has_generated_main;
}

void Editor::take_ending() {
  side_.read_run();
  const bool is_as_sent = std::exchange(leaves_after_run_, false) && workbench_.is_as_sent();
  if (session_.error().empty()) {
    if (is_as_sent) set_editing(false);
    return;
  }
  Documents& documents = workbench_.documents();
  side_.go_to(SidePanel::kOutput);
  session_.notify(session_.look().words("editor.failed", {{"name", documents.input().name()}}));
  const std::vector<capture::Diagnostic> diagnostics = workbench_.diagnostics();
  const auto error =
      std::ranges::find(diagnostics, capture::MessageLevel::kError, &capture::Diagnostic::level);
  if (error == diagnostics.end()) return;
  // The save dialog is about the file that is shown.
  if ((is_as_sent || !is_editing()) && !dialog_) {
    documents.show(*documents.all()[error->line.file()]);
    documents.shown().buffer().move_to_row(static_cast<int>(error->line.number()) - 1);
  }
  set_editing(true);
}

void Editor::take_shortcuts() {
  if (is_pressed(ImGuiMod_Ctrl | ImGuiKey_O)) choose_file();
  if (is_pressed(ImGuiMod_Ctrl | ImGuiKey_N)) workbench_.open_text("");
  if (dialog_) return;
  if (is_pressed(ImGuiMod_Ctrl | ImGuiKey_S)) save();
  if (is_pressed(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_S)) {
    open_dialog(FileDialog::Purpose::kSave);
  }
  if (is_pressed(ImGuiMod_Ctrl | ImGuiKey_Enter)) run(true);
  if (is_pressed(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Enter)) run(!is_editing());
  if (!is_editing()) {
    if (is_pressed(ImGuiMod_Ctrl | ImGuiKey_V)) paste_as_new();
    return;
  }
  if (is_pressed(ImGuiMod_Ctrl | ImGuiKey_R)) run(true);
  if (is_pressed(ImGuiKey_Escape)) {
    set_editing(code_.end_search() || a_field_has_the_keys());
    leave_field();
  }
}

void Editor::carry_out(CodePanel::Request request) {
  using enum CodePanel::Request;
  switch (request) {
    case kNone:
      return;
    case kOpen:
      return choose_file();
    case kSave:
      return save();
    case kLeave:
      return set_editing(false);
    case kRun:
    case kRunAndLeave:
      return run(request == kRunAndLeave);
  }
}

void Editor::show(const viz::Canvas& canvas, Rect area) {
  canvas.box(area, viz::Role::kBackground);
  area = area.inset(viz::kMargin, viz::kGap);
  const Rect side = area.cut_right(kSideWidth);
  area.cut_right(viz::kGap);
  if (dialog_) {
    if (!dialog_->show(canvas, area, side)) close_dialog();
    return;
  }
  // The forms come first, since the code gets only the keys that no field takes.
  const bool is_applied = side_.show(canvas, side);
  carry_out(code_.show(canvas, area));
  if (is_applied) run(side_.shapes_the_picture());
}

/// Tries again in every frame, but says so once an edit, so that other notices get their turn.
void Editor::keep_drafts() {
  try {
    workbench_.documents().keep_drafts();
  } catch (const std::runtime_error& error) {
    const std::uint64_t revision = workbench_.document().buffer().revision();
    if (std::exchange(warned_of_, revision) == revision) return;
    session_.notify(
        session_.look().words("editor.no_draft", {{"cause", std::string(error.what())}}));
  }
}

void Editor::update(const viz::Scene& shown) {
  overlay_ = {shown.width, shown.height};
  attempt([&] { workbench_.poll(); });
  if (shown.width == 0) return;
  if (workbench_.take_opening()) take_opening();
  if (workbench_.documents().in_conflict()) set_editing(true);
  if (workbench_.take_ending()) take_ending();
  attempt([&] { fix_.update(); });

  ImGuiIO& io = ImGui::GetIO();
  const bool was_shown = player_.shows_editor();
  is_typing_ =
      was_shown && (!GImGui->InputEventsQueue.empty() || !GImGui->InputEventsTrail.empty());
  attempt([&] { take_shortcuts(); });
  const Rect area = viz::working_area(shown);
  if (player_.shows_editor()) {
    attempt([&] { show(viz::Canvas(overlay_, session_.look()), area); });
    // This also keeps typed characters and keys in their order.
    GImGui->PlatformImeData.WantTextInput = true;
  }
  io.WantTextInput = io.WantTextInput || was_shown;
  io.WantCaptureMouse =
      io.WantCaptureMouse || (was_shown && area.contains(in_design_units(io.MousePos)));
  keep_drafts();
}

void Editor::paint(viz::Scene& scene) const {
  if (overlay_.primitives.empty()) return;
  const Rect area = viz::working_area(scene);
  std::erase_if(scene.primitives, [&](const viz::Primitive& covered) {
    return area.contains(covered.clip.centre()) && covered.clip.y >= area.y;
  });
  scene.primitives.insert(scene.primitives.end(), overlay_.primitives.begin(),
                          overlay_.primitives.end());
}

}  // namespace warpwatch::app
