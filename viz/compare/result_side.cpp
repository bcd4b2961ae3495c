#include "viz/compare/result_side.hpp"

#include <algorithm>
#include <array>

#include "analysis/names.hpp"
#include "viz/views/axis.hpp"
#include "viz/views/barrier/sections.hpp"
#include "viz/views/cell_grid.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::viz {
namespace {

constexpr float kGridTitleHeight = 42, kBoxWidth = 164, kBoxHeight = 84, kTimelineHeight = 132;

std::string array_name(const ResultSide& side, const analysis::LaneEvent& access) {
  return analysis::array_at(side.trace, access.block->launch, access.address()).name;
}

/// Returns the place of the cell that is read.
std::optional<Rect> draw_source_array(const Canvas& canvas, Rect area, const ResultSide& side,
                                      std::size_t events) {
  if (!side.array) return {};
  const Catalog& words = canvas.words();
  const auto& first_write = side.array->first_write;
  const std::size_t cell = side.read.address().offset() / side.array->cell_bytes;
  const bool at_read = events == side.read.index + std::size_t{1};
  draw_heading(canvas, area.cut_top(kGridTitleHeight),
               words("barrier.array", {{"name", array_name(side, side.read)}}),
               at_read ? words("compare.at_read", {{"thread", side.read.thread()}}) : "");
  const CellGrid grid(area, first_write.size());
  grid.draw(canvas, [&](std::size_t i) {
    return first_write[i] < events ? CellState::kWritten : CellState::kEmpty;
  });
  return cell < first_write.size() ? std::optional(grid.cell_of(cell)) : std::nullopt;
}

/// Returns the place of the chosen result.
Rect draw_results(const Canvas& canvas, Rect area, const ResultSide& side, const ResultSheet& sheet,
                  bool hidden) {
  const auto& cells = sheet.cells;
  const auto array = analysis::array_at(side.trace, side.store.block->launch, side.store.address());
  draw_heading(canvas, area.cut_top(kGridTitleHeight),
               canvas.words()("compare.result", {{"name", array.name}}),
               canvas.words()("compare.at_end"));
  const CellGrid grid(area, cells.size(), [&](std::size_t i) {
    return (cells[i].store.studied.address().offset() - array.origin) / array.element.bytes;
  });
  grid.draw_labels(canvas);
  const bool is_studied = !side.expected.empty();
  for (std::size_t first = 0; first < cells.size(); first += grid.group()) {
    const auto next = std::ranges::lower_bound(sheet.differing, first);
    const bool differs = next != sheet.differing.end() && *next < first + grid.group();
    const CellState state = is_studied && differs ? CellState::kWrong : CellState::kWritten;
    draw_cell(canvas, grid.cell_of(first), hidden ? CellState::kEmpty : state);
    const analysis::LaneEvent& store = cells[differs ? *next : first].store.studied;
    canvas.hotspot(
        grid.cell_of(first).inset(-1.5F, -1.5F),
        Select{{store.block->launch, store.block->block, store.event().warp, store.lane}});
  }
  return grid.cell_of(sheet.chosen);
}

void draw_read(const Canvas& canvas, Rect row, const ResultSide& side, const ResultSheet& sheet,
               std::size_t events) {
  const Catalog& words = canvas.words();
  const bool done = events > side.read.index;
  const bool spoiled = !side.expected.empty() && sheet.cells[sheet.chosen].differs;
  const auto offset = static_cast<std::size_t>(side.read.address().offset());
  const bool unwritten = side.array &&
                         offset / side.array->cell_bytes < side.array->first_write.size() &&
                         side.array->first_write[offset / side.array->cell_bytes] > side.read.index;
  const auto fill = [&](Role role) { return done ? Paint(role, 0.4F) : Role::kPanel; };
  draw_value_card(canvas, row.cut_left(kBoxWidth), side.name(side.store),
                  done ? side.value(side.store) : "", Role::kNowText,
                  fill(spoiled ? Role::kWrong : Role::kWritten));
  draw_value_card(canvas, row.cut_right(kBoxWidth), side.name(side.read),
                  !done       ? ""
                  : unwritten ? words("compare.unwritten")
                              : side.value(side.read),
                  Role::kNowText, unwritten ? Role::kPanel : fill(side.role()));
  if (!done) return;

  row = row.inset(10, 0);
  const Point centre = row.centre();
  const std::string key = "compare.read." + fate_key(side.fate);
  const bool wrong = side.role() == Role::kWrong;
  draw_arrow(canvas, row.right_middle(), row.left_middle(),
             {text_role(side.role()), 4, wrong ? 10.F : 0});
  canvas.text({centre.x, centre.y - 27}, words(key),
              kStrongLabel.in(text_role(side.role())).centred().within(row.w));
  canvas.text({centre.x, centre.y + 27},
              wrong ? words("compare.expected", {{"value", side.expected}})
                    : words("compare.by_thread", {{"thread", side.read.thread()}}),
              kNote.centred().within(row.w));
}

void draw_timeline(const Canvas& canvas, Rect area, const ResultSide& side,
                   const ResultSheet& sheet, std::size_t events) {
  const Axis axis{0, sheet.cycles, area.x + (side.writer_is_elsewhere() ? 124 : 96),
                  area.right() - 12};
  const auto draw_warp = [&](const analysis::LaneEvent& access, bool writes) {
    const Rect row =
        Rect::around({area.centre().x, area.centre().y + (writes ? -17 : 17)}, area.w, 28);
    canvas.text(row.left_middle(), side.actor(canvas.words(), access),
                kNote.within(axis.left - row.x - 6));
    if (access.block == side.read.block) {
      draw_warp_waits(canvas, row, axis, side.model, access.event().warp,
                      std::min<double>(side.model.clock(events), side.clock_of(access)),
                      first_round_on_page(side.model, access.index));
    }
    // Once the read is made, a write that is still to come shows how late it will be.
    const bool done = events >= side.events_after(access);
    if (!done && events <= side.read.index) return;
    const Point at{axis.x(side.clock_of(access)), row.centre().y};
    if (!done) {
      canvas.line({axis.x(side.model.clock(events)) + 6, at.y}, at, {Role::kWrongText, 2, 5});
    }
    const bool overwrites = writes && side.fate == ReadFate::kOverwritten;
    const Role role = writes && !overwrites ? Role::kWritten : side.role();
    if (writes) canvas.box(Rect::around(at, 18, 18), role, 3);
    if (!writes) draw_icon(canvas, Icon::kDiamond, at, 26, text_role(role));
    const std::string label = canvas.words()(overwrites ? "compare.overwrites"
                                             : writes   ? "compare.writes"
                                                        : "compare.reads",
                                             {{"line", access.event().line}});
    const float half = canvas.width(label, kStrongNote) / 2;
    canvas.text({std::clamp(at.x, area.x + half, area.right() - half), at.y + (writes ? -28 : 28)},
                label, kStrongNote.in(text_role(role)).centred());
  };
  if (side.write) draw_warp(*side.write, true);
  draw_warp(side.read, false);
}

}  // namespace

