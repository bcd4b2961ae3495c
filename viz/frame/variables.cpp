// Under the source: one thread's variables, with those lit that have just changed.
#include <algorithm>

#include "viz/frame/sections.hpp"
#include "viz/scene/widgets.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::viz {
namespace {

constexpr float kOwnerHeight = 56, kChipRow = 38, kChipPadding = 10, kChipGap = 6;
/// The same at every step, so that the code above stands still.
constexpr int kChipRows = 4;

struct Chip {
  const ShownVariable* variable = nullptr;
  std::string text;
  int row = 0;
  float x = 0, width = 0;
};

std::vector<Chip> lay_out_chips(const Canvas& canvas, const std::vector<ShownVariable>& variables,
                                TextStyle style) {
  std::vector<Chip> chips;
  float x = 0;
  int row = 0;
  for (const ShownVariable& variable : variables) {
    std::string text = canvas.elide(variable.name + " = " + variable.value, style);
    const float width = canvas.width(text, style) + 2 * kChipPadding;
    if (x > 0 && x + width > style.max_width + 2 * kChipPadding) {
      x = 0;
      ++row;
    }
    chips.push_back({&variable, std::move(text), row, x, width});
    x += width + kChipGap;
  }
  return chips;
}

}  // namespace

void draw_variables(const Canvas& canvas, Rect& pane, const Frame& frame) {
  const SourceMarks marks = frame.view->marks(frame.cursor.done());
  Rect area = pane.cut_bottom(kOwnerHeight + kChipRows * kChipRow + 10);
  draw_divider(canvas, area, area.y);
  Rect title = area.cut_top(kOwnerHeight).inset(kMargin, 0);
  if (frame.view->steps() > 0) {
    cut_button(canvas, title, "→", Transport::kNextStep);
    cut_button(canvas, title, "←", Transport::kPreviousStep);
  }
  canvas.text(title.left_middle(), marks.owner, kStrongLabel.within(title.w));

  const TextStyle style =
      kNote.with(Face::kMono).in(Role::kText).within(area.w - 2 * (kMargin + kChipPadding));
  const std::vector<Chip> chips = lay_out_chips(canvas, marks.variables, style);
  if (chips.empty()) return;
  const auto changed =
      std::ranges::find_if(chips, [](const Chip& chip) { return chip.variable->has_changed; });
  const RowWindow rows{changed == chips.end() ? chips.back().row : changed->row, kChipRows,
                       chips.back().row + 1};
  const int first =
      scroll_rows(canvas, area, rows, frame.inspector_scroll, Scroll::Pane::kInspector);
  for (const Chip& chip : chips) {
    if (chip.row < first || chip.row >= first + kChipRows) continue;
    const Rect rect{area.x + kMargin + chip.x, area.y + kChipRow * (chip.row - first), chip.width,
                    kChipRow - kChipGap};
    const bool is_lit = chip.variable->has_changed;
    canvas.box(rect, is_lit ? Role::kNow : Role::kRaised, 6);
    canvas.text({rect.x + kChipPadding, rect.centre().y}, chip.text,
                is_lit ? style.with(Face::kMonoBold).in(Role::kInk) : style);
  }
}

}  // namespace warpwatch::viz
