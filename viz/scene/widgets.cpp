#include "viz/scene/widgets.hpp"

#include <utility>

namespace warpwatch::viz {

float button_width(const Canvas& canvas, std::string_view label) {
  return canvas.width(label, kStrongLabel) + 44;
}

Rect cut_button_room(Rect& strip, float width, float gap) {
  const Rect room = strip.cut_right(width);
  strip.cut_right(gap);
  return Rect::around(room.centre(), room.w, kButtonHeight);
}

void draw_button_face(const Canvas& canvas, Rect rect, std::string_view label, bool filled,
                      Role ground) {
  if (filled) {
    canvas.box(rect, Role::kText, 8);
  } else {
    canvas.outline(rect, {}, 8, ground);
  }
  canvas.text(rect.centre(), label,
              kStrongLabel.in(filled ? Role::kPanel : Role::kText).centred().within(rect.w));
}

void draw_button(const Canvas& canvas, Rect rect, std::string_view label, Action action,
                 bool filled) {
  draw_button_face(canvas, rect, label, filled);
  canvas.hotspot(rect, std::move(action));
}

void cut_button(const Canvas& canvas, Rect& strip, std::string_view label, Action action,
                float gap) {
  draw_button(canvas, cut_button_room(strip, button_width(canvas, label), gap), label,
              std::move(action));
}

Rect draw_toggle(const Canvas& canvas, Point left_middle, bool on) {
  const float y = left_middle.y;
  const Rect pill{left_middle.x, y - 14, 72, 28};
  if (on) {
    canvas.box(pill, Role::kText, pill.h);
    canvas.circle({pill.right() - 14, y}, 10, Role::kPanel);
  } else {
    canvas.outline(pill, {Role::kSecondary, 2}, pill.h, Role::kRaised);
    canvas.circle({pill.x + 14, y}, 9, Role::kSecondary);
  }
  canvas.text({pill.centre().x + (on ? -10 : 10), y - 1},
              canvas.words()(on ? "frame.on" : "frame.off"),
              kStrongNote.in(on ? Role::kPanel : Role::kText).centred());
  return pill;
}

std::vector<Rect> draw_choices(const Canvas& canvas, Rect strip,
                               const std::vector<std::string>& labels, int chosen) {
  canvas.box(strip, Role::kRaised, 10);
  std::vector<Rect> cells;
  const int count = static_cast<int>(labels.size());
  for (int i = 0; i < count; ++i) {
    const Rect cell = cells.emplace_back(strip.inset(3, 4).column(i, count));
    if (i == chosen) canvas.box(cell, Role::kText, 8);
    const TextStyle style = i == chosen ? kStrongLabel.in(Role::kPanel) : kLabel;
    canvas.text(cell.centre(), labels[i], style.centred().within(cell.w - 2));
  }
  return cells;
}

}  // namespace warpwatch::viz