std::string fate_key(ReadFate fate) {
  constexpr std::array kKeys = {"in_time", "early", "overwritten", "differs", "agrees"};
  return kKeys[static_cast<std::size_t>(fate)];
}

ResultSide::ResultSide(const trace::Trace& run, analysis::LaneEvent its_store,
                       analysis::LaneEvent its_read, std::optional<analysis::LaneEvent> its_write)
    : trace(run), store(its_store), read(its_read), write(its_write), model(run, *its_read.block) {
  for (analysis::SharedHistory& history : analysis::shared_histories(run, *read.block)) {
    if (history.region == read.address().region()) array = std::move(history);
  }
}

std::string ResultSide::value(const analysis::LaneEvent& access) const {
  const std::string added = analysis::amount_added(trace, access);
  return added.empty() ? analysis::format_value(trace, access) : added;
}

double ResultSide::clock_of(const analysis::LaneEvent& access) const {
  if (access.block == read.block) return static_cast<double>(access.event().clock);
  const double clock = analysis::clock_at(trace, *read.block,
                                          analysis::event_time(trace, *access.block, access.index));
  return std::clamp(clock, 0., static_cast<double>(read.block->events.back().clock));
}

std::size_t ResultSide::events_after(const analysis::LaneEvent& access) const {
  if (access.block == read.block) return access.index + std::size_t{1};
  const auto& events = read.block->events;
  return std::ranges::upper_bound(events, static_cast<std::uint64_t>(clock_of(access)), {},
                                  &trace::WarpEvent::clock) -
         events.begin();
}

std::string ResultSide::actor(const Catalog& words, const analysis::LaneEvent& access) const {
  return writer_is_elsewhere() ? words("memory.block", {{"block", access.block->block}})
                               : words("view.warp", {{"warp", access.event().warp}});
}

Role ResultSide::role() const {
  return fate == ReadFate::kInTime || fate == ReadFate::kAgrees ? Role::kWritten : Role::kWrong;
}

void draw_result_side(const Canvas& canvas, Rect area, const ResultSide& side,
                      const ResultSheet& sheet, std::size_t events, bool hide_results) {
  const Rect timeline = area.cut_bottom(kTimelineHeight);
  draw_divider(canvas, timeline, timeline.y);
  draw_timeline(canvas, timeline.inset(kPadding, 0), side, sheet, events);

  area = area.inset(kPadding, 0);
  area.cut_bottom(12);
  const float grid_height = (area.h - kBoxHeight - 20) / 2;
  const auto source = draw_source_array(canvas, area.cut_top(grid_height), side, events);
  const Rect result = draw_results(canvas, area.cut_bottom(grid_height), side, sheet, hide_results);
  if (source) draw_focus(canvas, source->inset(-4, -4), 6);
  draw_focus(canvas, result.inset(-4, -4), 6);
  draw_read(canvas, {area.x, area.y + 16, area.w, kBoxHeight}, side, sheet, events);
}

}  // namespace warpwatch::viz
