// The three pictures of the barrier view.
#pragma once

#include "viz/views/barrier/model.hpp"
#include "viz/views/view.hpp"

namespace warpwatch::viz {

/// The events that are done, those that will be after the next step, and how far that has got.
struct Transition {
  std::size_t events = 0, next = 0;
  float motion = 0;
};

void draw_gate(const Canvas& canvas, Rect area, const BarrierModel& model, Transition now);
void draw_waits(const Canvas& canvas, Rect area, const BarrierModel& model, Transition now,
                Zoom zoom);
/// The model must have an array.
void draw_shared_array(const Canvas& canvas, Rect area, const BarrierModel& model, Transition now);

/// Whether the warp's latest event is a read that came too early.
bool reads_early(const BarrierModel& model, int warp, std::size_t events);

}  // namespace warpwatch::viz
