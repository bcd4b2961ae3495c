// A 2D shared array with each cell's bank on it, and a warp going along a row or down a column.
#include <algorithm>
#include <set>

#include "analysis/checks/costs/banks.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/memory/pictures.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/targets.hpp"

namespace warpwatch::viz {
namespace {

using analysis::kBanks;
using analysis::LaneEvent;

constexpr std::size_t kMostEvents = 20'000;
/// An access that touches this many rows goes down the tile rather than along it.
constexpr std::size_t kColumnRows = 8;
constexpr int kNumberedRows = 3, kLastColumns = 2;
constexpr float kTileRowHeight = 21, kCellWidth = 25, kRowLabel = 44, kBankBarsWidth = 232;

/// One access of a warp to a tile.
struct Sweep {
  Sweep(const trace::Trace& trace, const LaneEvent& of)
      : first(of),
        array(analysis::array_at(trace, of.block->launch, of.address(),
                                 trace.site(of.event()).width)),
        access(analysis::warp_access(trace, *of.block, of.event(), trace::Space::kShared)),
        passes(analysis::count_passes(access)) {
    for (const int lane : trace::Lanes{access.mask}) {
      const std::int64_t element =
          of.block->address(of.event(), lane).offset() / array.element.bytes;
      const auto width = static_cast<std::int64_t>(array.shape.back());
      cells.emplace(element / width, element % width);
      rows.insert(element / width);
      words[analysis::bank_of(access.addresses[lane])].insert(access.addresses[lane] /
                                                              analysis::kBankBytes);
    }
  }

  bool conflicts() const { return passes.actual > passes.best; }

  LaneEvent first;
  analysis::Array array;
  analysis::WarpAccess access;
  analysis::PassCount passes;
  /// As row and column.
  std::set<std::pair<std::int64_t, std::int64_t>> cells;
  std::set<std::int64_t> rows;
  /// The different words wanted from each bank.
  std::array<std::set<std::uint64_t>, kBanks> words;
};

class TileView : public View {
 public:
  TileView(const Subject& subject, const TileAccesses& accesses)
      : trace_(subject.trace), words_(subject.words) {
    sweeps_.emplace_back(trace_, accesses.across);
    if (accesses.other) {
      const bool before = accesses.other->index < accesses.across.index;
      sweeps_.emplace(before ? sweeps_.begin() : sweeps_.end(), trace_, *accesses.other);
    }
    const trace::BlockLog& block = *accesses.across.block;
    region_ = accesses.across.address().region();
    columns_ = static_cast<int>(array().shape.back());
    rows_ = static_cast<int>(trace_.regions[region_].bytes / array().element.bytes) / columns_;
    used_columns_ = count_used_columns(block);
    story_.steps = sweeps_.size();
    story_.shown = {block.launch, block.block, accesses.across.event().warp};
    story_.least_width = kNarrowStage;
    story_.footnote = words_("banks.footnote");
    story_.cost_name = words_("banks.cost");
    const int shift = (bank(1, 0) - bank(0, 0) + kBanks) % kBanks;
    add_moment(
        0, words_("memory.tile.moment"),
        rich(words_, shift == 0 ? "memory.tile.caption.aligned" : "memory.tile.caption.shifted",
             {{"columns", columns_}, {"count", shift}}));
    for (std::size_t i = 0; i < sweeps_.size(); ++i) {
      const Sweep& sweep = sweeps_[i];
      add_moment(i + 1, verb(sweep), caption(sweep));
      if (sweep.first != accesses.across) continue;
      story_.key_step = i + 1;
      story_.cost = sweep.passes.actual;
    }
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    draw_stage_heading(canvas, stage, story_, array_title(trace_, region_, array()),
                       words_("memory.tile.remark"));
    const Sweep* sweep = cursor.done() > 0 ? &sweeps_[cursor.done() - 1] : nullptr;
    Rect area = stage.inset(kPadding - 12, 0);
    area.cut_bottom(10);
    draw_side(canvas, area.cut_right(kBankBarsWidth), sweep);
    area.cut_right(8);
    draw_tile(canvas, area, sweep, cursor.scroll);
  }

  SourceMarks marks(std::size_t step) const override {
    if (step == 0) return {};
    const trace::WarpEvent& event = sweeps_[step - 1].first.event();
    return {{{event.line, std::to_string(event.warp)}}, event.line};
  }

  std::string progress(std::size_t step) const override {
    return words_("memory.cells.progress", {{"now", step}, {"all", steps()}});
  }

  std::optional<Instant> instant(std::size_t step) const override {
    const LaneEvent& first = sweeps_[std::max<std::size_t>(step, 1) - 1].first;
    return instant_of(trace_, *first.block, first.index);
  }

 private:
  const analysis::Array& array() const { return sweeps_[0].array; }

