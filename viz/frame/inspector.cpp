// Under the source: the selected line's findings, counters, PTX and SASS.
#include <algorithm>

#include "viz/frame/sections.hpp"
#include "viz/scene/widgets.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::viz {
namespace {

constexpr float kInspectorTitle = 52, kInspectorRow = 27, kMostShare = 0.55F;

struct InspectorRow {
  RichText text;
  TextStyle style;
};

std::vector<InspectorRow> rows_of(const Canvas& canvas, const Inspection& inspection, float width) {
  std::vector<InspectorRow> rows;
  const TextStyle prose = kNote.in(Role::kText).within(width);
  for (const RichText& remark : inspection.remarks) {
    for (RichText& line : canvas.wrap(remark, prose)) rows.push_back({std::move(line), prose});
  }
  if (!inspection.ptx.empty()) rows.push_back({{{canvas.words()("frame.line.ptx")}}, kStrongNote});
  const TextStyle code = kNote.with(Face::kMono).within(width);
  for (const std::string& instruction : inspection.ptx) rows.push_back({{{instruction}}, code});
  if (!inspection.sass && inspection.why_no_sass.empty()) return rows;
  rows.push_back({{{canvas.words()("frame.line.sass")}}, kStrongNote});
  if (inspection.sass && !inspection.sass->empty()) {
    for (const std::string& instruction : *inspection.sass) rows.push_back({{{instruction}}, code});
    return rows;
  }
  const std::string why =
      inspection.sass ? canvas.words()("frame.line.merged_sass")
                      : canvas.words()("frame.line.no_sass", {{"why", inspection.why_no_sass}});
  for (RichText& line : canvas.wrap({{why}}, prose)) rows.push_back({std::move(line), prose});
  return rows;
}

void draw_title(const Canvas& canvas, Rect strip, const Inspection& inspection) {
  const Rect close = strip.cut_right(36);
  draw_icon(canvas, Icon::kCross, close.centre(), 16, Role::kSecondary);
  canvas.hotspot(close, InspectLine{});
  if (inspection.offers_as_written) {
    strip.cut_right(8);
    cut_button(canvas, strip, canvas.words()("frame.as_written"), RunCommand::kAsWritten);
  }
  draw_heading(canvas, strip, canvas.words()("frame.line.title", {{"line", inspection.line}}));
}

}  // namespace

void draw_inspector(const Canvas& canvas, Rect& pane, const Frame& frame) {
  const std::vector<InspectorRow> rows = rows_of(canvas, *frame.inspection, pane.w - 2 * kMargin);
  const int count = static_cast<int>(rows.size());
  const int visible =
      std::min(count, static_cast<int>((pane.h * kMostShare - kInspectorTitle) / kInspectorRow));
  pane.cut_bottom(12);
  Rect area = pane.cut_bottom(kInspectorTitle + visible * kInspectorRow);
  draw_divider(canvas, area, area.y);
  draw_title(canvas, area.cut_top(kInspectorTitle).inset(kMargin, 0), *frame.inspection);
  const int first = scroll_rows(canvas, area, {0, visible, count}, frame.inspector_scroll,
                                Scroll::Pane::kInspector);
  area = area.inset(kMargin, 0);
  for (int i = first; i < first + visible; ++i) {
    canvas.text(area.cut_top(kInspectorRow).left_middle(), rows[i].text, rows[i].style);
  }
}

}  // namespace warpwatch::viz
