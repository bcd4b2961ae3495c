// A block's tiles, sliding across its matrices and into shared memory from barrier to barrier.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>

#include "base/text.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/lanes.hpp"
#include "viz/views/memory/matrix_panel.hpp"
#include "viz/views/memory/pictures.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using analysis::Bounds;
using analysis::Matrix;
using analysis::TileUse;
using Accesses = std::map<std::int64_t, analysis::LaneEvent>;

constexpr std::size_t kMostSideBySide = 4, kMostPatches = 1500;

/// Covers rising elements with few rectangles: runs along a row, joined with like runs above.
std::vector<Bounds> patches_of(const auto& elements, std::int64_t width) {
  std::vector<Bounds> runs, patches;
  for (const std::int64_t element : elements) {
    if (runs.empty() || runs.back().top != element / width ||
        runs.back().right + 1 != element % width) {
      runs.emplace_back();
    }
    runs.back().add(element, width);
  }
  std::map<std::pair<std::int64_t, std::int64_t>, std::size_t> latest;
  for (const Bounds& run : runs) {
    const auto [above, is_new] = latest.try_emplace({run.left, run.right}, patches.size());
    if (!is_new && patches[above->second].bottom + 1 == run.top) {
      ++patches[above->second].bottom;
    } else {
      above->second = patches.size();
      patches.push_back(run);
    }
  }
  return patches;
}

Bounds bounds_of(const Accesses& accesses, const Matrix& matrix) {
  Bounds bounds;
  for (const auto& [element, access] : accesses) bounds.add(element, matrix.width);
  return bounds;
}

class MatricesView : public View {
 public:
  MatricesView(const Subject& subject, analysis::BlockTiles tiles)
      : trace_(subject.trace),
        words_(subject.words),
        tiles_(std::move(tiles)),
        used_(tiles_.matrices.size()) {
    story_.steps = tiles_.steps.size();
    story_.shown = {tiles_.block->launch, tiles_.block->block};
    story_.least_width = kNarrowStage;
    for (const analysis::TileStep& step : tiles_.steps) {
      std::map<std::uint32_t, Patches>& patches = patches_.emplace_back();
      for (const auto& [id, use] : step.uses) patches[id] = survey(id, use);
    }
    for (std::uint32_t id = 0; id < tiles_.matrices.size(); ++id) {
      std::vector<std::uint32_t>& band = bands_[tiles_.matrices[id].is_shared ? 1 : 0];
      if (band.size() < kMostSideBySide && !used_[id].empty()) band.push_back(id);
    }
    add_moments();
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    draw_stage_heading(canvas, stage, story_,
                       words_("memory.matrices.title", {{"block", block_name()}}), "");
    Rect area = stage.inset(kPadding, 0);
    draw_legend(canvas, area.cut_bottom(48));
    const std::map<std::uint32_t, MatrixPanel> panels = lay_out(area);
    const std::size_t done = cursor.done();
    for (const auto& [id, panel] : panels) draw_matrix(canvas, id, panel, done);
    if (done > 0) draw_copies(canvas, panels, tiles_.steps[done - 1]);
    if (done < steps() && cursor.motion() > 0) {
      draw_flights(canvas, panels, tiles_.steps[done], cursor.motion());
    }
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    return step == 0 ? std::nullopt : std::optional(tell(step).caption);
  }

  SourceMarks marks(std::size_t step) const override {
    return {.line = step == 0 ? Line(0) : tiles_.steps[step - 1].last.event().line};
  }

  std::string progress(std::size_t step) const override {
    return words_("sectors.progress", {{"now", step}, {"all", steps()}});
  }

  std::optional<Instant> instant(std::size_t step) const override {
    if (step == 0) return {};
    return instant_of(trace_, *tiles_.block, tiles_.steps[step - 1].last.index);
  }

  std::optional<std::size_t> step_at(const Instant& instant) const override {
    const auto event = event_at(trace_, *tiles_.block, instant);
    if (!event) return {};
    return std::ranges::count_if(
        tiles_.steps, [&](const analysis::TileStep& step) { return step.first.index <= *event; });
  }

 private:
  struct Patches {
    std::vector<Bounds> read, written, halo;
  };

  std::string block_name() const {
    return coordinates(trace_.launches[tiles_.block->launch].grid, tiles_.block->block);
  }

  Patches survey(std::uint32_t id, const TileUse& use) {
    const std::int64_t width = tiles_.matrices[id].width;
    std::vector<std::int64_t> halo(use.halo.begin(), use.halo.end());
    for (const auto& [element, access] : use.read) {
      used_[id].add(element, width);
      if (id == tiles_.with_halo && tiles_.halo.contains(element)) halo.push_back(element);
    }
    for (const auto& [element, access] : use.written) used_[id].add(element, width);
    return {patches_of(std::views::keys(use.read), width),
            patches_of(std::views::keys(use.written), width), patches_of(halo, width)};
  }

