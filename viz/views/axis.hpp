// A horizontal scale, with its ticks and labels.
#pragma once

#include <string_view>
#include <vector>

#include "viz/views/view.hpp"

namespace warpwatch::viz {

/// Maps a span of values, such as cycles, to a span of x.
struct Axis {
  double from = 0, to = 1;
  float left = 0, right = 1;

  Axis zoomed(Zoom zoom) const;
  /// Not clamped.
  float x(double value) const;
  double value(float x) const;
  bool shows(double value) const { return from <= value && value <= to; }
  /// The part of `row` between two values, cut to the axis.
  Rect bar(Rect row, double start, double end) const;
  /// Round values about `spacing` apart on screen.
  std::vector<double> ticks(float spacing) const;
};

/// Labels the ticks, as multiples of `unit`, on the line at `y`. They make way for the word "now"
/// if `now` is on the axis. The last label gets the `suffix`.
void draw_axis_labels(const Canvas& canvas, const Axis& axis, float y, double now, double unit = 1,
                      std::string_view suffix = {});

}  // namespace warpwatch::viz
