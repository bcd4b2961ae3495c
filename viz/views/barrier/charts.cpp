// The lower half of the barrier view: who waits, and the shared array.
#include <algorithm>
#include <cmath>

#include "analysis/names.hpp"
#include "viz/views/axis.hpp"
#include "viz/views/barrier/sections.hpp"
#include "viz/views/cell_grid.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/targets.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using trace::kNone;

constexpr float kChartFootHeight = 44, kHighestWaitRow = 34;
/// With more rounds than this, the chart shows one page of them at a time.
constexpr std::size_t kRoundsOnPage = 12;

/// A short first round would be a sliver of the whole page, so the axis grows by stages.
double fitted_span(const BarrierModel& model, std::size_t events, double from, double whole) {
  constexpr double kStage = 4;
  const trace::EventIndex opened =
      model.rounds.empty() ? kNone : model.rounds[model.round_at(events)].opened;
  if (opened == kNone) return whole;
  const double needed =
      static_cast<double>(model.clock(std::max<std::size_t>(events, opened + 1))) - from;
  while (whole > 1 && needed * kStage < whole) whole /= kStage;
  return whole;
}

}  // namespace

std::size_t first_round_on_page(const BarrierModel& model, std::size_t events) {
  return model.round_at(events) / kRoundsOnPage * kRoundsOnPage;
}

void draw_warp_waits(const Canvas& canvas, Rect row, const Axis& axis, const BarrierModel& model,
                     int warp, double clock, std::size_t first_round) {
  const auto& stops = model.stops[warp];
  if (stops.size() < 2) return;
  const auto clock_at = [&](trace::EventIndex event) {
    return event == kNone ? clock : std::min<double>(clock, model.block.events[event].clock);
  };
  const Rect line = row.inset(0, row.h / 2 - std::min(4.F, row.h * 0.3F));
  canvas.box(axis.bar(line, clock_at(stops[1].from), clock_at(stops.back().from)), Role::kRunning,
             4);
  for (std::size_t i = first_round; i < std::min(first_round + kRoundsOnPage, model.rounds.size());
       ++i) {
    const analysis::BarrierRound& round = model.rounds[i];
    const trace::EventIndex arrival = round.arrivals[warp];
    if (arrival == kNone ||
        model.stop(warp, arrival + std::size_t{1}).phase != WarpPhase::kWaiting) {
      continue;
    }
    const Rect bar =
        axis.bar(row.inset(0, row.h * 0.12F), clock_at(arrival), clock_at(round.opened));
    if (bar.h < 9 || bar.w < 6) {
      canvas.box(bar, Role::kWaiting, 1);
    } else {
      canvas.hatch(bar, Role::kWaiting);
    }
  }
}

void draw_waits(const Canvas& canvas, Rect area, const BarrierModel& model, Transition now,
                Zoom zoom, std::uint64_t least_cycles) {
  const Catalog& words = canvas.words();
  const int warps = model.warp_count();
  draw_heading(canvas, area.cut_top(kHeadingHeight - 4), words("barrier.waits"),
               words("barrier.in_cycles"));
  area.h = std::min(area.h - kChartFootHeight, kHighestWaitRow * warps);
  const Rect labels = area.cut_left(92);
  area.cut_right(76);  // For the totals, which follow the playhead.

  const auto& rounds = model.rounds;
  const std::size_t page = first_round_on_page(model, now.events);
  const std::size_t end = page + kRoundsOnPage < rounds.size()
                              ? rounds[page + kRoundsOnPage].first_arrival
                              : model.block.events.size();
  const double from = model.clock(page == 0 ? 0 : rounds[page - 1].last_arrival);
  double to = std::max(model.clock(end), rounds.size() > kRoundsOnPage ? 0 : least_cycles);
  if (least_cycles == 0 && zoom == Zoom{}) {
    to = from + fitted_span(model, now.events, from, to - from);
  }
  const Axis axis = Axis{from, to, area.x, area.right()}.zoomed(zoom);
  const double clock =
      std::lerp<double>(model.clock(now.events), model.clock(now.next), now.motion);
  canvas.hotspot(area, Timeline{});
  for (int warp = 0; warp < warps; ++warp) {
    const Rect row = area.row(warp, warps);
    draw_warp_waits(canvas, row, axis, model, warp, clock, page);
    offer_warp(canvas, {labels.x, row.y, labels.w - 8, row.h}, model.block, warp);
    if (warp % label_interval(row.h) != 0) continue;
    canvas.text({labels.x, row.centre().y}, words("view.warp", {{"warp", warp}}), kNote);
    if (const std::uint64_t waited = model.waited(warp, now.events); waited > 0) {
      canvas.text({std::clamp(axis.x(clock), axis.left, axis.right) + 10, row.centre().y},
                  brief(static_cast<double>(waited)), kStrongNote.in(Role::kWaitingText));
    }
  }
  if (axis.shows(clock)) draw_playhead(canvas, axis.x(clock), area.y - 4, area.bottom() + 4);
  draw_axis_labels(canvas, axis, area.bottom() + kChartFootHeight / 2, clock);
}

void draw_shared_array(const Canvas& canvas, Rect area, const BarrierModel& model, Transition now) {
  const Catalog& words = canvas.words();
  const analysis::SharedHistory& array = *model.array;
  const auto done = [&](trace::EventIndex event) { return event < now.events; };
  const std::string name =
      analysis::array_at(model.trace, model.block.launch, {array.region, 0}).name;
  const Rect heading = area.cut_top(kHeadingHeight - 4);
  area.cut_bottom(kChartFootHeight);
  const CellGrid grid(area, array.first_write.size());
  draw_heading(canvas, heading, words("barrier.array", {{"name", name}}),
               words(grid.group() > 1 ? "barrier.written_grouped" : "barrier.written",
                     {{"written", decimal(std::ranges::count_if(array.first_write, done))},
                      {"all", decimal(array.first_write.size())},
                      {"group", grid.group()}}));

  grid.draw(canvas, [&](std::size_t cell) {
    return done(array.first_early_read[cell]) ? CellState::kWrong
           : done(array.first_write[cell])    ? CellState::kWritten
                                              : CellState::kEmpty;
  });
  const auto bytes = static_cast<std::uint32_t>(grid.group() * array.cell_bytes);
  offer_cell(canvas, grid.rect(), model.block, {{array.region, 0}, bytes},
             grid.lattice(array.cell_bytes));
  Point at{grid.rect().x + 8, grid.rect().bottom() + kChartFootHeight / 2};
  const auto entry = [&](CellState state, const std::string& label) {
    draw_cell(canvas, Rect::around(at, 15, 19), state);
    at = draw_legend_label(canvas, at, label);
  };
  entry(CellState::kWritten, words("barrier.legend.written"));
  entry(CellState::kEmpty, words("barrier.legend.unwritten"));
  if (model.early_reads(now.events) > 0) {
    entry(CellState::kWrong,
          words(model.has_overwritten_read() ? "barrier.legend.amiss" : "barrier.legend.early"));
  }
}

}  // namespace warpwatch::viz
