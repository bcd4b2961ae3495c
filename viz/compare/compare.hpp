// Two runs on one stage, as run A and run B.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "viz/views/view.hpp"

namespace warpwatch::viz {

/// Compares `shown.trace`, whose source is on screen, with `other.trace`. The streams and profile
/// views put them on one axis; the barrier and memory views compare results where the two computed
/// the same thing; any other view is drawn twice.
std::unique_ptr<View> make_comparison(std::string_view view, const Subject& shown,
                                      const Subject& other);

/// Null where the runs leave no results that can be paired.
std::unique_ptr<View> make_results_view(const Subject& shown, const trace::Trace& other);
std::unique_ptr<View> make_side_by_side(std::string_view view, Subject shown, Subject other);

inline constexpr float kSideHeaderHeight = 56;

/// Cuts the strip that names a side off the top of its panel.
void draw_side_header(const Canvas& canvas, Rect& side, std::string_view letter,
                      const std::string& title, const RichText& figure);
/// Parts the stage with a gap, and gives its left and right.
std::pair<Rect, Rect> split_stage(const Canvas& canvas, Rect stage);

}  // namespace warpwatch::viz
