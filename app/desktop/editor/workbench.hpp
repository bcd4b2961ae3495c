// The user's own code in the window: what is being edited, how it is to run, and what came of it.
// Like the session, it needs no OpenGL.
#pragma once

#include <future>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "app/desktop/editor/documents.hpp"
#include "app/desktop/editor/main_keeper.hpp"
#include "capture/build/diagnostics.hpp"
#include "player/session.hpp"
#include "source/constants.hpp"

namespace warpwatch::app {

/// A constant that can be a knob.
struct KnobForm {
  source::Constant constant;
  bool enabled = false;
  /// With commas between them.
  std::string values;
  /// Where it is defined; empty for the input file.
  std::string header;
};

class Workbench {
 public:
  /// Follows whatever the session opens from now on. `wake` is as the session's.
  Workbench(player::Session& session, std::function<void()> wake);
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;

  /// Call after the session's `poll`. Throws Error if a project could not be opened.
  void poll();

  /// These throw Error. The text that was open stays as a draft if it is unsaved.
  /// A project is opened by a later `poll`, once its build has answered.
  void open(const std::filesystem::path& file);
  void open_text(std::string_view text);
  void restore(const LeftDraft& draft);

  /// Runs the present text, after bringing a generated `main` up to date.
  /// `switches_off` takes the place of those that are off now.
  void run(const std::optional<std::set<LineName>>& switches_off = {});
  /// Brings `knobs` and `launches` up to date with the text.
  void refresh_forms();

  Documents& documents() { return *documents_; }
  /// The one in the editor.
  Document& document() { return documents_->shown(); }
  /// Shows the file that the picture is about at this moment, if the picture is of this program.
  void go_to_focus();
  /// Shows a line of the files that were last sent to run, wherever edits have moved it.
  void go_to(Line sent_line);
  /// A line of a run's source as a line of those files; 0 if it is in none of them.
  Line as_sent(const Source& source, Line line) const;
  /// A compiler's messages, on lines of those files.
  std::vector<capture::Diagnostic> read_diagnostics(std::string_view messages) const;

  /// Whether the text, or how it is to run, is no longer a lesson's or a trace's own.
  bool is_own() const;
  /// Whether the text of every file is still what was last sent to run.
  bool is_as_sent() const;
  /// The compiler's messages and the run's errors, on the lines where they now belong. Those on
  /// edited lines are left out. A line's file is an index into `Documents::all`.
  std::vector<capture::Diagnostic> diagnostics() const;
  /// Unsaved text from another time, for one of this program's files after another.
  std::optional<LeftDraft> offered_draft() const;
  void discard(const LeftDraft& draft);
  /// Whether the latest run failed on characters that `mend_paste_damage` puts right.
  bool has_paste_damage() const;
  void mend_paste_damage();
  /// Whether something was opened, and whether a run has ended, since the last call.
  bool take_opening() { return std::exchange(has_opened_, false); }
  bool take_ending() { return std::exchange(has_ended_, false); }

  /// What the forms edit.
  struct Forms {
    /// As in a shell: quotes keep spaces.
    std::string arguments, input;
    std::vector<KnobForm> knobs;
    /// Empty if the text has a `main` of the user's.
    std::vector<source::LaunchForm> launches;
  } forms;

 private:
  void adopt(const player::Input& input, const player::RunSettings& settings);
  void refresh_knobs();
  void take_fitted_main(const player::Run& run);
  void carry_over(const player::Input& input, player::RunSettings& settings) const;
  void add_findings(const player::Run& run);
  void mark_lines();
  void finish_run();
  std::optional<FileId> document_of(Line sent_line) const;

  player::Session& session_;
  std::function<void()> wake_;
  std::unique_ptr<Documents> documents_;
  std::vector<LeftDraft> offered_drafts_;
  /// The constants of each included file, by the revision of its text.
  std::map<std::uint64_t, std::vector<source::Constant>> constants_;
  MainKeeper main_{forms.launches};

  /// What was last sent to run, and the documents' texts at that time.
  player::Input sent_;
  std::vector<SourceFile> sent_files_;
  std::uint64_t runs_seen_ = 0;
  /// That of the marks. A change counts as an ending, so that the output is worded again too.
  std::string language_;
  bool has_opened_ = false, has_ended_ = false, is_in_picture_ = false;
  /// Both are in terms of `sent_files_`.
  std::vector<capture::Diagnostic> diagnostics_;
  std::vector<FileId> damaged_files_;
  std::jthread neighbours_;
  std::future<player::Input> project_;
  std::jthread project_reader_;
};

}  // namespace warpwatch::app
