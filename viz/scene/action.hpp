// What a click or a key asks for. A scene holds these as data, and the player carries them out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "analysis/flow/question.hpp"
#include "trace/ids.hpp"
#include "trace/setup.hpp"
#include "trace/warp.hpp"

namespace warpwatch::viz {

/// A cell that the user picked, and how far back its value has been followed.
struct CellChoice {
  analysis::Question question;
  /// The latest event of its block at the time, which tells one write from another.
  trace::EventIndex event = trace::kNone;
  /// Each is an ingredient of the one before, and the first of the cell's value.
  std::vector<trace::NodeId> trail;
  bool operator==(const CellChoice&) const = default;
};

/// What the user picked, shared by all views. A view chooses what is unset for itself.
struct Selection {
  std::optional<trace::LaunchId> launch;
  std::optional<trace::BlockIndex> block;
  std::optional<trace::WarpIndex> warp;
  std::optional<int> lane;
  std::optional<Line> line;
  std::optional<CellChoice> cell;
  std::string variable;

  bool operator==(const Selection&) const = default;
};

/// Replaces the selection, and goes to a view if one is named. A block with no log is run again.
struct Select {
  Selection selection;
  std::string view;
  /// Of that view; without one, the cursor keeps its instant.
  std::optional<std::size_t> step;

  bool operator==(const Select&) const = default;
};

struct ShowView {
  std::string view;

  bool operator==(const ShowView&) const = default;
};

struct Seek {
  double position = 0;

  bool operator==(const Seek&) const = default;
};

/// The transport's track: dragging from its left to its right edge goes from start to end.
struct Scrub {
  bool operator==(const Scrub&) const = default;
};

/// A time axis that follows `Cursor::zoom`: the wheel zooms it and dragging pans it.
struct Timeline {
  bool operator==(const Timeline&) const = default;
};

/// Rows that the wheel scrolls, by an offset from `least` to `most`.
struct Scroll {
  enum class Pane : std::uint8_t { kSource, kStage, kInspector };
  Pane pane = Pane::kStage;
  int least = 0, most = 0;

  bool operator==(const Scroll&) const = default;
};

/// Selects a line and opens its findings, counters and PTX; line 0 closes them.
struct InspectLine {
  Line line = 0;

  bool operator==(const InspectLine&) const = default;
};

/// Goes to the view and the moment of a finding of the run's analysis.
struct ShowFinding {
  std::size_t index = 0;

  bool operator==(const ShowFinding&) const = default;
};

struct FlipSwitch {
  Line line = 0;

  bool operator==(const FlipSwitch&) const = default;
};

struct SetKnob {
  std::string name, value;

  bool operator==(const SetKnob&) const = default;
};

/// Draws the flat array of that name as a matrix.
struct SetRowWidth {
  std::string array;
  std::uint64_t width = 0;
  bool operator==(const SetRowWidth&) const = default;
};

/// Runs again on the emulator.
struct SetOrder {
  trace::Schedule schedule = trace::Schedule::kMixed;
  std::uint64_t seed = 0;

  bool operator==(const SetOrder&) const = default;
};

/// A choice of a lesson's question, from 0.
struct Vote {
  std::size_t choice = 0;

  bool operator==(const Vote&) const = default;
};

/// Characters for the gallery's search.
struct Type {
  std::string text;

  bool operator==(const Type&) const = default;
};

/// A card of the gallery, from 0.
struct OpenLesson {
  std::size_t index = 0;

  bool operator==(const OpenLesson&) const = default;
};

/// Moves the cursor through a run. In a lesson the moments lead on to its steps, and in the gallery
/// the same keys move the focus.
enum class Transport : std::uint8_t {
  kPlay,
  kPreviousMoment,
  kNextMoment,
  kPreviousStep,
  kNextStep,
  kRewind,
  kEnd,
  kSpeed,
};

/// Asks for a run, or stops the one under way.
enum class RunCommand : std::uint8_t { kRun, kAsWritten, kCompare, kCancel, kFollow, kFlip };

/// Leaves what is open, for the gallery or for the course's next lesson.
enum class Go : std::uint8_t { kLessons, kNextLesson };

/// Moves the focus in the gallery, starts a search of it, or takes back the search's last
/// character.
enum class Browse : std::uint8_t { kUp, kDown, kNextPage, kSearch, kErase };

/// Hides a part of the picture, or shows it again.
enum class Hide : std::uint8_t { kOutcome, kSource, kAllButSelection };

/// Covers the whole screen, or uncovers it.
enum class Overlay : std::uint8_t { kKeys, kBlank };

/// Changes a setting that is remembered. kPresent also starts the lesson in focus.
enum class Appearance : std::uint8_t {
  kPresent,
  kFullScreen,
  kLargerText,
  kSmallerText,
  kMotion,
  kLanguage,
  kTheme,
};

/// These two open something that the host draws with its own widgets.
enum class Menu : std::uint8_t { kFindings, kLaunches, kBlocks, kWarps, kCell, kRowWidths };
enum class Tool : std::uint8_t { kEdit, kOpen, kExport, kFix, kKeepStep };

/// The Enter key.
struct Accept {
  bool operator==(const Accept&) const = default;
};

/// The Escape key, which closes whatever is on top.
struct Dismiss {
  bool operator==(const Dismiss&) const = default;
};

using Action =
    std::variant<Transport, RunCommand, Go, Browse, Hide, Overlay, Appearance, Menu, Tool, Accept,
                 Dismiss, Select, ShowView, Seek, Scrub, Timeline, Scroll, InspectLine, ShowFinding,
                 FlipSwitch, SetKnob, SetRowWidth, SetOrder, Vote, OpenLesson, Type>;

/// Whether the action is of one of these types.
template <typename... Kinds>
bool holds(const Action& action) {
  return (std::holds_alternative<Kinds>(action) || ...);
}

/// Whether the action is one of these values.
template <typename... Kinds>
bool is_one_of(const Action& action, const Kinds&... values) {
  return ((holds<Kinds>(action) && std::get<Kinds>(action) == values) || ...);
}

}  // namespace warpwatch::viz
