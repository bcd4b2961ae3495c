// Lanes wired to the sectors that hold their bytes, and under them all that has to move.
#include <algorithm>
#include <bit>

#include "analysis/checks/costs/sectors.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/lanes.hpp"
#include "viz/views/sectors/request.hpp"
#include "viz/views/targets.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using analysis::kSectorBytes;
using analysis::Sector;

constexpr float kSectorLabelColumn = 96, kRequestHeight = 40, kSectorHeight = 52,
                kTrafficHeight = 268;
constexpr int kWords = 8, kWordBytes = 4;

enum RequestStep : std::uint8_t { kRequest, kWire, kFetch };

class GlobalRequestView : public RequestView {
 public:
  GlobalRequestView(const Subject& subject, const analysis::LaneEvent& access)
      : RequestView(subject, access, trace::Space::kGlobal),
        sectors_(analysis::serve_in_sectors(access_)),
        count_(analysis::count_sectors(access_)) {
    for (const Sector& sector : sectors_) used_ += std::popcount(sector.used_bytes);
    story_.steps = kFetch;
    story_.cost = count_.actual;
    story_.cost_name = words_("sectors.cost");
    story_.least_width = kNarrowStage;
    story_.footnote = words_("sectors.footnote");
    const Fields fields = {{"lanes", trace::lane_count(access_.mask)},
                           {"width", words_("sectors.bytes", {{"count", access_.width}})},
                           {"array", array_text(array())},
                           {"count", count_.actual},
                           {"best", count_.best},
                           {"used", decimal(used_)},
                           {"moved", decimal(moved())}};
    add_moment(kRequest, words_("banks.request"),
               rich(words_, access_.is_load ? "sectors.caption.read" : "sectors.caption.write",
                    {{"count", trace::lane_count(access_.mask)}, fields[1], fields[2]}));
    add_moment(kWire, words_("sectors.sectors"), rich(words_, "sectors.caption.wired", fields));
    add_moment(kFetch, words_("sectors.moved"),
               rich(words_, "sectors.caption." + verdict(), fields));
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    draw_stage_heading(canvas, stage, story_, words_("view.warp_title", {{"warp", event_.warp}}),
                       words_(access_.is_load ? "sectors.reads" : "sectors.writes",
                              {{"array", array_text(array())}, {"line", event_.line}}) +
                           pattern());
    const Rect cost = stage.cut_bottom(kTrafficHeight);
    draw_divider(canvas, cost, cost.y);
    draw_cost(canvas, cost.inset(kPadding, 14), cursor);

    Rect area = stage.inset(kPadding, 8);
    Rect labels = area.cut_left(kSectorLabelColumn);
    const Rect lanes = area.cut_top(kRequestHeight), names = area.cut_bottom(36);
    const Rect row = area.cut_bottom(kSectorHeight);
    canvas.text({labels.x, lanes.centre().y}, words_("view.lane"), kStrongLabel);
    canvas.text({labels.x, row.centre().y}, words_("sectors.sector"), kStrongLabel);
    draw_lane_row(canvas, lanes, access_.mask, [](int) { return Role::kRunning; });
    offer_lanes(canvas, lanes, block_, event_.warp, access_.mask);
    const float share = cursor.done() >= kWire ? 1 : cursor.motion();
    for (const int lane : trace::Lanes{access_.mask}) {
      draw_wire(canvas, {lanes.column(lane, trace::kWarpSize).centre().x, lanes.bottom()},
                {target(row, lane), row.y}, {Role::kRunning, 2.5F}, share);
    }
    if (cursor.done() >= kWire) draw_sectors(canvas, row, names, cursor.done() >= kFetch);
  }

  std::string progress(std::size_t step) const override {
    return words_("sectors.progress", {{"now", step}, {"all", steps()}});
  }

 private:
  int moved() const { return count_.actual * static_cast<int>(kSectorBytes); }
  int sector_count() const { return static_cast<int>(sectors_.size()); }

  /// The bytes from each lane to the next, if that is the same for all.
  std::optional<std::int64_t> stride() const {
    const std::vector<int> lanes = lanes_of(access_.mask);
    if (lanes.size() < 2) return {};
    const auto gap = [&](int lane) {
      return static_cast<std::int64_t>(access_.addresses[lane] - access_.addresses[lanes[0]]);
    };
    const std::int64_t each = gap(lanes[1]) / (lanes[1] - lanes[0]);
    const bool even =
        std::ranges::all_of(lanes, [&](int lane) { return gap(lane) == each * (lane - lanes[0]); });
    return even ? std::optional(each) : std::nullopt;
  }

  std::string pattern() const {
    const auto bytes = stride();
    if (!bytes || *bytes == 0) return {};
    return words_("sectors.stride", {{"count", decimal(static_cast<double>(std::abs(*bytes)))}});
  }

  std::string verdict() const {
    if (count_.actual == count_.best) return used_ == moved() ? "full" : "least";
    const auto bytes = stride();
    return bytes && std::cmp_equal(std::abs(*bytes), access_.width) ? "offset" : "waste";
  }

  /// A few sectors keep the scale of four, at which each word lies under its lane.
  Rect sector_rect(Rect row, int index) const {
    const int slots = std::max(sector_count(), 4);
    return row.column(index, slots).inset(slots > 16 ? 1.5F : 3, 0);
  }

  float target(Rect row, int lane) const {
    const std::uint64_t address = access_.addresses[lane];
    const auto sector = std::ranges::upper_bound(sectors_, address, {}, &Sector::address) - 1;
    const Rect inside = sector_rect(row, static_cast<int>(sector - sectors_.begin())).inset(3, 0);
    const float middle =
        static_cast<float>(address - sector->address) + static_cast<float>(access_.width) / 2;
    return inside.x + inside.w * std::min(1.F, middle / kSectorBytes);
  }

