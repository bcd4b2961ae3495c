// One input at a time, from its opening to the picture of its latest run. It decides which actions
// start a run and which only change what is shown. The window, an export and a thumbnail each have
// a session, and so get the same picture.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "player/host.hpp"
#include "player/inputs/pointing.hpp"
#include "player/pending_run.hpp"
#include "player/shown_run.hpp"

namespace warpwatch::player {

/// How the first run is to be shown.
struct SessionOptions {
  /// Empty for the lesson's view, or the one that suits the run.
  std::string view;
  std::string theme = "dark", language = "en";
  /// Beside the run with every switch on and every knob at its default.
  bool compare = false;
  /// Beside a run of this other input.
  std::optional<Input> against;
};

class Session {
 public:
  /// Throws Error for an unknown view, theme or language.
  explicit Session(Host host, const SessionOptions& options = {});

  /// Shows what this one shows now, which must be a run. With a host of its own, it may go to
  /// another thread.
  std::unique_ptr<Session> copy(Host host) const;

  /// Starts its run. The picture stays as it is until that ends.
  void open(Input input, const RunSettings& settings = {});
  /// Runs new text for what was last opened, with its settings changed so.
  void revise(Input input, const std::function<void(RunSettings&)>& change);
  /// Opens with no run, so that only the editor has it.
  void open_unrun(const Input& input);
  /// Told of each opening, whether or not its run will succeed.
  void on_open(std::function<void(const Input&, const RunSettings&)> listener) {
    open_listener_ = std::move(listener);
  }
  /// Takes in a run that has ended.
  void poll();
  /// Blocks until no run is in progress.
  void wait();

  /// Sets the run that these settings give beside the shown one; none ends the comparison.
  void compare_with(std::optional<RunSettings> settings);

  /// Ignores the actions that are about more than one run, which are the player's or the host's.
  void apply(const viz::Action& action);
  /// Selects a cell or a thread by its name, in that view or else in the one made for it.
  /// Throws Error if the shown run has none such.
  void point_at(const Pointing& pointing, const std::string& view = {});
  void notify(std::string notice) { notice_ = std::move(notice); }
  /// Other work under way, which is shown while there is no run to wait for and no notice.
  void set_side_activity(std::optional<viz::Activity> activity) {
    side_activity_ = std::move(activity);
  }
  void set_language(const std::string& language);
  void set_theme(const std::string& name);
  void toggle_source() { show_source_ = !show_source_; }

  viz::Frame frame() const;
  const std::string& theme_name() const { return theme_name_; }
  viz::Look look() const { return {theme_, host_.measure, words_}; }
  viz::Scene scene(int width, int height) const { return compose(frame(), look(), width, height); }

  Host host() const { return host_; }
  const Input& input() const { return input_; }
  /// Both null until the first run ends.
  const Run* run() const { return shown_.run(); }
  const viz::View* view() const { return shown_.view(); }
  bool comparing() const { return shown_.comparing(); }
  const viz::Selection& selection() const { return shown_.selection(); }
  const std::string& error() const { return error_; }
  const std::string& notice() const { return notice_; }
  const std::string& run_notes() const { return run_notes_; }
  bool is_running() const { return pending_.request() != nullptr; }
  bool shows_what_was_opened() const { return run() && !unshown_; }
  std::uint64_t runs_ended() const { return runs_ended_; }
  Playback& playback() { return shown_.playback(); }
  const viz::RowWidths& row_widths() const { return shown_.row_widths(); }
  Viewport& viewport() { return shown_.viewport(); }

 private:
  void start(RunRequest request);
  void rerun(const std::function<void(RunSettings&)>& change,
             const std::optional<viz::Selection>& selection = {});
  /// Those of the rerun in progress, or else of the shown run.
  RunSettings wanted_settings() const;
  void finish_request();
  void fetch_missing_baseline();
  void fetch_wanted_values(bool is_demanded = false);
  void carry_out(const viz::Action& action);
  void select(const viz::Select& select);
  void inspect(Line line);
  void move_cursor(viz::Transport move);
  void flip();
  void obey(viz::RunCommand command);
  bool holds_back_its_code() const;
  bool would_run_held_code(const viz::Action& action) const;

  Host host_;
  viz::Catalog words_;
  std::string theme_name_;
  viz::Theme theme_;

  Input input_;
  std::vector<LineName> switches_;
  ShownRun shown_;
  bool show_source_ = true;
  PendingRun pending_;
  /// Until its run has started.
  std::optional<Input> against_;
  std::optional<viz::Activity> side_activity_;
  std::string error_, notice_;

  std::function<void(const Input&, const RunSettings&)> open_listener_;
  /// The settings of what was last opened, for as long as the picture is not of it.
  std::optional<RunSettings> unshown_;
  std::string run_notes_;
  std::uint64_t runs_ended_ = 0;
};

}  // namespace warpwatch::player