  /// The last column or two are padding if the whole block leaves just those alone.
  int count_used_columns(const trace::BlockLog& block) const {
    std::int64_t last = 0;
    for (const trace::WarpEvent& event : block.events) {
      const trace::Site& site = trace_.site(event);
      for (const int lane : trace::Lanes{site.is_access() ? event.mask : 0}) {
        const trace::Address address = block.address(event, lane);
        if (address.region() != region_) continue;
        last =
            std::max(last, (address.offset() + site.width - 1) / array().element.bytes % columns_);
      }
    }
    return block.dropped == 0 && last + 1 + kLastColumns >= columns_ ? static_cast<int>(last) + 1
                                                                     : columns_;
  }

  int bank(std::int64_t row, std::int64_t column) const {
    return analysis::bank_of(
        trace_.absolute({region_, (row * columns_ + column) * array().element.bytes}));
  }

  std::string verb(const Sweep& sweep) const {
    return words_(sweep.access.is_load ? "banks.read" : "banks.write");
  }

  static std::size_t busy_banks(const Sweep& sweep) {
    return kBanks - std::ranges::count_if(sweep.words, [](const auto& set) { return set.empty(); });
  }

  RichText caption(const Sweep& sweep) const {
    const char* shape = sweep.rows.size() == 1                    ? "row"
                        : sweep.rows.size() == sweep.cells.size() ? "column"
                                                                  : "patch";
    return rich(
        words_, sweep.conflicts() ? "memory.tile.caption.conflict" : "memory.tile.caption.free",
        {{"warp", sweep.first.event().warp},
         {"does", words_(sweep.access.is_load ? "memory.order.in_order" : "memory.order.writes")},
         {"shape", words_(std::string("memory.tile.") + shape, {{"rows", sweep.rows.size()}})},
         {"banks", words_("memory.tile.banks", {{"count", busy_banks(sweep)}})},
         {"count", sweep.passes.actual}});
  }

  void draw_cell(const Canvas& canvas, Rect cell, int row, int column, const Sweep* sweep,
                 bool numbered) const {
    const int number = bank(row, column);
    const bool wanted = sweep && sweep->cells.contains({row, column});
    const bool queues = wanted && sweep->conflicts() && sweep->words[number].size() > 1;
    // Shading by bank makes straight and slanting columns stand out without a wall of numbers.
    const Paint shade{Role::kSecondary, 0.36F - 0.01F * static_cast<float>(number)};
    const Role role = queues ? Role::kWaiting : Role::kRunning;
    canvas.box(cell.inset(1, wanted ? 0.5F : 1), wanted ? Paint(role) : shade, queues ? 10 : 3);
    if (column >= used_columns_) {
      canvas.outline(cell.inset(1, 1), {Role::kOtherPath, 2}, 3, Role::kPanel);
    }
    const std::uint32_t bytes = array().element.bytes;
    offer_cell(canvas, cell, *sweeps_[0].first.block,
               {{region_, std::int64_t{row * columns_ + column} * bytes}, bytes});
    if (!wanted && !numbered && number != 0) return;
    const TextStyle style =
        wanted ? kStrongNote.in(queues ? Role::kInk : Role::kOnRunning) : kNote.in(Role::kText);
    canvas.text(cell.centre(), std::to_string(number), style.centred());
  }

  void draw_tile(const Canvas& canvas, Rect area, const Sweep* sweep, int scroll) const {
    const int rows = std::min(rows_, static_cast<int>(area.h / kTileRowHeight) - 1);
    const int columns = std::min(columns_, static_cast<int>((area.w - kRowLabel) / kCellWidth));
    const auto [top, left] = *(sweep ? *sweep : sweeps_[0]).cells.begin();
    const int first_row =
        scroll_rows(canvas, area.inset(-10, 0), {static_cast<int>(top), rows, rows_}, scroll);
    // Where the tile is too wide, a gap stands for the columns before the last two, since the last
    // may be its padding.
    const int gap =
        columns < columns_ && columns > 2 * kLastColumns ? columns - kLastColumns - 1 : columns;
    const int first_column = std::clamp(static_cast<int>(left), 0, columns_ - columns);
    const bool has_gap = gap < columns && first_column + columns < columns_;
    const Rect note = area.cut_bottom(kTileRowHeight + 4);
    area.cut_left(kRowLabel);
    area.h = std::min(area.h, 44.F * static_cast<float>(rows));
    area.w = std::min(area.w, 56.F * static_cast<float>(columns));
    for (int row = 0; row < rows; ++row) {
      const Rect line = area.row(row, rows);
      canvas.text({line.x - 8, line.centre().y}, std::to_string(first_row + row),
                  kNote.with(Face::kMono).right());
      for (int slot = 0; slot < columns; ++slot) {
        const Rect cell = line.column(slot, columns);
        if (has_gap && slot == gap) {
          canvas.circle(cell.centre(), 2, Role::kMasked);
          continue;
        }
        const int column = has_gap && slot > gap ? columns_ - columns + slot : first_column + slot;
        draw_cell(canvas, cell, first_row + row, column, sweep,
                  row < kNumberedRows || slot == 0 || line.h > 30);
      }
    }
    Rect room{area.x, note.y + 3, area.w, note.h};
    if (used_columns_ < columns_ && (has_gap || first_column + columns == columns_)) {
      const std::string label = words_("memory.tile.padding");
      room.cut_right(
          canvas.text(room.right_middle(), label, kStrongNote.in(Role::kOtherPathText).right()).w +
          12);
    }
    if (rows == rows_ && columns == columns_) return;
    canvas.text(room.left_middle(),
                words_(has_gap ? "memory.tile.window_with_end" : "memory.tile.window",
                       {{"first", first_row},
                        {"last", first_row + rows - 1},
                        {"all", rows_},
                        {"left", first_column},
                        {"right", first_column + (has_gap ? gap : columns) - 1},
                        {"resume", columns_ - kLastColumns},
                        {"end", columns_ - 1}}),
                kNote.within(room.w));
  }

