#include <algorithm>

#include "viz/frame/sections.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

void draw_buttons(const Canvas& canvas, Rect area, const Frame& frame) {
  const auto skip = [&](Icon icon, Button button) {
    const Rect rect = area.cut_left(68);
    draw_icon(canvas, icon, rect.centre(), 22, Role::kText);
    canvas.hotspot(rect, button);
  };
  skip(Icon::kPrevious, Button::kPreviousMoment);
  const Rect play = area.cut_left(72);
  canvas.circle(play.centre(), 28, Role::kText);
  draw_icon(canvas, frame.playing ? Icon::kPause : Icon::kPlay, play.centre(), 23,
            Role::kBackground);
  canvas.hotspot(play, Button::kPlay);
  skip(Icon::kNext, Button::kNextMoment);
  draw_button(canvas, Rect::around(area.centre(), 68, 40),
              decimal(frame.speed, frame.speed < 1 ? 1 : 0) + "×", Button::kSpeed);
}

/// The present moment's label goes first, and the others where they find room.
void draw_labels(const Canvas& canvas, const Axis& axis, float y, const Frame& frame) {
  const Story& story = frame.view->story();
  const Moment& present = moment_at(story, frame.cursor.position);
  std::vector<Rect> taken;
  const auto place = [&](const Moment& moment, TextStyle style) {
    const float width = canvas.width(moment.label, kStrongNote);
    const float x =
        std::clamp(axis.x(moment.step) - width / 2, axis.left - 8, axis.right + 8 - width);
    const Rect room{x - 8, y - 14, width + 16, 28};
    if (std::ranges::any_of(taken, [&](Rect other) { return !other.intersection(room).empty(); })) {
      return;
    }
    taken.push_back(room);
    canvas.text(room.centre(), moment.label, style.centred());
    canvas.hotspot(room, Seek{static_cast<double>(moment.step)});
  };
  place(present, kStrongNote);
  for (const Moment& moment : story.moments) place(moment, kNote);
}

void draw_track(const Canvas& canvas, Rect area, const Frame& frame) {
  const Axis axis{0, static_cast<double>(frame.view->steps()), area.x, area.right()};
  const float y = area.y + 34, head = axis.x(frame.cursor.position);
  canvas.line({axis.left, y}, {axis.right, y}, {Role::kRule, 6});
  canvas.line({axis.left, y}, {head, y}, {Role::kText, 6});
  canvas.hotspot({area.x, y - 20, area.w, 40}, Scrub{});
  for (const Moment& moment : frame.view->story().moments) {
    const Rect dot = Rect::around({axis.x(moment.step), y}, 16, 16);
    const bool passed = static_cast<double>(moment.step) <= frame.cursor.position;
    canvas.outline(dot, {passed ? Role::kText : Role::kSecondary}, 8,
                   passed ? Role::kText : Role::kBackground);
  }
  canvas.outline(Rect::around({head, y}, 30, 30), {Role::kInk, 2.5F}, 15, Role::kNow);
  draw_labels(canvas, axis, y + 36, frame);
}

}  // namespace

void draw_transport(const Canvas& canvas, Rect strip, const Frame& frame) {
  const View& view = *frame.view;
  draw_buttons(canvas, strip.cut_left(304), frame);
  strip.cut_left(40);
  strip.cut_right(8);
  const TextStyle style = kStrongLabel.right();
  const Rect figure =
      strip.cut_right(std::max(220.F, canvas.width(view.progress(view.steps()), style) + 60));
  canvas.text(figure.right_middle(), view.progress(frame.cursor.done()),
              style.within(figure.w - 20));
  if (view.steps() > 0) draw_track(canvas, strip, frame);
}

}  // namespace warpwatch::viz
