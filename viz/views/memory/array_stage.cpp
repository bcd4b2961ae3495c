#include "viz/views/memory/array_stage.hpp"

#include <algorithm>

#include "viz/views/lanes.hpp"
#include "viz/views/memory/pictures.hpp"
#include "viz/views/targets.hpp"

namespace warpwatch::viz {
namespace {

constexpr float kArrayTitleHeight = 34, kLaneHeight = 32, kWireRoom = 38, kWarpLabel = 58;
constexpr float kArrowHead = 14;
constexpr std::size_t kMostInBand = 3;

float wanted_height(const std::vector<ArrayPanel>& band, float pitch) {
  std::size_t rows = 0;
  for (const ArrayPanel& panel : band) rows = std::max(rows, panel.row_count());
  return static_cast<float>(std::min<std::size_t>(rows, 32)) * (band.size() > 1 ? 22 : pitch);
}

/// Of many arrays, the page that holds the latest one accessed.
std::span<const ArrayPanel> page(const std::vector<ArrayPanel>& band, std::size_t done) {
  const auto latest = std::ranges::max_element(band, {}, [&](const ArrayPanel& panel) {
    const auto& steps = panel.state().steps;
    const auto next = std::ranges::lower_bound(steps, done);
    return next == steps.begin() ? 0 : *(next - 1) + 1;
  });
  const std::size_t count = std::min(band.size(), kMostInBand);
  const std::size_t first = (latest - band.begin()) / kMostInBand * kMostInBand;
  return std::span(band).subspan(std::min(first, band.size() - count), count);
}

/// From a lane to the edge of the array, and straight on to the cell, with a head where it ends.
void draw_lead_wire(const Canvas& canvas, Point lane, Point edge, Point cell, bool is_load, Pen pen,
                    float share) {
  const float inward = edge.y < lane.y ? -kArrowHead : kArrowHead;
  if (is_load) {
    if (share > 0) canvas.line(cell, edge, pen);
    const Point tip = draw_wire(canvas, edge, {lane.x, lane.y + inward}, pen, share);
    return draw_arrow_head(canvas, tip, {tip.x, tip.y - inward}, pen);
  }
  const Point before{cell.x, cell.y - inward};
  const bool near_edge = (before.y - edge.y) * inward < 0;
  Point tip = draw_wire(canvas, lane, near_edge ? before : edge, pen, share);
  if (share >= 1 && !near_edge) canvas.line(std::exchange(tip, before), before, pen);
  draw_arrow_head(canvas, tip, {tip.x, tip.y + inward}, pen);
}

}  // namespace

ArrayStage::ArrayStage(const Subject& subject, const analysis::MemoryReplay& replay,
                       const analysis::MemoryReplay::ArrayState* focus)
    : trace_(subject.trace) {
  const auto& arrays = replay.arrays();
  const bool any_shared = std::ranges::any_of(arrays, [](auto& each) { return each.is_shared; });
  for (const auto& state : arrays) {
    bool above = any_shared ? state.is_shared : !state.is_written;
    if (focus && !focus->is_shared) above = &state == focus;
    const trace::LaunchId launch = replay.at(state.steps[0]).block->launch;
    bands_[above ? 0 : 1].emplace_back(trace_, replay, state,
                                       row_width_of(subject, launch, state.region, state.array));
  }
  if (bands_[0].empty()) std::swap(bands_[0], bands_[1]);
}

void ArrayStage::draw(const Canvas& canvas, Rect area, const Cursor& cursor,
                      const std::function<Spotlight(std::size_t step)>& spotlight) const {
  const float room = area.h - kLaneHeight - 2 * kWireRoom - 2 * kArrayTitleHeight;
  float upper = wanted_height(bands_[0], 44),
        lower = wanted_height(bands_[1], shows_shared() ? 32 : 44);
  if (upper + lower > room) {
    // Shared memory comes first, but a small band never gets less than it needs to be read.
    const float share = std::min(lower / (upper + lower), shows_shared() ? 0.3F : 1.F);
    lower = std::max({room * share, room - upper, std::min(lower, 48.F)});
    upper = std::max(room - lower, std::min(upper, 48.F));
    lower = room - upper;
  }
  area.cut_bottom(std::max(0.F, room - upper - lower - 140));

  std::optional<trace::Address> latest;
  if (cursor.done() > 0) latest = spotlight(cursor.done() - 1).lead.address();
  Placed placed;
  draw_band(canvas, area.cut_top(kArrayTitleHeight + upper), bands_[0], cursor, latest, placed);
  draw_band(canvas, area.cut_bottom(kArrayTitleHeight + lower), bands_[1], cursor, latest, placed);

  Rect row = Rect::around(area.centre(), area.w, kLaneHeight);
  if (cursor.motion() > 0) {
    return draw_warp(canvas, row, placed, spotlight(cursor.done()), cursor.motion());
  }
  if (cursor.done() > 0) return draw_warp(canvas, row, placed, spotlight(cursor.done() - 1), 1);
  canvas.text(row.cut_left(kWarpLabel).left_middle(), canvas.words()("view.lane"), kNote);
  draw_lane_row(canvas, row, trace::kAllLanes, [](int) { return Role::kRaised; });
}

void ArrayStage::draw_band(const Canvas& canvas, Rect area, const Band& band, const Cursor& cursor,
                           std::optional<trace::Address> latest, Placed& placed) const {
  if (band.empty()) return;
  // Titles keep to the outer side, where no wire crosses them.
  const bool is_upper = &band == bands_.data();
  const auto panels = page(band, cursor.done());
  const int count = static_cast<int>(panels.size());
  for (int i = 0; i < count; ++i) {
    const ArrayPanel& panel = panels[i];
    Rect room = area.inset(-10, 0).column(i, count).inset(10, 0);
    Rect title = is_upper ? room.cut_top(kArrayTitleHeight) : room.cut_bottom(kArrayTitleHeight);
    const bool is_latest = latest && latest->region() == panel.state().region;
    const ArrayPanel::Place place =
        panel.place(canvas, room, cursor.done(), cursor.scroll, is_latest ? latest : std::nullopt);
    title.y = is_upper ? title.y - 3 : place.cells.bottom() + 3;
    panel.draw_title(canvas, title, place, cursor.done());
    panel.draw_cells(canvas, place, cursor.done());
    placed.emplace_back(&panel, place);
  }
}

void ArrayStage::draw_warp(const Canvas& canvas, Rect row, const Placed& placed,
                           const Spotlight& spotlight, float share) const {
  const analysis::LaneEvent& lead = spotlight.lead;
  const trace::WarpEvent& event = lead.event();
  const bool is_load = trace_.site(event).kind == trace::SiteKind::kLoad;
  const Rect label = row.cut_left(kWarpLabel);
  const auto wire = [&](int lane, const ArrayPanel& panel, const ArrayPanel::Place& place) {
    const auto cell = panel.cell_at(place, lead.block->address(event, lane));
    if (!cell) return;
    const bool above = cell->y < row.y, bad = trace::has_lane(spotlight.bad, lane);
    const Role role = bad ? Role::kWrong : is_load ? Role::kRunning : Role::kWritten;
    const Point start{row.column(lane, trace::kWarpSize).centre().x, above ? row.y : row.bottom()};
    const Point edge{cell->centre().x, above ? place.cells.bottom() + 2 : place.cells.y - 2};
    if (lane == lead.lane) {
      draw_lead_wire(canvas, start, edge, {edge.x, above ? cell->bottom() + 2 : cell->y - 2},
                     is_load, {text_role(role), 4, bad ? 8.F : 0.F}, share);
      if (share >= 1) draw_focus(canvas, cell->inset(-3, -3), 6);
      return;
    }
    draw_wire(canvas, is_load ? edge : start, is_load ? start : edge, {{role, 0.5F}}, share);
    if (share >= 1 && !bad) {
      canvas.outline(cell->inset(-1, -1), {Role::kText, std::min(2.F, cell->h / 4)}, 4);
    }
  };
  for (const auto& [panel, place] : placed) {
    for (const int lane : trace::Lanes{event.mask & ~trace::lane_bit(lead.lane)}) {
      wire(lane, *panel, place);
    }
    wire(lead.lane, *panel, place);
  }
  canvas.text({label.x - 2, label.y + 4}, canvas.words()("memory.cells.warp"), kNote);
  canvas.text({label.x - 2, label.y + 27}, std::to_string(event.warp), kStrongLabel);
  draw_lane_row(canvas, row, event.mask, [&](int lane) {
    return trace::has_lane(spotlight.bad, lane) ? Role::kWrong : Role::kRunning;
  });
  offer_warp(canvas, label.inset(0, -10), *lead.block, event.warp);
  offer_lanes(canvas, row, *lead.block, event.warp, event.mask);
}

}  // namespace warpwatch::viz
