// The three pictures of the barrier view.
#pragma once

#include "viz/views/axis.hpp"
#include "viz/views/barrier/model.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::viz {

/// The events that are done, those that will be after the next step, and how far that has got.
struct Transition {
  std::size_t events = 0, next = 0;
  float motion = 0;
};

void draw_gate(const Canvas& canvas, Rect area, const BarrierModel& model, Transition now);
/// The axis spans at least `least_cycles`, so that two runs can share a scale.
void draw_waits(const Canvas& canvas, Rect area, const BarrierModel& model, Transition now,
                Zoom zoom, std::uint64_t least_cycles);
/// One row of that chart up to `clock`, with the waits of one page of rounds.
void draw_warp_waits(const Canvas& canvas, Rect row, const Axis& axis, const BarrierModel& model,
                     int warp, double clock, std::size_t first_round);
std::size_t first_round_on_page(const BarrierModel& model, std::size_t events);
/// The model must have an array.
void draw_shared_array(const Canvas& canvas, Rect area, const BarrierModel& model, Transition now);

SourceMarks warp_marks(const BarrierModel& model, std::size_t events);

/// Null unless the warp's latest event is a read that came out of turn.
const analysis::EarlyRead* reads_early(const BarrierModel& model, int warp, std::size_t events);

}  // namespace warpwatch::viz
