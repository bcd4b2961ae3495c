// A view answers one question about a trace. It prepares its model once, when it is made; after
// that its picture depends on the cursor alone.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "trace/trace.hpp"
#include "viz/scene/canvas.hpp"

namespace warpwatch::viz {

/// The part of a time axis that is on screen, as fractions of the whole.
struct Zoom {
  double from = 0, to = 1;

  bool operator==(const Zoom&) const = default;
};

struct Cursor {
  /// From 0 to `View::steps()`. At a whole number that many steps are done; between two, the next
  /// one is under way, and the picture may show it moving.
  double position = 0;
  Zoom zoom;
  /// Rows scrolled with the wheel, where the view offers a Scroll hotspot.
  int scroll = 0;
  /// While the class predicts, a view leaves out what is still to come.
  bool hide_future = false;

  /// The steps that are done, and how far the next has got, eased out.
  std::size_t done() const { return static_cast<std::size_t>(position); }
  float motion() const {
    const auto rest = static_cast<float>(1 - (position - static_cast<double>(done())));
    return 1 - rest * rest;
  }
};

/// A point worth stopping at. Its caption stays until the next moment.
struct Moment {
  std::size_t step = 0;
  /// A word or two for the transport. Moments of two runs are matched by it.
  std::string label;
  RichText caption;
};

/// A point of the run that every view understands, so that they share one cursor.
struct Instant {
  /// On the axis of trace::TimeSpan.
  std::int64_t time = 0;
  /// The logged block and its latest event, where the view follows one.
  const trace::BlockLog* block = nullptr;
  trace::EventIndex event = 0;
};

/// Where a warp, or the host, stands in the source.
struct Marker {
  Line line = 0;
  std::string label;
  /// kRunning and kWrong are drawn pointed, kWaiting round.
  Role role = Role::kRunning;
};

struct ShownVariable {
  std::string name, value;
  bool has_changed = false;
};

struct SourceMarks {
  std::vector<Marker> markers;
  /// The highlighted line, which the pane keeps in sight; 0 for none.
  Line line = 0;
  Role role = Role::kRunning;
  /// Lines to shade, each by its share of some whole.
  std::map<Line, double> shares;
  /// If the story has variables: whose they are, and their values.
  std::string owner;
  std::vector<ShownVariable> variables;
};

/// The user's choice of a row's elements, by the name of a flat array.
using RowWidths = std::map<std::string, std::uint64_t>;

/// What a view is made from. All of it outlives the view.
struct Subject {
  const trace::Trace& trace;
  const Catalog& words;
  Selection selection;
  /// A run to set beside this one, if the user is comparing.
  const trace::Trace* earlier = nullptr;
  /// Those of `analysis::analyse`, the worst first.
  std::span<const trace::Finding> findings;
  /// The name that the view was asked for by, with its aspect if it has one. `make_view` sets it.
  std::string_view view_name;
  /// A lesson's words for a knob's setting, such as "METHOD = 2", for the titles of a comparison.
  const Texts* knob_labels = nullptr;
  RowWidths row_widths;
};

/// What a view settled on when it was made.
struct Story {
  std::size_t steps = 0;
  /// By rising step, the first at step 0. Never empty.
  std::vector<Moment> moments;
  /// The step that makes the best still picture, if that is not the last.
  std::optional<std::size_t> key_step;
  /// What it shows, whether the user picked it or the view did.
  Selection shown;
  /// The source pane shows the functions that hold these lines, or else the shown launch's kernel.
  std::vector<Line> lines;
  /// How to read its figures, for the verdict strip: "Passes are worked out from addresses".
  std::string footnote;
  /// Its one figure of cost, such as passes, which a knob shows above each of its values.
  std::optional<int> cost;
  std::string cost_name;
  /// The narrowest stage on which it can be drawn, for setting two runs side by side.
  float least_width = 1100;
  /// Set by a view that has nothing to show.
  bool empty = false;
  /// What such a view needs another run to answer.
  std::optional<analysis::Question> wanted;
  /// Its values are from that run, and stand beside the source.
  bool has_variables = false;
  /// The pictures that the view has for this run, such as "grid/limits", and the one that this is.
  std::vector<std::string> aspects;
  std::string aspect;
};

class View {
 public:
  virtual ~View() = default;

  const Story& story() const { return story_; }
  std::size_t steps() const { return story_.steps; }
  void offer_aspects(std::vector<std::string> aspects, std::string own) {
    story_.aspects = std::move(aspects);
    story_.aspect = std::move(own);
  }

  /// The stage is a painted panel at least 620 high, with no padding taken off. The work must
  /// follow its pixels, not the trace's events.
  virtual void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const = 0;
  /// Takes the place of the moment's caption, where that would no longer be true at this step.
  virtual std::optional<RichText> live_caption(std::size_t /*step*/) const { return {}; }
  virtual SourceMarks marks(std::size_t /*step*/) const { return {}; }
  /// For the transport: "cycle 640 / 1000".
  virtual std::string progress(std::size_t /*step*/) const { return {}; }

  virtual std::optional<Instant> instant(std::size_t /*step*/) const { return {}; }
  /// The step that shows an instant best; none if the view does not cover it.
  virtual std::optional<std::size_t> step_at(const Instant& /*instant*/) const { return {}; }

 protected:
  /// In any order. A moment replaces an earlier one at its step.
  void add_moment(std::size_t step, std::string label, RichText caption);

  Story story_;
};

/// The moment that a position is at or after.
const Moment& moment_at(const Story& story, double position);
RichText caption_at(const View& view, std::size_t step);

/// A view with nothing to show, which says why. `remedy` offers a button, such as kAsWritten.
std::unique_ptr<View> empty_view(RichText caption, std::string reason,
                                 std::optional<RunCommand> remedy = {});

/// For a view that needs warp events, where the selection has none: says why there are none.
std::unique_ptr<View> no_events_view(const Subject& subject);

/// The findings to choose an example from: those on the selected line, and then the worst first.
std::vector<const trace::Finding*> findings_in_turn(const Subject& subject);

/// The logged blocks that agree with the selection's launch and block. With no block selected,
/// those that the run was asked to log stand for all.
std::vector<const trace::BlockLog*> selected_blocks(const Subject& subject);

Instant instant_of(const trace::Trace& trace, const trace::BlockLog& block,
                   trace::EventIndex event);

/// The block's latest event at an instant; none if the block was not running then.
std::optional<trace::EventIndex> event_at(const trace::Trace& trace, const trace::BlockLog& block,
                                          const Instant& instant);

}  // namespace warpwatch::viz