  /// Matrices stand side by side, and flat arrays, which are wide, one above the other.
  std::map<std::uint32_t, MatrixPanel> lay_out(Rect area) const {
    std::vector<std::vector<std::uint32_t>> rows;
    for (const std::vector<std::uint32_t>& band : bands_) {
      const bool is_flat = std::ranges::none_of(
          band, [&](std::uint32_t id) { return tiles_.matrices[id].has_rows; });
      for (const std::uint32_t id : band) {
        if (id == band[0] || (is_flat && band.size() < kMostSideBySide)) rows.emplace_back();
        rows.back().push_back(id);
      }
    }
    // A tile of a flat input goes between that and the results.
    if (bands_[0].size() > 1 && rows[0].size() == 1) {
      std::rotate(rows.begin() + bands_[0].size() - 1, rows.begin() + bands_[0].size(), rows.end());
    }
    std::map<std::uint32_t, MatrixPanel> panels;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const int columns = static_cast<int>(rows[row].size());
      const int across = rows[0].size() > 1 ? std::max<int>(columns, rows[0].size()) : columns;
      for (int column = 0; column < columns; ++column) {
        Rect room =
            area.row(static_cast<int>(row), static_cast<int>(rows.size())).column(column, across);
        room.cut_right(column + 1 < across ? 20 : 0);
        room.cut_bottom(6);
        const std::uint32_t id = rows[row][column];
        panels.try_emplace(id, tiles_.matrices[id], used_[id], room);
      }
    }
    return panels;
  }

  static void paint(const Canvas& canvas, const MatrixPanel& panel,
                    const std::vector<Bounds>& patches, Paint fill) {
    const std::size_t stride = patches.size() / kMostPatches + 1;
    for (std::size_t nth = 0; nth < patches.size(); nth += stride) {
      canvas.box(panel.place(patches[nth]), fill);
    }
  }

  void draw_matrix(const Canvas& canvas, std::uint32_t id, const MatrixPanel& panel,
                   std::size_t done) const {
    constexpr std::size_t kStepsRemembered = 128;
    panel.draw_ground(canvas, Role::kRaised);
    for (std::size_t step = done - std::min(done, kStepsRemembered); step < done; ++step) {
      if (!patches_[step].contains(id)) continue;
      const Patches& patches = patches_[step].at(id);
      const float strength = step + 1 == done ? 1 : 0.3F;
      paint(canvas, panel, patches.read, {Role::kRunning, strength, Role::kRaised});
      paint(canvas, panel, patches.written, {Role::kWritten, strength, Role::kRaised});
      paint(canvas, panel, patches.halo, {Role::kOtherPath, strength, Role::kRaised});
    }
    panel.finish(canvas, tiles_.block->launch, tiles_.block->block);
    if (done > 0 && panel.is_roomy()) draw_numbers(canvas, id, panel, done);
  }

  void draw_numbers(const Canvas& canvas, std::uint32_t id, const MatrixPanel& panel,
                    std::size_t done) const {
    std::map<std::int64_t, std::pair<analysis::LaneEvent, Role>> latest;
    for (std::size_t step = 0; step < done; ++step) {
      const auto use = tiles_.steps[step].uses.find(id);
      if (use == tiles_.steps[step].uses.end()) continue;
      const bool is_now = step + 1 == done;
      for (const auto& [element, access] : use->second.read) {
        const bool is_halo = id == tiles_.with_halo && tiles_.halo.contains(element);
        latest[element] = {access, !is_now ? Role::kText : is_halo ? Role::kInk : Role::kOnRunning};
      }
      for (const auto& [element, access] : use->second.written) {
        latest[element] = {access, is_now ? Role::kInk : Role::kText};
      }
    }
    const Matrix& matrix = tiles_.matrices[id];
    for (const auto& [element, last] : latest) {
      const trace::Site& site = trace_.site(last.first.event());
      // The log's text is of one scalar, and for an atomic it is what that found.
      if (site.width != matrix.array.element.bytes || site.kind == trace::SiteKind::kAtomic) {
        continue;
      }
      const std::string text = analysis::format_value(trace_, last.first);
      const TextStyle style = kNote.in(last.second).centred();
      if (canvas.width(text, style) + 1 <= panel.place(element).w) {
        canvas.text(panel.place(element).centre(), text, style);
      }
    }
  }

  /// Visits the place of each tile that the step copies, in its matrix and in shared memory.
  void for_copies(const std::map<std::uint32_t, MatrixPanel>& panels,
                  const analysis::TileStep& step, const auto& visit) const {
    for (const auto& [id, use] : step.uses) {
      const std::uint32_t from = use.copied_from;
      if (!panels.contains(id) || !panels.contains(from) || !step.uses.contains(from) ||
          step.uses.at(from).read.empty()) {
        continue;
      }
      visit(panels.at(from).place(bounds_of(step.uses.at(from).read, tiles_.matrices[from])),
            panels.at(id).place(bounds_of(use.written, tiles_.matrices[id])));
    }
  }

  void draw_copies(const Canvas& canvas, const std::map<std::uint32_t, MatrixPanel>& panels,
                   const analysis::TileStep& step) const {
    for_copies(panels, step, [&](Rect from, Rect to) {
      canvas.outline(from.inset(-2, -2), {Role::kNowText, 3}, 3);
      canvas.outline(to.inset(-2, -2), {Role::kNowText, 3}, 3);
      if (to.y > from.bottom()) {
        draw_wire(canvas, {from.centre().x, from.bottom()}, {to.right() - 8, to.y},
                  {Role::kNowText, 2});
      }
    });
  }

  void draw_flights(const Canvas& canvas, const std::map<std::uint32_t, MatrixPanel>& panels,
                    const analysis::TileStep& step, float share) const {
    for_copies(panels, step, [&](Rect from, Rect to) {
      const auto at = [&](float Rect::* side) { return std::lerp(from.*side, to.*side, share); };
      canvas.outline({at(&Rect::x), at(&Rect::y), at(&Rect::w), at(&Rect::h)}, {Role::kNowText, 3},
                     3, Role::kRunning);
    });
  }

  void draw_legend(const Canvas& canvas, Rect strip) const {
    Point at{strip.x + 8, strip.centre().y};
    const auto entry = [&](Paint fill, const std::string& key) {
      canvas.box(Rect::around(at, 16, 16), fill, 3);
      at = draw_legend_label(canvas, at, words_("memory.matrices.legend." + key));
    };
    entry(Role::kRunning, "read");
    entry(Role::kWritten, "written");
    entry({Role::kRunning, 0.3F, Role::kRaised}, "earlier");
    if (!tiles_.halo.empty()) entry(Role::kOtherPath, "halo");
  }

  /// The first two arrays of a space that a step reads or writes, as far as it does.
  std::string list(const analysis::TileStep& step, bool is_shared, Accesses TileUse::* kind) const {
    std::vector<std::string> names;
    for (const auto& [id, use] : step.uses) {
      const Matrix& matrix = tiles_.matrices[id];
      const Accesses& cells = use.*kind;
      if (matrix.is_shared != is_shared || cells.empty()) continue;
      const Bounds bounds = bounds_of(cells, matrix);
      const std::int64_t first = cells.begin()->first, last = cells.rbegin()->first;
      const bool is_solid = std::ssize(cells) ==
                            (matrix.has_rows ? bounds.rows() * bounds.columns() : last - first + 1);
      names.push_back(is_shared  ? matrix.array.name
                      : is_solid ? range_name(matrix, first, last, bounds)
                                 : words_("memory.matrices.some",
                                          {{"number", cells.size()}, {"name", matrix.array.name}}));
    }
    if (names.size() < 2) return names.empty() ? "" : names[0];
    return words_(names.size() == 2 ? "memory.matrices.two" : "memory.matrices.many",
                  {{"first", names[0]}, {"second", names[1]}});
  }

  Moment tell(std::size_t done) const {
    const analysis::TileStep& step = tiles_.steps[done - 1];
    const std::string loads = list(step, false, &TileUse::read),
                      stores = list(step, false, &TileUse::written);
    const std::string filled = list(step, true, &TileUse::written),
                      used = list(step, true, &TileUse::read);
    const bool has_halo = step.uses.contains(tiles_.with_halo) &&
                          !patches_[done - 1].at(tiles_.with_halo).halo.empty();
    const bool copies = !loads.empty() && std::ranges::any_of(step.uses, [](const auto& use) {
      return use.second.copied_from != trace::kNone;
    });
    const std::string key = !stores.empty()  ? "store"
                            : has_halo       ? "halo"
                            : copies         ? "copy"
                            : !loads.empty() ? "load"
                            : filled.empty() ? "compute"
                                             : "fill";
    const Fields fields = {{"loads", loads},
                           {"stores", stores},
                           {"filled", filled},
                           {"used", used},
                           {"count", tiles_.halo.size()}};
    return {done, words_("memory.matrices.moment." + key),
            rich(words_, "memory.matrices.caption." + key, fields)};
  }

  void add_moments() {
    constexpr std::size_t kStepsTold = 6;
    add_moment(0, words_("view.start"),
               rich(words_, "memory.matrices.caption.start", {{"block", block_name()}}));
    std::size_t copies = 0;
    for (std::size_t done = 1; done <= steps(); ++done) {
      if (done > kStepsTold && done < steps()) continue;
      Moment moment = tell(done);
      add_moment(done, std::move(moment.label), std::move(moment.caption));
      // The second tile shows both where the block is and where it has been.
      const bool loads = !list(tiles_.steps[done - 1], false, &TileUse::read).empty();
      if (loads && ++copies <= 2) story_.key_step = done;
    }
    if (tiles_.is_cut) story_.footnote = words_("memory.matrices.cut");
  }

  const trace::Trace& trace_;
  const Catalog& words_;
  analysis::BlockTiles tiles_;
  /// By matrix: all that the block touches.
  std::vector<Bounds> used_;
  /// By step, and then by matrix.
  std::vector<std::map<std::uint32_t, Patches>> patches_;
  /// The global matrices that are shown, and the shared ones.
  std::array<std::vector<std::uint32_t>, 2> bands_;
};

}  // namespace

std::unique_ptr<View> make_matrices_view(const Subject& subject, analysis::BlockTiles tiles) {
  return std::make_unique<MatricesView>(subject, std::move(tiles));
}

}  // namespace warpwatch::viz
