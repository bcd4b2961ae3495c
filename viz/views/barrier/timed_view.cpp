#include "viz/views/barrier/timed_view.hpp"

#include <algorithm>
#include <cmath>

#include "viz/scene/icons.hpp"
#include "viz/text/numbers.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/targets.hpp"

namespace warpwatch::viz {

using analysis::Cycle;
using analysis::WarpStretch;

TimedView::TimedView(const Subject& subject, const trace::BlockLog& block,
                     analysis::SplitBarriers barriers)
    : trace_(subject.trace), words_(subject.words), block_(block), barriers_(std::move(barriers)) {
  story_.shown = {block.launch, block.block};
  story_.least_width = 920;
  story_.footnote =
      words_(trace_.device().kind == trace::DeviceKind::kEmulator ? "view.cycles_modelled"
                                                                  : "view.cycles_stretched");
}

void TimedView::set_steps(std::vector<Cycle> times, std::vector<Cycle> pages) {
  const auto put_in_order = [&](std::vector<Cycle>& list) {
    list.insert(list.end(), {0, std::max<Cycle>(barriers_.end, 1)});
    std::ranges::sort(list);
    list.erase(std::ranges::unique(list).begin(), list.end());
  };
  put_in_order(times_ = std::move(times));
  put_in_order(pages_ = std::move(pages));
  story_.steps = times_.size() - 1;
}

std::size_t TimedView::step_of(Cycle time) const {
  return std::min<std::size_t>(std::ranges::lower_bound(times_, time) - times_.begin(), steps());
}

double TimedView::now_at(const Cursor& cursor) const {
  return std::lerp<double>(times_[cursor.done()], times_[std::min(cursor.done() + 1, steps())],
                           cursor.motion());
}

Axis TimedView::axis_in(Rect area, const Cursor& cursor) const {
  const auto end =
      std::lower_bound(pages_.begin() + 1, pages_.end() - 1, static_cast<Cycle>(now_at(cursor)));
  return Axis{static_cast<double>(*std::prev(end)), static_cast<double>(*end), area.x + kNameColumn,
              area.right()}
      .zoomed(cursor.zoom);
}

void TimedView::draw_stretch(const Canvas& canvas, Rect bar, Role role) {
  if (bar.empty()) return;
  if (role == Role::kWaiting && bar.h >= 9 && bar.w >= 6) return canvas.hatch(bar, role);
  canvas.box(bar, role, std::min(4.F, bar.w / 2));
}

Point TimedView::draw_swatch(const Canvas& canvas, Point at, Role role, const std::string& label) {
  draw_stretch(canvas, Rect::around(at, 20, 16), role);
  return draw_legend_label(canvas, at, label);
}

void TimedView::draw_warps(const Canvas& canvas, Rect rows, const Axis& axis, double now) const {
  const int count = static_cast<int>(barriers_.warps.size());
  const bool has_several_blocks = barriers_.warps.back().block != &block_;
  for (int nth = 0; nth < count; ++nth) {
    const analysis::WarpTimeline& warp = barriers_.warps[nth];
    const Rect row = rows.row(nth, count);
    offer_warp(canvas, {row.x, row.y, kNameColumn - 8, row.h}, *warp.block, warp.warp);
    if (nth % label_interval(row.h) == 0) {
      canvas.text(row.left_middle(),
                  words_(has_several_blocks ? "barrier.phases.block_warp" : "view.warp",
                         {{"block", warp.block->block}, {"warp", warp.warp}}),
                  kNote.within(kNameColumn - 8));
    }
    float drawn = -1;
    for (auto stretch = std::ranges::upper_bound(
             warp.stretches, static_cast<Cycle>(std::max(axis.from, 0.)), {}, &WarpStretch::to);
         stretch != warp.stretches.end() &&
         static_cast<double>(stretch->from) < std::min(now, axis.to);
         ++stretch) {
      const bool waits = stretch->doing >= WarpStretch::Doing::kWait,
                 has_arrived = stretch->doing == WarpStretch::Doing::kWorkAfterArrival;
      const float height =
          waits ? std::min(row.h * 0.76F, 44.F) : std::min(row.h * 0.5F, has_arrived ? 16.F : 8.F);
      const Rect bar =
          axis.bar(Rect::around(row.centre(), row.w, height), static_cast<double>(stretch->from),
                   std::min(static_cast<double>(stretch->to), now));
      if (bar.right() < drawn + 1) continue;
      drawn = bar.right();
      draw_stretch(canvas, bar,
                   waits         ? Role::kWaiting
                   : has_arrived ? Role::kWritten
                                 : Role::kRunning);
    }
  }
}

void TimedView::draw_cycles(const Canvas& canvas, Rect rows, const Axis& axis, double now) const {
  canvas.hotspot(Rect::between(axis.left, rows.y, axis.right, rows.bottom()), Timeline{});
  if (axis.shows(now)) draw_playhead(canvas, axis.x(now), rows.y - 4, rows.bottom() + 4);
  draw_axis_labels(canvas, axis, rows.bottom() + kAxisHeight / 2, now);
}

SourceMarks TimedView::marks(std::size_t step) const {
  SourceMarks marks;
  for (const analysis::WarpTimeline& warp : barriers_.warps) {
    const WarpStretch* const stretch = warp.stretch_at(times_[step]);
    if (!stretch || warp.block != &block_) continue;
    const Role role = stretch->doing >= WarpStretch::Doing::kWait ? Role::kWaiting : Role::kRunning;
    marks.markers.push_back({warp.line_at(times_[step]), std::to_string(warp.warp), role});
    if (marks.line != 0 && role <= marks.role) continue;
    marks.line = marks.markers.back().line;
    marks.role = role;
  }
  return marks;
}

std::string TimedView::progress(std::size_t step) const {
  return words_("view.cycle", {{"now", decimal(static_cast<double>(times_[step]))},
                               {"all", decimal(static_cast<double>(times_.back()))}});
}

std::optional<Instant> TimedView::instant(std::size_t step) const {
  const auto next = std::ranges::upper_bound(barriers_.times, times_[step]);
  return instant_of(trace_, block_,
                    std::max<std::ptrdiff_t>(next - barriers_.times.begin(), 1) - 1);
}

std::optional<std::size_t> TimedView::step_at(const Instant& instant) const {
  const auto event = event_at(trace_, block_, instant);
  return event ? std::optional(step_of(barriers_.times[*event])) : std::nullopt;
}

}  // namespace warpwatch::viz
