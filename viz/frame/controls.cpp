#include <algorithm>

#include "viz/frame/sections.hpp"
#include "viz/scene/widgets.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::viz {
namespace {

constexpr float kChoicesHeight = 48, kLabelHeight = 40, kChartHeight = 104;

/// Whether every choice has a cost, and some differ.
bool has_costs(const Control& control) {
  const auto [least, most] = std::ranges::minmax(control.choices, {}, &Choice::cost);
  return least.cost.has_value() && least.cost != most.cost;
}

void offer_choices(const Canvas& canvas, Rect strip, const Control& control) {
  std::vector<std::string> labels;
  for (const Choice& choice : control.choices) labels.push_back(choice.label);
  const auto chosen = std::ranges::find_if(control.choices, &Choice::chosen);
  const auto cells = draw_choices(canvas, strip, labels, chosen - control.choices.begin());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    canvas.hotspot(cells[i], control.choices[i].action);
  }
}

void draw_costs(const Canvas& canvas, Rect chart, const Control& control) {
  const auto [least, most] = std::ranges::minmax(control.choices, {}, &Choice::cost);
  const int count = static_cast<int>(control.choices.size());
  for (int i = 0; i < count; ++i) {
    const Choice& choice = control.choices[i];
    const Role role = choice.cost == least.cost ? Role::kWritten
                      : choice.chosen           ? Role::kWaiting
                                                : Role::kSecondary;
    Rect column = chart.inset(3, 0).column(i, count);
    canvas.hotspot(column, choice.action);
    column.cut_bottom(8);
    const float height = std::max(4.F, (column.h - 28) * *choice.cost / std::max(1, *most.cost));
    canvas.box(column.cut_bottom(height).inset(column.w * 0.2F, 0),
               role == Role::kSecondary ? Role::kRule : role, 3);
    canvas.text(column.cut_bottom(28).centre(), std::to_string(*choice.cost),
                kStrongNote.in(text_role(role)).centred().within(column.w));
  }
}

/// Whether the label can stand beside the choices, which leaves more room for code.
bool fits_beside(const Canvas& canvas, const Control& control, float label_width, float width) {
  const float cell = (width - label_width) / control.choices.size();
  return std::ranges::all_of(control.choices, [&](const Choice& choice) {
    return canvas.width(choice.label, kStrongLabel) + 16 <= cell;
  });
}

}  // namespace

void draw_controls(const Canvas& canvas, Rect& pane, const Frame& frame) {
  if (frame.controls.empty()) return;

  pane.cut_bottom(kMargin - 8);
  for (auto control = frame.controls.rbegin(); control != frame.controls.rend(); ++control) {
    pane.cut_bottom(8);
    Rect strip = pane.cut_bottom(kChoicesHeight).inset(kMargin, 0);
    const bool charted = has_costs(*control) && !frame.withhold_outcome;
    if (charted) draw_costs(canvas, pane.cut_bottom(kChartHeight).inset(kMargin, 0), *control);
    const float label_width = std::max(160.F, canvas.width(control->label, kStrongLabel) + kGap);
    const bool beside = !charted && frame.controls.size() > 1 &&
                        fits_beside(canvas, *control, label_width, strip.w);
    Rect label =
        beside ? strip.cut_left(label_width) : pane.cut_bottom(kLabelHeight).inset(kMargin, 0);
    label.cut_left(
        canvas.text(label.left_middle(), control->label, kStrongLabel.within(label.w)).w + 12);
    if (charted) {
      canvas.text(label.left_middle(), frame.view->story().cost_name, kNote.within(label.w));
    }
    offer_choices(canvas, strip, *control);
  }
}

}  // namespace warpwatch::viz
