// A warp as a row of 32 lanes, and the wires that leave it.
#pragma once

#include <functional>

#include "analysis/names.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::viz {

/// Lanes outside `active` are dots, and each other has the fill of its role: kRaised, kRunning,
/// kWaiting (round) or kWrong. In a narrow row only some bear their numbers.
void draw_lane_row(const Canvas& canvas, Rect row, trace::LaneMask active,
                   const std::function<Role(int lane)>& role);

/// Of 32 columns this far apart, every how many can bear a number.
int number_interval(float pitch);

/// The colour of words on a role's fill.
Role ink_on(Role fill);
/// A box in a role's fill and shape, with a label that can be read on it, if that fits.
void draw_tag(const Canvas& canvas, Rect rect, Role role, std::string_view label = {});

/// Leaves and arrives vertically. `share` of it is drawn, from `from`. Returns where it ends.
Point draw_wire(const Canvas& canvas, Point from, Point to, Pen pen, float share = 1);

/// A large figure over its explanation, centred in the area.
void draw_figure(const Canvas& canvas, Rect area, std::string_view figure, std::string_view label,
                 Role role = Role::kText);

/// `in[ ]`, so that a name in a sentence is not taken for a word.
inline std::string array_text(const analysis::Array& array) {
  return array.shape.empty() ? array.name : array.name + "[ ]";
}

}  // namespace warpwatch::viz
