// All that the window knows, and what each action does to it. There is no OpenGL here: `export`
// and the tests drive the same session as the window does, and so get the same picture.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/command_line.hpp"
#include "app/window/background_run.hpp"
#include "app/window/playback.hpp"
#include "viz/frame/frame.hpp"

namespace warpwatch::app {

class Session {
 public:
  /// Throws Error for an unknown view, theme or language. `wake` is called from a worker thread
  /// when `poll` has something to do.
  explicit Session(const PictureOptions& options, std::function<void()> wake = [] {});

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

  /// Ignores the actions that need a pointer or a menu, which are the window's.
  void apply(const viz::Action& action);
  void scroll(viz::Scroll pane, int rows);
  /// Both take fractions of the visible part of a timeline.
  void zoom(double factor, double about);
  void pan(double distance);
  void notify(std::string notice) { notice_ = std::move(notice); }
  void set_language(const std::string& language);

  viz::Frame frame() const;
  const std::string& theme_name() const { return theme_name_; }
  viz::Look look() const { return {theme_, fonts_, words_}; }
  viz::Scene scene(int width, int height) const { return compose(frame(), look(), width, height); }

  const Input& input() const { return input_; }
  /// Both null until the first run ends.
  const Run* run() const { return run_.get(); }
  const viz::View* view() const { return view_.get(); }
  bool comparing() const { return comparing_ && earlier_; }
  const viz::Selection& selection() const { return selection_; }
  const std::string& error() const { return error_; }
  const std::string& run_notes() const { return run_notes_; }
  bool is_running() const { return request_.has_value(); }
  std::uint64_t runs_ended() const { return runs_ended_; }
  Playback& playback() { return playback_; }

 private:
  enum class Purpose : std::uint8_t {
    kOpen,
    kRerun,     ///< The shown input again, so the view and the moment are kept.
    kBaseline,  ///< Only to compare the shown run with.
  };

  struct Request {
    Input input;
    RunSettings settings;
    Purpose purpose = Purpose::kOpen;
    viz::Selection selection;
    std::unique_ptr<BackgroundRun> job;
  };

  void start(Request request);
  void rerun(const std::function<void(RunSettings&)>& change);
  /// Those of the rerun in progress, or else of the shown run.
  RunSettings wanted_settings() const;
  void finish_request();
  void update_comparison();
  void show_run(std::shared_ptr<const Run> run, bool is_rerun);
  void show_view(const std::string& name);
  void word_run();
  void prepare_view();
  void select(const viz::Select& select);
  void inspect(trace::Line line);
  void show_finding(const trace::Finding& finding);
  void press(viz::Button button);
  bool would_run_a_traces_source(const viz::Action& action) const;
  std::optional<viz::Activity> activity() const;

  viz::Catalog words_;
  viz::Fonts fonts_;
  std::string theme_name_;
  viz::Theme theme_;
  std::function<void()> wake_;

  Input input_;
  std::vector<trace::Line> switches_;
  std::shared_ptr<const Run> run_;
  /// The run before the latest change, which Compare sets beside it.
  std::shared_ptr<const Run> earlier_;
  bool comparing_;
  std::optional<Request> request_;
  /// Runs that a newer one overtook, kept until they have stopped so that nobody waits for them.
  std::vector<std::unique_ptr<BackgroundRun>> abandoned_;
  std::string error_, notice_;

  std::function<void(const Input&, const RunSettings&)> open_listener_;
  /// The settings of what was last opened, for as long as the picture is not of it.
  std::optional<RunSettings> unshown_;
  std::string run_notes_;
  std::uint64_t runs_ended_ = 0;

  std::string view_name_;
  viz::Selection selection_;
  std::unique_ptr<viz::View> view_;
  viz::Listing listing_;
  std::vector<viz::Control> controls_;
  viz::Banner verdict_;
  std::vector<viz::LineNote> notes_;
  std::optional<viz::Inspection> inspection_;

  Playback playback_;
  viz::Zoom zoom_;
  /// By viz::Scroll::Pane.
  std::array<int, 3> scrolls_{};
  bool show_source_ = true;
};

}  // namespace warpwatch::app
