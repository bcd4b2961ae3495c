// The pieces that several views are built from.
#pragma once

#include <string>
#include <string_view>

#include "viz/scene/icons.hpp"
#include "viz/views/view.hpp"

namespace warpwatch::viz {

inline constexpr float kPadding = 32;
inline constexpr float kHeadingHeight = 60;

/// A title with a quieter remark after it, cut to the strip. Returns where they end.
float draw_heading(const Canvas& canvas, Rect strip, std::string_view title,
                   std::string_view remark = {});

/// The line between two sections of a panel.
void draw_divider(const Canvas& canvas, Rect panel, float y);

/// The label of a legend's entry, whose swatch the caller draws at `at`, at most 20 wide.
/// Returns the place of the next swatch.
Point draw_legend_label(const Canvas& canvas, Point at, std::string_view label);

/// A box in a role's fill and shape, with a label that can be read on it, if that fits.
void draw_tag(const Canvas& canvas, Rect rect, Role role, std::string_view label = {});

/// A large figure over its explanation, centred in the area.
void draw_figure(const Canvas& canvas, Rect area, std::string_view figure, std::string_view label,
                 Role role = Role::kText);

/// Cuts a cell's name before its subscript if it is too wide: `temper…[310]`.
std::string fit_name(const Canvas& canvas, const std::string& name, TextStyle style);
/// A name over its value, in a box.
void draw_value_card(const Canvas& canvas, Rect card, const std::string& name,
                     std::string_view value, Paint edge, Paint fill);

/// Of `count` rows `pitch` apart, every how many can bear a label.
int label_interval(float pitch);

struct RowWindow {
  int natural = 0, visible = 0, count = 0;
};
/// Lets the wheel scroll an area that shows `visible` of `count` rows, and marks its right edge.
/// Returns the first row to show, which is `natural` until the user scrolls.
int scroll_rows(const Canvas& canvas, Rect area, RowWindow rows, int scrolled,
                Scroll::Pane pane = Scroll::Pane::kStage);
/// The first of `visible` rows out of `count` to show, so that `focus` is among them.
std::size_t first_visible(std::size_t focus, std::size_t visible, std::size_t count);

}  // namespace warpwatch::viz