  /// The cost, and under it a bar for each bank, as long as its queue.
  void draw_side(const Canvas& canvas, Rect side, const Sweep* sweep) const {
    const Rect figure = side.cut_top(140);
    if (sweep) {
      draw_figure(
          canvas, figure, std::to_string(sweep->passes.actual),
          words_("memory.tile.passes", {{"count", sweep->passes.actual}, {"access", verb(*sweep)}}),
          sweep->conflicts() ? Role::kWaiting : Role::kWritten);
    }
    canvas.text(side.cut_top(44).centre(), words_("memory.tile.load"),
                kNote.centred().within(side.w));
    side = side.inset(12, 8);
    side.cut_left(36);
    for (int number = 0; number < kBanks; ++number) {
      const Rect row = side.row(number, kBanks).inset(0, 1.5F);
      if (number % 4 == 0) {
        canvas.text({row.x - 10, row.centre().y}, std::to_string(number),
                    kNote.with(Face::kMono).right());
      }
      canvas.box(row, Role::kRaised, 3);
      const std::size_t wanted = sweep ? sweep->words[number].size() : 0;
      if (wanted == 0) continue;
      canvas.box(
          {row.x, row.y, 8 + (row.w - 8) * static_cast<float>(wanted - 1) / (kBanks - 1), row.h},
          wanted > 1 && sweep->conflicts() ? Role::kWaiting : Role::kRunning, 3);
    }
  }

  const trace::Trace& trace_;
  const Catalog& words_;
  std::vector<Sweep> sweeps_;
  trace::RegionId region_ = 0;
  int rows_ = 0, columns_ = 0, used_columns_ = 0;
};

bool is_tile_access(const trace::Trace& trace, const LaneEvent& access) {
  const trace::Site& site = trace.site(access.event());
  if (site.kind != trace::SiteKind::kLoad && site.kind != trace::SiteKind::kStore) return false;
  const trace::Region& region = trace.region(access.address());
  return region.space == trace::Space::kShared && region.shape.size() == 2 &&
         region.shape[0] >= kColumnRows && region.shape[1] >= kColumnRows &&
         region.element.bytes >= analysis::kBankBytes && region.element.members.empty() &&
         region.bytes >= std::uint64_t{region.element.bytes} * region.shape[0] * region.shape[1];
}

}  // namespace

std::optional<TileAccesses> find_tile_accesses(const Subject& subject,
                                               const trace::BlockLog& block) {
  // The lowest warp stands for all, so that a change of the source keeps the picture's layout.
  std::vector<Sweep> sweeps;
  std::set<std::pair<trace::SiteId, trace::WarpIndex>> seen;
  for (trace::EventIndex index = 0; index < std::min(block.events.size(), kMostEvents); ++index) {
    const trace::WarpEvent& event = block.events[index];
    const LaneEvent access{&block, index, trace::first_lane(event.mask)};
    if (event.warp == subject.selection.warp.value_or(0) && is_tile_access(subject.trace, access) &&
        seen.emplace(event.site, event.warp).second) {
      sweeps.emplace_back(subject.trace, access);
    }
  }
  const auto across = std::ranges::max_element(sweeps, {}, [](const Sweep& sweep) {
    return std::pair(sweep.passes.actual - sweep.passes.best, sweep.rows.size());
  });
  if (across == sweeps.end() || (!across->conflicts() && across->rows.size() < kColumnRows)) {
    return {};
  }
  TileAccesses accesses{across->first};
  const auto other = std::ranges::find_if(sweeps, [&](const Sweep& sweep) {
    return sweep.access.is_load != across->access.is_load &&
           sweep.first.address().region() == across->first.address().region();
  });
  if (other != sweeps.end()) accesses.other = other->first;
  return accesses;
}

std::unique_ptr<View> make_tile_view(const Subject& subject, const TileAccesses& accesses) {
  return std::make_unique<TileView>(subject, accesses);
}

}  // namespace warpwatch::viz
