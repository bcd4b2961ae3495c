// What lies under the pointer, and the marks on it and on what is selected.
#pragma once

#include <optional>

#include "viz/frame/frame.hpp"

namespace warpwatch::viz {

/// The topmost hotspot that takes a click there. Of a lattice, it is the one cell.
std::optional<Hotspot> clickable_at(const Scene& scene, Point pointer);

/// Outlines and names the thread, warp or cell under the pointer, if there is one, and outlines
/// all else that stands for it.
void add_hover(Scene& scene, Look look, const trace::Trace& trace, Point pointer);

/// Outlines whatever stands for the selected thread, warp or cell among the hotspots so far.
void ring_selection(const Canvas& canvas, const trace::Trace& trace, const Selection& selection);

/// Dims all but the caption, what stands for the selection, and what is under the pointer.
void add_spotlight(Scene& scene, const Frame& frame, std::optional<Point> pointer);

/// Dims the whole scene, for a dialog to stand out from.
void add_shade(Scene& scene);

/// Whether the trace has all that the selection names, logged or not.
bool exists_in(const trace::Trace& trace, const Selection& selection);

}  // namespace warpwatch::viz
