#include <algorithm>
#include <ranges>
#include <utility>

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

/// With a neighbour on each side, every choice can still be reached.
void keep_around_chosen(std::vector<Choice>& choices, std::ptrdiff_t most) {
  if (std::ssize(choices) <= most) return;
  const auto chosen = std::ranges::find_if(choices, &Choice::chosen) - choices.begin();
  const auto first = std::clamp<std::ptrdiff_t>(chosen - most / 2, 0, std::ssize(choices) - most);
  choices = {choices.begin() + first, choices.begin() + first + most};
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

Rect bounds_of(const Primitive& primitive) {
  if (const auto* box = std::get_if<Box>(&primitive.shape)) return box->rect;
  if (const auto* text = std::get_if<Text>(&primitive.shape)) return text->box;
  const auto* path = std::get_if<Path>(&primitive.shape);
  const std::vector<Point>& points =
      path ? path->points : std::get<Polygon>(primitive.shape).corners;
  if (points.empty()) return {};
  const auto [left, right] = std::ranges::minmax(points, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(points, {}, &Point::y);
  return Rect::between(left.x, top.y, right.x, bottom.y);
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

void draw_lone_controls(const Canvas& canvas, Rect& strip, const Frame& frame) {
  constexpr float kToggleWidth = 76;
  for (const SwitchControl& control : std::views::reverse(frame.switches)) {
    const std::string label = canvas.words()("frame.line.title", {{"line", control.line}});
    const float width = canvas.width(label, kLabel) + kToggleWidth + 2 * kGap;
    if (width > strip.w / 2) return;
    Rect room = strip.cut_right(width);
    room.cut_left(kGap / 2);

    canvas.hotspot(room, FlipSwitch{control.line});
    room.cut_left(canvas.text(room.left_middle(), label, kLabel).w + kGap / 2);
    draw_toggle(canvas, room.left_middle(), control.on);
  }
  if (frame.controls.empty()) return;
  Control knob = frame.controls.front();
  if (!holds<SetKnob>(knob.choices.front().action)) return;
  float widest = 0;
  for (const Choice& choice : knob.choices) {
    widest = std::max(widest, canvas.width(choice.label, kStrongLabel) + 2 * kGap);
  }
  keep_around_chosen(knob.choices, std::max(3, static_cast<int>(strip.w / 2 / widest)));
  const float width = std::min(strip.w * 0.6F, widest * static_cast<float>(knob.choices.size()));
  offer_choices(canvas, strip.cut_right(width).inset(0, 4), knob);
  strip.cut_right(kGap);
}

void remove_buttons(Scene& scene) {
  std::vector<Rect> buttons;
  for (const Hotspot& hotspot : std::exchange(scene.hotspots, {})) {
    if (holds<ShowView, Menu, Tool, RunCommand>(hotspot.action)) {
      buttons.push_back(hotspot.rect.inset(-4, -4));
    }
  }
  std::erase_if(scene.primitives, [&](const Primitive& primitive) {
    const Rect place = bounds_of(primitive);
    return std::ranges::any_of(buttons, [&](Rect button) {
      return button.contains({place.x, place.y}) &&
             button.contains({place.right(), place.bottom()});
    });
  });
}

}  // namespace warpwatch::viz
