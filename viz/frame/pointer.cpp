#include "viz/frame/pointer.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "analysis/names.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

/// None beyond the last cell.
std::optional<Hotspot> cell_of_lattice(Hotspot whole, std::int64_t row, std::int64_t column) {
  const Lattice lattice = *std::exchange(whole.lattice, std::nullopt);
  trace::Cell& cell = *std::get<Select>(whole.action).selection.cell->question.cell;
  const std::int64_t offset = cell.address.offset() + row * lattice.pitch + column * cell.bytes;
  if (row < 0 || row >= lattice.rows || column >= lattice.columns || offset >= lattice.end) {
    return {};
  }
  cell.address = {cell.address.region(), offset};
  whole.rect = whole.rect.row(static_cast<int>(row), lattice.rows)
                   .column(static_cast<int>(column), lattice.columns);
  return whole;
}

std::optional<Rect> place_of_cell(const trace::Trace& trace, const Hotspot& hotspot,
                                  const Selection& own, const analysis::Question& wanted) {
  const trace::Cell first = *own.cell->question.cell;
  const trace::Address address = wanted.cell->address;
  const bool is_shared = trace.region(address).space == trace::Space::kShared;
  if (address.region() != first.address.region() || address.offset() < first.address.offset() ||
      (is_shared && (own.launch != wanted.launch || own.block != wanted.block))) {
    return {};
  }
  if (!hotspot.lattice) {
    return first.overlaps(address, 1) ? std::optional(hotspot.rect) : std::nullopt;
  }
  const std::int64_t bytes = address.offset() - first.address.offset(),
                     pitch = hotspot.lattice->pitch;
  const auto cell = cell_of_lattice(hotspot, bytes / pitch, bytes % pitch / first.bytes);
  return cell ? std::optional(cell->rect) : std::nullopt;
}

std::string name_of_target(const Catalog& words, const trace::Trace& trace,
                           const Selection& target) {
  if (target.cell) {
    const auto& [address, bytes] = *target.cell->question.cell;
    return analysis::cell_name(trace, target.cell->question.launch, address, bytes);
  }
  if (!target.warp || !target.launch) return "";
  if (!target.lane) return words("view.warp", {{"warp", *target.warp}});
  const std::uint32_t thread = *target.warp * trace::kWarpSize + *target.lane;
  return words("frame.pointed_thread",
               {{"thread", coordinates(trace.launches[*target.launch].block, thread)},
                {"lane", *target.lane},
                {"warp", *target.warp}});
}

/// However small a cell is, its ring can be seen.
Rect ring_around(Rect rect) {
  return Rect::around(rect.centre(), std::max(rect.w, 8.F) + 4, std::max(rect.h, 8.F) + 4);
}

std::vector<Rect> places_of(const std::vector<Hotspot>& hotspots, const trace::Trace& trace,
                            const Selection& selection) {
  std::vector<Rect> places;
  for (const Hotspot& hotspot : hotspots) {
    const auto* select = std::get_if<Select>(&hotspot.action);
    // A view that keeps a click to itself marks its own choice.
    if (!select || select->view.empty() || select->step) continue;
    const Selection& own = select->selection;
    std::optional<Rect> place;
    if (own.cell) {
      if (selection.cell) place = place_of_cell(trace, hotspot, own, selection.cell->question);
    } else if (own.warp &&
               std::tie(own.launch, own.block, own.warp, own.lane) ==
                   std::tie(selection.launch, selection.block, selection.warp, selection.lane)) {
      place = hotspot.rect;
    }
    if (place) places.push_back(*place);
  }
  return places;
}

/// Lays the background's colour thinly over all but the lit places.
void shade(Scene& scene, const std::vector<Rect>& lit) {
  const Rect all{0, 0, scene.width, scene.height};
  std::vector<Rect> dark = {all};
  for (const Rect light : lit) {
    for (const Rect part : std::exchange(dark, {})) {
      const Rect hole = part.intersection(light);
      if (hole.empty()) {
        dark.push_back(part);
        continue;
      }
      dark.insert(dark.end(), {Rect::between(part.x, part.y, part.right(), hole.y),
                               Rect::between(part.x, hole.bottom(), part.right(), part.bottom()),
                               Rect::between(part.x, hole.y, hole.x, hole.bottom()),
                               Rect::between(hole.right(), hole.y, part.right(), hole.bottom())});
    }
    std::erase_if(dark, [](Rect part) { return part.empty(); });
  }
  Color veil = scene.background;
  veil.a = 185;
  // A clip ends on a whole pixel, so neighbouring parts leave no seam.
  for (const Rect part : dark) scene.primitives.push_back({Box{all, 0, veil}, part});
}

}  // namespace

