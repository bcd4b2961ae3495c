// A view that can answer its question with several pictures calls them aspects. It picks the one
// that the run calls for, unless its name says which: "grid/limits".
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "viz/views/view.hpp"

namespace warpwatch::viz {

/// Every aspect can be drawn this narrow, so that two runs fit side by side.
inline constexpr float kNarrowStage = 930;

struct Aspect {
  /// Such as "grid/limits", worded by the text "grid.aspect.limits".
  std::string name;
  std::function<std::unique_ptr<View>()> make;
};

/// The aspect that the subject names if it is among them, and else the first.
std::unique_ptr<View> make_aspect(const Subject& subject, const std::vector<Aspect>& aspects);

/// Cuts the buttons of the story's aspects off the right of a heading.
void draw_aspect_buttons(const Canvas& canvas, Rect& strip, const Story& story);

/// Cuts the heading off the top of the stage, with the buttons of the story's aspects on its right.
void draw_stage_heading(const Canvas& canvas, Rect& stage, const Story& story,
                        std::string_view title, std::string_view remark);

}  // namespace warpwatch::viz
