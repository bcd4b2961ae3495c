// The shapes that carry a meaning beside its colour.
#pragma once

#include "viz/scene/canvas.hpp"

namespace warpwatch::viz {

enum class Icon : std::uint8_t {
  kPlay,
  kPause,
  kPrevious,
  kNext,
  kTick,
  kCross,
  kWarning,
  kChevron,
  kDiamond,
  kHexagon,
  kPointer,  ///< A rectangle with a tip on its right: something running.
};

/// Fills the rectangle.
void draw_icon(const Canvas& canvas, Icon icon, Rect rect, Paint paint);
void draw_icon(const Canvas& canvas, Icon icon, Point centre, float size, Paint paint);

/// A straight arrow whose tip is at `to`.
void draw_arrow(const Canvas& canvas, Point from, Point to, Pen pen);
/// Only the head of that arrow, for the end of a curve.
void draw_arrow_head(const Canvas& canvas, Point from, Point to, Pen pen);

/// The ring round what is happening now.
void draw_focus(const Canvas& canvas, Rect rect, float radius);
/// The vertical line at the present on a time axis.
void draw_playhead(const Canvas& canvas, float x, float top, float bottom);

}  // namespace warpwatch::viz
