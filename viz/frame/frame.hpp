// The whole picture around a view: title bar, caption, source, stage, verdict and transport.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "viz/frame/annotations.hpp"
#include "viz/frame/cue.hpp"
#include "viz/frame/listing.hpp"
#include "viz/views/view.hpp"

namespace warpwatch::viz {

inline constexpr float kDesignWidth = 1920, kDesignHeight = 1080;

struct SwitchControl {
  Line line = 0;
  bool on = true;
};

struct Choice {
  std::string label;
  Action action;
  bool chosen = false;
  /// The view's `Story::cost` with this choice, where it is known.
  std::optional<int> cost;
};

/// A row of choices under the source, such as a knob's values.
struct Control {
  std::string label;
  std::vector<Choice> choices;
};

/// A run in progress.
struct Activity {
  std::string text;
  std::optional<double> fraction;
};

/// Everything that a picture depends on, besides its look and size.
struct Frame {
  std::string title;
  /// 0 outside the course.
  int lesson_number = 0;

  /// These three are null together, until the first run ends.
  const trace::Trace* trace = nullptr;
  const View* view = nullptr;
  const Listing* listing = nullptr;
  std::string view_name;
  Selection selection;

  Cursor cursor;
  int source_scroll = 0, inspector_scroll = 0;
  bool playing = false;
  double speed = 1;
  float caption_opacity = 1;

  std::vector<SwitchControl> switches;
  std::vector<Control> controls;
  Banner verdict;
  bool offers_fix = false;
  /// What the host has: a compiler and an editor, and a course to go back to.
  bool can_run = true, has_gallery = true;
  std::vector<LineNote> notes;
  /// Null while no line is open.
  const Inspection* inspection = nullptr;

  std::optional<Activity> activity;
  /// Why the latest run gave no trace.
  std::string error;
  /// Such as where an export went.
  std::string notice;

  bool comparing = false;
  bool show_source = true;
  /// Only the caption, the stage and the origin.
  bool stage_only = false;
  /// The caption, the source, the stage and the verdict, and nothing that asks to be clicked.
  bool is_slide = false;
  bool show_caption = true;
  /// Above 1, the transport, the source, the top bar and the verdict's strip give way as room runs
  /// out.
  float magnification = 1;

  /// In place of the view's.
  std::optional<RichText> caption;
  Cue cue;
  /// While the class predicts: no verdict, headline figure, costs, coming events or their names.
  bool withhold_outcome = false;
};

RichText caption_of(const Frame& frame);

/// For a picture that is saved: not playing, and with no message over it.
Frame at_rest(Frame frame);

/// Unless magnified, the scene is at least 1920x1080 design units, and grows one way to the shape
/// of the pixels.
Scene compose(const Frame& frame, Look look, int pixel_width, int pixel_height);

/// The position that lies this far along the transport's track, on which close moments are spread.
double position_on_track(const Story& story, double fraction);

/// Between the top bar and the verdict: what the editor covers.
Rect working_area(const Scene& scene);
Rect caption_area(const Scene& scene);

/// The longest row of a listing that the source pane can hold.
inline constexpr int kMostSourceColumns = 46;

}  // namespace warpwatch::viz