bool exists_in(const trace::Trace& trace, const Selection& selection) {
  if (selection.cell) {
    const analysis::Question& question = selection.cell->question;
    if (question.cell->address.region() >= trace.regions.size() ||
        (question.launch != trace::kNone && question.launch >= trace.launches.size())) {
      return false;
    }
  }
  if (!selection.launch) return !selection.block && !selection.warp;
  return *selection.launch < trace.launches.size() &&
         selection.block.value_or(0) < trace.launches[*selection.launch].grid.count() &&
         selection.warp.value_or(0) < trace::warps_in(trace.launches[*selection.launch].block);
}

std::optional<Hotspot> clickable_at(const Scene& scene, Point pointer) {
  for (const Hotspot& hotspot : std::views::reverse(scene.hotspots)) {
    const Rect rect = hotspot.rect;
    if (!rect.contains(pointer) || holds<Scroll, Timeline, Scrub>(hotspot.action)) continue;
    if (!hotspot.lattice) return hotspot;
    return cell_of_lattice(
        hotspot, static_cast<int>((pointer.y - rect.y) / rect.h * hotspot.lattice->rows),
        static_cast<int>((pointer.x - rect.x) / rect.w * hotspot.lattice->columns));
  }
  return {};
}

void add_hover(Scene& scene, Look look, const trace::Trace& trace, Point pointer) {
  const std::optional<Hotspot> target = clickable_at(scene, pointer);
  const Select* select = target ? std::get_if<Select>(&target->action) : nullptr;
  // One with a step leads on within its view, which has named it already.
  if (!select || select->step || !exists_in(trace, select->selection)) return;
  const std::string name = name_of_target(look.words, trace, select->selection);
  if (name.empty()) return;
  const Canvas canvas(scene, look);
  const Rect ring = ring_around(target->rect);
  canvas.outline(ring, {Role::kText, 2}, 5);
  for (const Hotspot& other : scene.hotspots) {
    if (!other.lattice && other.rect != target->rect && other.action == target->action) {
      canvas.outline(ring_around(other.rect), {Role::kText, 2}, 5);
    }
  }
  const TextStyle style = kStrongNote.in(Role::kPanel).centred().within(scene.width / 2);
  const float half = std::min(canvas.width(name, style), style.max_width) / 2 + 12;
  const Point centre{std::clamp(ring.centre().x, half, scene.width - half), ring.y - 22};
  canvas.box(Rect::around(centre, 2 * half, 34), Role::kText, 8);
  canvas.text(centre, name, style);
}

void ring_selection(const Canvas& canvas, const trace::Trace& trace, const Selection& selection) {
  for (const Rect place : places_of(canvas.hotspots(), trace, selection)) {
    canvas.outline(ring_around(place), {Role::kText, 3}, 5);
  }
}

void add_spotlight(Scene& scene, const Frame& frame, std::optional<Point> pointer) {
  constexpr float kHalo = 14, kBeamWidth = 420, kBeamHeight = 260;
  std::vector<Rect> lit = places_of(scene.hotspots, *frame.trace, frame.selection);
  for (const Hotspot& hotspot : scene.hotspots) {
    // The thread view keeps its clicks to itself, and so has no place above.
    const auto* select = std::get_if<Select>(&hotspot.action);
    if (select && select->view.empty() && frame.selection.lane &&
        select->selection.lane == frame.selection.lane &&
        select->selection.warp == frame.selection.warp) {
      lit.push_back(hotspot.rect);
    }
  }
  for (Rect& place : lit) place = place.inset(-kHalo, -kHalo);

  if (lit.empty() && pointer) lit = {Rect::around(*pointer, kBeamWidth, kBeamHeight)};
  const Line line = frame.selection.line.value_or(frame.view->marks(frame.cursor.done()).line);
  for (const Hotspot& hotspot : scene.hotspots) {
    // The row of an open line closes it.
    if (line != 0 && is_one_of(hotspot.action, InspectLine{line}, InspectLine{0})) {
      lit.push_back(hotspot.rect);
    }
  }
  lit.push_back(caption_area(scene));
  shade(scene, lit);
}

void add_shade(Scene& scene) { shade(scene, {}); }

}  // namespace warpwatch::viz