  /// The used bytes of a word are filled, and the rest is hollow once it has moved.
  static void draw_word(const Canvas& canvas, Rect rect, const Sector& sector, int word,
                        bool moved) {
    const std::uint32_t bytes = sector.used_bytes >> (word * kWordBytes) & 15;
    const float radius = std::min(4.F, rect.w / 4);
    // However many sectors share the row, a wanted word stays wide enough to see.
    const Rect visible = Rect::around(rect.centre(), std::max(rect.w, 6.F), rect.h);
    if (bytes == 15 || (bytes != 0 && rect.w < 7)) {
      return canvas.box(visible, Role::kRunning, radius);
    }
    if (moved && rect.w >= 7) canvas.outline(rect, {Role::kWaiting}, radius);
    for (const int byte : trace::Lanes{bytes}) {
      canvas.box(rect.column(byte, kWordBytes), Role::kRunning);
    }
  }

  std::string sector_name(const Sector& sector) const {
    const trace::Address address = block_.address(event_, trace::first_lane(sector.lanes));
    const auto back = static_cast<std::int64_t>(trace_.absolute(address) - sector.address);
    return analysis::cell_name(analysis::array_at(trace_, block_.launch, address, access_.width),
                               address.offset() - back, 1);
  }

  void offer_words(const Canvas& canvas, Rect words, const Sector& sector) const {
    const trace::Address address = block_.address(event_, trace::first_lane(sector.lanes));
    const std::int64_t first =
        address.offset() - static_cast<std::int64_t>(trace_.absolute(address) - sector.address);
    offer_cell(
        canvas, words, block_, {{address.region(), first}, kWordBytes},
        Lattice{kWords, 1, kSectorBytes, static_cast<std::int64_t>(trace_.region(address).bytes)});
  }

  void draw_sectors(const Canvas& canvas, Rect row, Rect names, bool moved) const {
    float free_from = 0;
    for (int i = 0; i < sector_count(); ++i) {
      const Sector& sector = sectors_[i];
      const Rect frame = sector_rect(row, i);
      const bool wasteful = moved && ~sector.used_bytes != 0;
      canvas.outline(frame, {wasteful && frame.w < 80 ? Role::kWaiting : Role::kSecondary}, 7);
      for (int word = 0; word < kWords; ++word) {
        const Rect cell = frame.inset(3, 6).column(word, kWords);
        draw_word(canvas, cell.inset(cell.w > 12 ? 1.5F : 0.3F, 0), sector, word, moved);
      }
      offer_words(canvas, frame.inset(3, 6), sector);
      const std::string name = sector_name(sector);
      const TextStyle style = kNote.with(Face::kMono);
      if (frame.x < free_from || frame.x + canvas.width(name, style) > names.right() + 24) continue;
      canvas.line({frame.x + 2, names.y + 3}, {frame.x + 2, names.y + 30}, {Role::kSecondary});
      free_from = canvas.text({frame.x + 8, names.y + 21}, name, style).right() + 24;
    }
  }

  /// Always 32 columns, so that every access is drawn to one scale.
  void draw_cost(const Canvas& canvas, Rect area, const Cursor& cursor) const {
    const bool fetched = cursor.done() >= kFetch;
    const Rect figure = area.cut_right(250);
    area.cut_right(16);
    draw_heading(canvas, area.cut_top(36), words_("sectors.traffic"),
                 words_("sectors.traffic_remark"));
    const Rect legend = area.cut_bottom(36);
    area = area.inset(0, 6);
    const int slots = std::max(trace::kWarpSize, sector_count());
    const float arrived = fetched ? 1 : cursor.done() == kWire ? cursor.motion() : 0;
    for (int i = 0; i < slots; ++i) {
      const Rect column = area.column(i, slots).inset(2.5F, 0);
      if (static_cast<float>(i) >= arrived * static_cast<float>(sector_count())) {
        canvas.box(column, {Role::kRaised, 0.5F}, 4);
        continue;
      }
      for (int word = 0; word < kWords; ++word) {
        draw_word(canvas, column.row(word, kWords).inset(0, 1.5F), sectors_[i], word, true);
      }
    }
    Point at{legend.x + 11, legend.centre().y + 4};
    canvas.box(Rect::around(at, 20, 16), Role::kRunning, 4);
    at = draw_legend_label(canvas, at, words_("sectors.legend.used"));
    canvas.outline(Rect::around(at, 20, 16), {Role::kWaiting}, 4);
    at = draw_legend_label(canvas, at, words_("sectors.legend.unused"));
    if (!fetched) return;
    const std::string total =
        words_("sectors.total", {{"count", count_.actual}, {"best", count_.best}});
    if (at.x + canvas.width(total, kStrongNote) <= legend.right()) {
      canvas.text({legend.right(), at.y}, total, kStrongNote.right());
    }
    draw_figure(canvas, figure,
                decimal(100. * used_ / moved(), 100 * used_ % moved() == 0 ? 0 : 1) + "%",
                words_("sectors.share", {{"used", decimal(used_)}, {"moved", decimal(moved())}}),
                count_.actual > count_.best ? Role::kWaiting
                : used_ == moved()          ? Role::kWritten
                                            : Role::kText);
  }

  std::vector<Sector> sectors_;
  analysis::SectorCount count_;
  int used_ = 0;
};

}  // namespace

std::unique_ptr<View> make_global_request_view(const Subject& subject,
                                               const analysis::LaneEvent& access) {
  return std::make_unique<GlobalRequestView>(subject, access);
}

}  // namespace warpwatch::viz
