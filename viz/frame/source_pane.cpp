#include <algorithm>
#include <cmath>
#include <span>

#include "viz/frame/sections.hpp"
#include "viz/scene/widgets.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

constexpr float kNarrowest = 552, kWidest = 756;
constexpr float kLowestCodeRow = 29, kHighestCodeRow = 46;
constexpr float kSwitchColumn = 92, kMarkerColumn = 66, kMarkerHeight = 27;
/// Of the monospace face, in ems.
constexpr float kAdvance = 0.6F;

/// The columns of the pane, measured from its left edge.
struct Columns {
  explicit Columns(const Frame& frame) {
    const auto& rows = frame.listing->rows;
    const bool has_switch = std::ranges::any_of(frame.switches, [&](const SwitchControl& control) {
      return std::ranges::binary_search(rows, control.line, {}, &ListingRow::line);
    });
    std::uint32_t highest = 0;
    for (const ListingRow& row : rows) highest = std::max(highest, row.line.number());
    const std::size_t digits = std::to_string(highest).size();
    numbers_end = (has_switch ? kSwitchColumn : 20) + kAdvance * kNote.size * digits;
    code = numbers_end + 16;
    font_size = frame.listing->columns <= 36 ? kCode.size : kNote.size;
    width = std::clamp(x(frame.listing->columns) + kMarkerColumn, kNarrowest, kWidest);
  }

  float x(int column) const { return code + column * kAdvance * font_size; }

  float numbers_end, code, font_size, width;
};

/// The launch's shape is put in short, or left out, where the file's name needs the room.
void draw_header(const Canvas& canvas, Rect strip, const Frame& frame, Line top) {
  const TextStyle style = kCode.with(Face::kMonoBold).within(strip.w);
  strip.cut_left(canvas.text(strip.left_middle(), frame.trace->source.file_of(top).path, style).w +
                 kGap);
  const auto launch = frame.view->story().shown.launch;
  if (!launch) return;
  const std::string grid = shape_text(frame.trace->launches[*launch].grid);
  const std::string block = shape_text(frame.trace->launches[*launch].block);
  std::string shape = canvas.words()("frame.shape", {{"count", grid}, {"threads", block}});
  if (canvas.width(shape, kNote) > strip.w) shape = "<<<" + grid + ", " + block + ">>>";
  if (canvas.width(shape, kNote) <= strip.w) {
    canvas.text(strip.right_middle(), shape, kNote.right());
  }
}

/// Cuts a remark off the top of the pane if the shown kernel's source is a library's.
void draw_header_remark(const Canvas& canvas, Rect& pane, const Frame& frame) {
  const auto launch = frame.view->story().shown.launch;
  if (!launch) return;
  const trace::Kernel& kernel = frame.trace->kernels[frame.trace->launches[*launch].kernel];
  if (kernel.line != 0) return;
  const TextStyle style = kNote.within(pane.w - 2 * kMargin);
  pane.cut_top(12);
  for (const RichText& line :
       canvas.wrap(rich(canvas.words(), "frame.in_library",
                        {{"kernel", kernel.name.substr(0, kernel.name.find('<'))}}),
                   style)) {
    canvas.text(pane.cut_top(28).inset(kMargin, 0).left_middle(), line, style);
  }
}

void draw_switch(const Canvas& canvas, Rect row, SwitchControl control) {
  const Rect pill = draw_toggle(canvas, {row.x + 10, row.centre().y}, control.on);
  canvas.hotspot({row.x, row.y, pill.right() - row.x, row.h}, FlipSwitch{control.line});
}

void draw_code(const Canvas& canvas, Rect rect, const ListingRow& row, const Columns& columns) {
  const float y = rect.centre().y;
  if (row.after_fold) {
    canvas.line({rect.x + columns.code, rect.y}, {rect.right() - kMargin, rect.y},
                {Role::kRule, 2, 5});
  }

  for (const CodePiece& piece : row.pieces) {
    const TextStyle style{columns.font_size,
                          piece.emphasis == Emphasis::kStrong ? Face::kMonoBold : Face::kMono,
                          piece.emphasis == Emphasis::kQuiet ? Role::kSecondary : Role::kText};
    const Rect box = canvas.text({rect.x + columns.x(piece.column), y}, piece.text, style);
    if (piece.struck) canvas.line({box.x, y + 1}, {box.right(), y + 1}, {Role::kSecondary});
  }
}

