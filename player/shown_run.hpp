// A finished run and what is shown of it: the view, the selection, the cursor and the run beside
// it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "player/controls.hpp"
#include "player/disassembly.hpp"
#include "player/host.hpp"
#include "player/inputs/run.hpp"
#include "player/playback.hpp"
#include "player/viewport.hpp"
#include "viz/frame/frame.hpp"

namespace warpwatch::player {

class ShownRun {
 public:
  /// The first three outlive this. The other two are for the first run; with no view's
  /// name it takes the lesson's, or the one that suits the run. Throws Error for an unknown view.
  ShownRun(Host host, const Input& input, const viz::Catalog& words, std::string view_name,
           bool comparing);

  /// From its start, with nothing kept of another program's run.
  void show_first_run(std::shared_ptr<const Run> run);
  /// Keeps the view and the moment, and keeps the run before it to compare with.
  void show_rerun(std::shared_ptr<const Run> run, const viz::Selection& selection);
  /// The shown run again, with more in its trace.
  void show_followed(std::shared_ptr<const Run> run);
  /// Shows what the other does.
  void copy_from(const ShownRun& other);
  /// After the words have changed.
  void reword();

  /// Takes effect once there is an earlier run.
  void set_comparing(bool comparing);
  /// Null ends the comparison.
  void compare_with(std::shared_ptr<const Run> earlier);
  bool wants_comparison() const { return comparing_; }
  bool comparing() const { return comparing_ && earlier_; }

  /// Keeps the instant, where both views know it. No name keeps the view.
  void show_view(const std::string& name);
  void select(const viz::Select& select);
  /// Opens a line's findings and counters; 0 closes them.
  void inspect(Line line);
  /// Adds its SASS once that is there.
  void take_sass(bool waits);
  void show_finding(const trace::Finding& finding);
  void set_row_width(const viz::SetRowWidth& choice);
  /// Whether that is a block whose events the view needs, and the run lacks.
  bool lacks_log_of(const viz::Select& select) const;

  /// Fills in its part of the frame.
  void describe(viz::Frame& frame) const;

  const Run* run() const { return run_.get(); }
  const std::shared_ptr<const Run>& shared_run() const { return run_; }
  const viz::RowWidths& row_widths() const { return row_widths_; }
  const viz::View* view() const { return view_.get(); }
  const viz::Selection& selection() const { return selection_; }
  Playback& playback() { return playback_; }
  Viewport& viewport() { return viewport_; }

 private:
  void show_run(std::shared_ptr<const Run> run);
  void word_run();
  void prepare_view();
  void settle_cell(viz::CellChoice& choice) const;
  void seek_step(std::size_t step) { playback_.seek(static_cast<double>(step)); }

  Host host_;
  const Input& input_;
  const viz::Catalog& words_;
  std::shared_ptr<const Run> run_;
  /// The run before the latest change, which Compare sets beside it.
  std::shared_ptr<const Run> earlier_;
  bool comparing_;
  std::string view_name_;
  viz::Selection selection_;
  viz::RowWidths row_widths_;

  viz::Texts knob_labels_;
  std::unique_ptr<viz::View> view_;
  viz::Listing listing_;
  RecordedCosts costs_;
  std::vector<viz::Control> controls_;
  viz::Banner verdict_;
  std::vector<viz::LineNote> notes_;
  std::optional<viz::Inspection> inspection_;
  Disassembly disassembly_;

  Playback playback_;
  Viewport viewport_;
};

}  // namespace warpwatch::player
