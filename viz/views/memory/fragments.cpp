// A matrix instruction's tiles, with the lane that holds each element.
#include <algorithm>

#include "analysis/names.hpp"
#include "base/text.hpp"
#include "trace/ptx/matrices.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/event_view.hpp"
#include "viz/views/lanes.hpp"
#include "viz/views/memory/pictures.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/targets.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using trace::MatrixRole;

/// How many of a lane's elements are neighbours. They share a box, which has room for its number.
std::uint32_t run_of(const ptx::Fragment& fragment) {
  std::uint32_t run = 1;
  for (const ptx::MatrixCell step : fragment.element_steps) {
    if (step.row + step.column != run) break;
    run *= 2;
  }
  return run;
}

struct HeldTile {
  std::string name;
  ptx::Fragment fragment;

  float boxes_across() const {
    const bool runs_along_rows = run_of(fragment) > 1 && fragment.element_steps[0].column != 0;
    return static_cast<float>(fragment.columns) / (runs_along_rows ? run_of(fragment) : 1);
  }
};

class FragmentsView : public EventView {
 public:
  FragmentsView(const Subject& subject, const trace::BlockLog& block)
      : EventView(subject, block), lane_(subject.selection.lane.value_or(5)) {
    find_instructions(subject.selection.warp);
    if (events_.empty()) find_instructions({});
    warp_ = event_of(0).warp;
    story_.steps = events_.size();
    story_.shown = {block.launch, block.block, warp_, lane_};
    story_.least_width = kNarrowStage;
    story_.footnote = words_("memory.fragments.footnote");
    add_moment(0, words_("view.start"), rich(words_, "memory.fragments.caption.start"));
    std::vector<MatrixRole> told;
    for (std::size_t step = 1; step <= steps(); ++step) {
      const MatrixRole role = site_of(step).matrix.role;
      if (std::ranges::count(told, role) > 0) continue;
      told.push_back(role);
      add_moment(step, words_("memory.fragments.moment." + key_of(step)), caption_of(step));
      if (role == MatrixRole::kProduct || !story_.key_step) story_.key_step = step;
    }
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    const trace::Matrix& shape = site_of(cursor.done()).matrix;
    draw_stage_heading(canvas, stage, story_, words_("view.warp", {{"warp", warp_}}),
                       words_("memory.fragments.remark"));
    Rect area = stage.inset(kPadding, 0);
    area.cut_bottom(24);
    const Rect lanes = area.cut_bottom(44);
    draw_lane_row(canvas, lanes, trace::kAllLanes,
                  [&](int lane) { return lane == lane_ ? Role::kRunning : Role::kRaised; });
    for (int lane = 0; lane < trace::kWarpSize; ++lane) {
      offer_lane(canvas, lanes.column(lane, trace::kWarpSize), lane);
    }
    draw_heading(canvas, area.cut_bottom(kHeadingHeight), words_("memory.fragments.lanes"),
                 words_("memory.fragments.point"));

    const std::vector<HeldTile> tiles = tiles_at(cursor.done());
    constexpr float kSignWidth = 44, kTileHeading = 48;
    float columns = 0, rows = 0;
    for (const HeldTile& tile : tiles) {
      columns += tile.boxes_across();
      rows = std::max(rows, static_cast<float>(tile.fragment.rows));
    }
    const float signs = kSignWidth * static_cast<float>(tiles.size() - 1);
    const float width = std::min((area.w - signs) / columns, 80.F),
                height = std::min((area.h - kTileHeading) / rows, 40.F);
    area.cut_left((area.w - signs - columns * width) / 2);
    for (const HeldTile& tile : tiles) {
      if (&tile != tiles.data()) {
        const Point sign = area.cut_left(kSignWidth).centre();
        if (shape.role == MatrixRole::kProduct) {
          canvas.text(sign, &tile == &tiles[1] ? "×" : "→", kTitle.centred());
        }
      }
      Rect place = area.cut_left(width * tile.boxes_across());
      place = Rect::around(place.centre(), place.w,
                           kTileHeading + height * static_cast<float>(tile.fragment.rows));
      draw_heading(
          canvas, place.cut_top(kTileHeading), tile.name,
          std::to_string(tile.fragment.rows) + "×" + std::to_string(tile.fragment.columns));
      draw_tile(canvas, place, tile.fragment,
                shape.role == MatrixRole::kProduct && &tile == &tiles.back() ? Role::kWritten
                                                                             : Role::kRunning);
    }
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    return step == 0 ? std::nullopt : std::optional(caption_of(step));
  }
  SourceMarks marks(std::size_t step) const override {
    return {{{event_of(step).line, std::to_string(warp_)}}, event_of(step).line};
  }