float marker_width(const Canvas& canvas, const Marker& marker) {
  const float text = canvas.width(marker.label, kStrongNote);
  return std::max(kMarkerHeight, text + (marker.role == Role::kWaiting ? 12 : 14));
}

/// One marker for each state, which counts the warps in it.
std::vector<Marker> counted(const std::vector<Marker>& markers) {
  std::vector<Marker> counts;
  for (const Marker& marker : markers) {
    if (std::ranges::find(counts, marker.role, &Marker::role) != counts.end()) continue;
    const auto count = std::ranges::count(markers, marker.role, &Marker::role);
    counts.push_back({marker.line, "×" + std::to_string(count), marker.role});
  }
  return counts;
}

void draw_markers(const Canvas& canvas, Rect room, std::vector<Marker> markers) {
  float needed = 0;
  for (const Marker& marker : markers) needed += marker_width(canvas, marker) + 2;
  if (needed > room.w && markers.size() > 1) markers = counted(markers);
  std::ranges::reverse(markers);
  for (Marker& marker : markers) {
    if (marker_width(canvas, marker) > room.w) marker.label.clear();
    const float width = marker_width(canvas, marker);
    if (width > room.w) return;
    const Rect rect = Rect::around(room.cut_right(width + 2).centre(), width, kMarkerHeight);
    const bool round = marker.role == Role::kWaiting;
    if (round) {
      canvas.box(rect, marker.role, rect.h);
    } else {
      draw_icon(canvas, Icon::kPointer, rect, marker.role);
    }
    canvas.text({rect.centre().x - (round ? 0 : 3), rect.centre().y}, marker.label,
                kStrongNote.in(ink_on(marker.role)).centred());
  }
}

/// A line with an error has its number on a square, and one with a cost in a ring.
void draw_number(const Canvas& canvas, Point end, const LineNote& note) {
  const std::string number = std::to_string(note.line.number());
  TextStyle style = kNote.with(Face::kMono).right();
  if (note.finding) {
    const float width = canvas.width(number, style);
    const Rect chip = Rect::around({end.x - width / 2, end.y}, std::max(width + 12, 27.F), 27);
    if (note.is_error) canvas.box(chip, Role::kWrong, 4);
    if (!note.is_error) canvas.outline(chip, {Role::kWaiting}, chip.h);
    style = style.with(Face::kMonoBold).in(note.is_error ? Role::kInk : Role::kWaitingText);
    canvas.hotspot(chip, ShowFinding{*note.finding});
  }
  canvas.text(end, number, style);
}

LineNote note_of(const Frame& frame, Line line) {
  const auto found = std::ranges::find(frame.notes, line, &LineNote::line);
  return found == frame.notes.end() || frame.withhold_outcome ? LineNote{line} : *found;
}

void draw_file_name(const Canvas& canvas, Rect rect, const std::string& path) {
  draw_divider(canvas, rect, rect.y);
  rect = rect.inset(kMargin, 0);
  canvas.text(rect.left_middle(), path, kNote.with(Face::kMonoBold).in(Role::kText).within(rect.w));
}

void draw_row(const Canvas& canvas, Rect rect, const ListingRow& row, const Frame& frame,
              const Columns& columns, const SourceMarks& marks) {
  const bool inspected = frame.inspection && frame.inspection->line == row.line;
  const auto share = marks.shares.find(row.line);
  if (share != marks.shares.end() && !inspected) {
    canvas.box(rect, {marks.role, 0.04F + 0.3F * static_cast<float>(share->second)});
  } else if (row.line == marks.line || inspected) {
    const Role role = row.line == marks.line ? marks.role : Role::kSecondary;
    canvas.box(rect, tint(role));
    canvas.box({rect.x, rect.y, 4, rect.h}, inspected ? Role::kText : role);
  }
  canvas.hotspot(rect, InspectLine{inspected ? 0 : row.line});
  draw_code(canvas, rect, row, columns);
  if (row.continued) return;
  draw_number(canvas, {rect.x + columns.numbers_end, rect.centre().y}, note_of(frame, row.line));
  const auto control = std::ranges::find(frame.switches, row.line, &SwitchControl::line);
  if (control != frame.switches.end()) draw_switch(canvas, rect, *control);
}

