// How buttons, switches and choices look, in the picture and in the editor alike.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "viz/scene/canvas.hpp"

namespace warpwatch::viz {

inline constexpr float kButtonHeight = 40, kButtonGap = 12;

float button_width(const Canvas& canvas, std::string_view label);
/// Cuts a button's place, and the gap before it, off the right of the strip.
Rect cut_button_room(Rect& strip, float width, float gap = kButtonGap);

/// `ground` lies behind one that is not filled.
void draw_button_face(const Canvas& canvas, Rect rect, std::string_view label, bool filled,
                      Role ground = Role::kNone);
void draw_button(const Canvas& canvas, Rect rect, std::string_view label, Action action,
                 bool filled = false);
void cut_button(const Canvas& canvas, Rect& strip, std::string_view label, Action action,
                float gap = kButtonGap);

/// An on/off pill whose left edge is at the point. Returns its box.
Rect draw_toggle(const Canvas& canvas, Point left_middle, bool on);

/// Labels side by side, of which the one at `chosen`, if any, is lit. Returns each one's box.
std::vector<Rect> draw_choices(const Canvas& canvas, Rect strip,
                               const std::vector<std::string>& labels, int chosen);

}  // namespace warpwatch::viz