 private:
  /// A load or a store is several events, of which the first stands for it.
  void find_instructions(std::optional<trace::WarpIndex> warp) {
    for (trace::EventIndex at = 0; at < block_.events.size(); ++at) {
      const trace::WarpEvent& event = block_.events[at];
      const trace::Site& site = trace_.site(event);
      if (site.matrix.role == MatrixRole::kNoMatrix || event.warp != warp.value_or(event.warp)) {
        continue;
      }
      warp = event.warp;
      const trace::Site& before = trace_.sites[std::max<trace::SiteId>(event.site, 1) - 1];
      if (before.ptx_line != site.ptx_line || before.matrix != site.matrix) events_.push_back(at);
    }
  }

  const trace::Site& site_of(std::size_t step) const { return trace_.site(event_of(step)); }

  std::string key_of(std::size_t step) const {
    const trace::Site& site = site_of(step);
    return site.matrix.role == MatrixRole::kProduct ? "product"
           : site.kind == trace::SiteKind::kStore   ? "store"
                                                    : "load";
  }

  bool transposes(const trace::Site& site) const {
    std::string_view ptx = trace_.modules[site.module].ptx, line;
    for (std::uint32_t number = 0; number < site.ptx_line; ++number) line = take_until(ptx, '\n');
    return line.find(".trans") != std::string_view::npos;
  }

  std::vector<HeldTile> tiles_at(std::size_t step) const {
    const trace::Site& site = site_of(step);
    const auto tile = [&](MatrixRole role) {
      return HeldTile{role == MatrixRole::kA   ? "A"
                      : role == MatrixRole::kB ? "B"
                                               : "C",
                      ptx::fragment_of(role, site.matrix)};
    };
    if (site.matrix.role == MatrixRole::kProduct) {
      return {tile(MatrixRole::kA), tile(MatrixRole::kB), tile(MatrixRole::kAccumulator)};
    }
    if (site.matrix.role != MatrixRole::kEightByEight) return {tile(site.matrix.role)};
    std::vector<HeldTile> parts;
    for (std::uint32_t nth = 0; nth < std::clamp(site.matrix.m / 8, 1U, 4U); ++nth) {
      parts.push_back({words_("memory.fragments.part", {{"number", nth + 1}}),
                       ptx::eight_by_eights(1, transposes(site))});
    }
    return parts;
  }

  RichText caption_of(std::size_t step) const {
    const trace::WarpEvent& event = event_of(step);
    const trace::Matrix& shape = site_of(step).matrix;
    const std::vector<HeldTile> tiles = tiles_at(step);
    const ptx::Fragment& fragment = tiles.back().fragment;
    const std::size_t parts = shape.role == MatrixRole::kProduct ? 1 : tiles.size();
    const std::string array =
        shape.role == MatrixRole::kProduct
            ? ""
            : array_text(analysis::array_at(trace_, block_.launch,
                                            block_.address(event, trace::first_lane(event.mask))));
    return rich(words_, "memory.fragments.caption." + key_of(step),
                {{"lane", lane_},
                 {"count", parts * fragment.elements()},
                 {"all", parts * fragment.rows * fragment.columns},
                 {"array", array},
                 {"products", shape.m * shape.n * shape.k}});
  }

  void offer_lane(const Canvas& canvas, Rect rect, int lane) const {
    canvas.hotspot(rect, Select{thread_selection(block_.launch, block_.block,
                                                 warp_ * trace::kWarpSize + lane)});
  }

  void draw_tile(const Canvas& canvas, Rect area, const ptx::Fragment& fragment, Role lit) const {
    const auto rect_of = [&](ptx::MatrixCell cell) {
      return area.row(static_cast<int>(cell.row), static_cast<int>(fragment.rows))
          .column(static_cast<int>(cell.column), static_cast<int>(fragment.columns));
    };
    const std::uint32_t run = run_of(fragment);
    for (int lane = 0; lane < trace::kWarpSize; ++lane) {
      for (std::uint32_t element = 0; element < fragment.elements(); element += run) {
        const Rect first = rect_of(fragment.cell(lane, element)),
                   last = rect_of(fragment.cell(lane, element + run - 1));
        const Rect box = Rect::between(first.x, first.y, last.right(), last.bottom());
        canvas.box(box.inset(1, 1), lane == lane_ ? lit : Role::kRaised, 3);
        canvas.text_if_fits(box, std::to_string(lane),
                            lane == lane_ ? kStrongNote.in(ink_on(lit)) : kNote);
        offer_lane(canvas, box, lane);
      }
    }
  }

  int lane_;
  trace::WarpIndex warp_ = 0;
};

}  // namespace

std::unique_ptr<View> make_fragments_view(const Subject& subject, const trace::BlockLog& block) {
  return std::make_unique<FragmentsView>(subject, block);
}

}  // namespace warpwatch::viz