/// A line's share or its markers, or else its counter.
void draw_margin(const Canvas& canvas, Rect room, Line line, const Frame& frame,
                 const SourceMarks& marks) {
  if (const auto share = marks.shares.find(line); share != marks.shares.end()) {
    const std::string percent = decimal(100 * share->second) + "%";
    if (canvas.width(percent, kStrongNote) <= room.w) {
      canvas.text(room.right_middle(), percent, kStrongNote.right());
    }
    return;
  }
  std::vector<Marker> markers = marks.markers;
  std::erase_if(markers, [&](const Marker& marker) { return marker.line != line; });
  const std::string counter = note_of(frame, line).counter;
  // Counters would give a lesson's answer away, so they come only when a line is opened.
  if (markers.empty() && frame.inspection && canvas.width(counter, kNote) + 8 <= room.w) {
    canvas.text(room.right_middle(), counter, kNote.right());
  }
  draw_markers(canvas, room, std::move(markers));
}

/// Turns the page only when the highlighted line leaves it, so that code does not swim.
int first_row(const std::vector<ListingRow>& rows, Line line, int visible) {
  const int focus = std::ranges::lower_bound(rows, line, {}, &ListingRow::line) - rows.begin();
  const int page = std::max(1, visible * 2 / 3);
  return focus / page * page - visible / 6;
}

/// While the class predicts, they still point at a line, but do not say what it costs or who waits.
SourceMarks marks_of(const Frame& frame) {
  SourceMarks marks = frame.view->marks(frame.cursor.done());
  if (!frame.withhold_outcome) return marks;
  if (!marks.shares.empty()) return {};
  if (frame.cursor.done() > 0) return marks;
  marks.role = Role::kRunning;
  for (Marker& marker : marks.markers) marker.role = Role::kRunning;
  return marks;
}

/// Returns the first line that is in sight.
Line draw_rows(const Canvas& canvas, Rect area, const Frame& frame) {
  const auto& rows = frame.listing->rows;
  const int count = static_cast<int>(rows.size());
  const int visible = std::min(count, static_cast<int>(area.h / kLowestCodeRow));
  if (visible == 0) return 0;
  const SourceMarks marks = marks_of(frame);
  const Columns columns(frame);
  const int natural =
      first_row(rows, frame.inspection ? frame.inspection->line : marks.line, visible);
  const int first = scroll_rows(canvas, area, {natural, visible, count}, frame.source_scroll,
                                Scroll::Pane::kSource);
  const float height = std::floor(std::min(kHighestCodeRow, area.h / visible));
  const std::span<const ListingRow> shown = std::span(rows).subspan(first, visible);
  for (const ListingRow& row : shown) {
    Rect rect = area.cut_top(height);
    if (row.line.number() == 0) {
      draw_file_name(canvas, rect, frame.trace->source.file_of(row.line).path);
      continue;
    }
    draw_row(canvas, rect, row, frame, columns, marks);
    // A wrapped line has its margin on the row with the most room.
    const auto own = std::ranges::equal_range(shown, row.line, {}, &ListingRow::line);
    if (&row != &*std::ranges::min_element(own, {}, &ListingRow::end_column)) continue;
    rect.cut_left(columns.x(row.end_column) + 4);
    rect.cut_right(10);
    draw_margin(canvas, rect, row.line, frame, marks);
  }
  return shown.front().line;
}

}  // namespace

float source_pane_width(const Frame& frame) { return Columns(frame).width; }

void draw_source_pane(const Canvas& canvas, Rect pane, const Frame& frame) {
  canvas.box(pane, Role::kPanel, kPanelRadius);
  const Rect header = pane.cut_top(48).inset(kMargin, 0);
  draw_divider(canvas, pane, pane.y);
  draw_header_remark(canvas, pane, frame);
  if (frame.inspection) {
    draw_inspector(canvas, pane, frame);
  } else if (frame.view->story().has_variables) {
    draw_variables(canvas, pane, frame);
  } else {
    draw_controls(canvas, pane, frame);
  }
  draw_header(canvas, header, frame, draw_rows(canvas, pane.inset(0, 12), frame));
}

}  // namespace warpwatch::viz
