// Lies over the source pane and the stage while the user edits or picks a file. No export shows it.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "app/desktop/editor/code_panel.hpp"
#include "app/desktop/editor/file_dialog.hpp"
#include "app/desktop/editor/fix_panel.hpp"
#include "app/desktop/editor/side_panel.hpp"
#include "player/player.hpp"

namespace warpwatch::app {

class Editor {
 public:
  Editor(player::Player& player, std::function<void()> wake);

  void toggle();
  void choose_file();
  FixPanel& fix() { return fix_; }
  /// Runs the text if it is on show or the user's own, and says whether it was.
  bool run_if_own();
  /// Says so if unsaved text was left within the last day, as by a crash.
  void mention_drafts();
  void drop(const std::filesystem::path& file);

  /// Takes this frame's input, before anything else does, and keeps from Dear ImGui's other users
  /// what it has a claim to. `shown` gives the size of the window in design units.
  void update(const viz::Scene& shown);
  /// Lays the panels and the code over the picture. Dear ImGui draws the widgets on top.
  void paint(viz::Scene& scene) const;

  /// Whether more keys may be waiting, which Dear ImGui hands over one a frame.
  bool is_typing() const { return is_typing_; }

 private:
  /// Turns a failure into a notice.
  void attempt(const std::function<void()>& step);
  bool is_editing() const { return player_.shows_editor() && !leaves_with_dialog_; }
  void set_editing(bool editing);
  void open_dialog(FileDialog::Purpose purpose);
  void take_opening();
  void take_ending();
  void take_shortcuts();
  void run(bool then_show_picture);
  void save();
  void close_dialog();
  void keep_drafts();
  void paste_as_new();
  void show(const viz::Canvas& canvas, viz::Rect area);
  void carry_out(CodePanel::Request request);

  player::Player& player_;
  player::Session& session_;
  Workbench workbench_;
  CodePanel code_;
  SidePanel side_;
  FixPanel fix_;
  std::optional<FileDialog> dialog_;
  viz::Scene overlay_;

  /// Whether the editor is up only for the dialog.
  bool leaves_with_dialog_ = false;
  bool is_typing_ = false;
  /// Whether the picture comes back, if the run succeeds and the text is not edited meanwhile.
  bool leaves_after_run_ = false;
  /// The revision of the shown text when a draft could not be written.
  std::uint64_t warned_of_ = 0;
};

}  // namespace warpwatch::app
