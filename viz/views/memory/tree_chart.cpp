#include "viz/views/memory/tree_chart.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/targets.hpp"

namespace warpwatch::viz {
namespace {

using analysis::Flaw;
using analysis::Merge;
using analysis::MergeRound;
using Values = std::vector<std::optional<std::string>>;

constexpr float kRoundColumn = 92, kRoundCountColumn = 82, kPlaceAxisHeight = 34;
/// Wires and cells that would lie closer than this are thinned out.
constexpr float kFinestPitch = 3.4F;
constexpr std::size_t kMostAside = 8;

class TreeChart {
 public:
  TreeChart(const analysis::MergeTree& tree, std::span<const Merge* const> faults,
            const Catalog& words)
      : tree_(tree), faults_(faults), words_(words) {}

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const {
    Rect area = stage.inset(kPadding - 8, 0);
    area.cut_bottom(14);
    draw_axis(canvas, area.cut_top(kPlaceAxisHeight));
    const auto count = static_cast<float>(rounds());
    const float height = std::clamp(area.h / (count + 1) * 0.42F, 21.F, 34.F);
    const float pitch = std::min(220.F, (area.h - height) / count);
    const auto row = [&](std::size_t index) {
      return Rect{area.x, area.y + pitch * static_cast<float>(index), area.w, height};
    };
    for (std::size_t round = 0; round < rounds() && round <= cursor.done(); ++round) {
      draw_wires(canvas, round, columns(row(round)), columns(row(round + 1)),
                 round < cursor.done() ? 1 : cursor.motion(), round + 1 >= cursor.done());
    }
    canvas.text({area.x + 8, row(0).centre().y}, words_("view.start"), kNote.in(Role::kText));
    draw_values(canvas, columns(row(0)), tree_.leaves, nullptr);
    for (std::size_t round = 0; round < rounds(); ++round) {
      draw_round(canvas, row(round + 1), round, cursor.done());
    }
  }

 private:
  std::size_t rounds() const { return tree_.rounds.size(); }
  int places() const { return static_cast<int>(tree_.leaves.size()); }
  bool spans_warps() const { return places() > trace::kWarpSize; }

  Rect columns(Rect row) const {
    row.cut_left(kRoundColumn);
    if (tree_.array) row.cut_right(kRoundCountColumn * (spans_warps() ? 3 : 1));
    return row;
  }

  Rect slot(Rect row, std::int64_t place) const {
    return row.column(static_cast<int>(place - tree_.first), places());
  }

  void draw_axis(const Canvas& canvas, Rect strip) const {
    const float y = strip.centre().y - 4;
    canvas.text({strip.x + 8, y}, words_(tree_.array ? "memory.tree.cell" : "view.lane"), kNote);
    const Rect row = columns(strip);
    int interval = 1;
    while (row.w / static_cast<float>(places()) * static_cast<float>(interval) < 100) interval *= 2;
    for (int place = 0; place < places(); place += interval) {
      const Point at{row.column(place, places()).centre().x, y};
      if (at.x + 30 > row.right()) break;
      canvas.text(at, std::to_string(tree_.first + place), kNote.with(Face::kMono).centred());
    }
    if (!tree_.array) return;
    const auto heading = [&](const char* key) {
      canvas.text({strip.cut_right(kRoundCountColumn).right() - 8, y}, words_(key), kNote.right());
    };
    if (spans_warps()) {
      heading("memory.tree.passes");
      heading("memory.tree.warps");
    }
    heading("memory.tree.threads");
  }

  void draw_wires(const Canvas& canvas, std::size_t index, Rect above, Rect below, float share,
                  bool is_latest) const {
    const MergeRound& round = tree_.rounds[index];
    const auto wire = [&](std::int64_t from, std::int64_t to, Pen pen) {
      const Point start{slot(above, from).centre().x, above.bottom()};
      const Point end{slot(below, to).centre().x, below.y};
      if (share <= 0) return;
      canvas.line(start, {std::lerp(start.x, end.x, share), std::lerp(start.y, end.y, share)}, pen);
    };
    for (const bool matters : {false, true}) {
      float free_from = 0;
      for (const Merge& merge : round.merges) {
        const float x = slot(below, merge.to).centre().x;
        if (x < free_from || (merge.reaches_root || !round.keeps_own) != matters) continue;
        free_from = x + 2 * kFinestPitch;
        const Paint paint =
            !matters ? Paint(Role::kRaised) : Paint(Role::kRunning, is_latest ? 1 : 0.55F);
        if (round.keeps_own && matters) wire(merge.to, merge.to, {Role::kRule});
        wire(merge.from, merge.to,
             {merge.brings_damage && (matters || merge.flaw != Flaw::kNone)
                  ? Paint(Role::kWrong, 0.6F)
                  : paint});
      }
    }
    if (const Merge* fault = faults_[index]) {
      wire(fault->from, fault->to, {Role::kWrongText, 4, 8});
      if (share < 1) return;
      Rect source = slot(above, fault->from);
      if (index > 0 && tree_.rounds[index - 1].values[fault->from - tree_.first]) {
        source = widened(source, cell_width(canvas, tree_.rounds[index - 1], above));
      }
      canvas.outline(source.inset(-4, -4), {Role::kWrongText, 3}, 7);
    }
  }

  /// Whether the values gather towards the last place.
  bool gathers_right() const { return 2 * (tree_.root - tree_.first) >= places(); }

  /// The cells of a sparse round spread away from the root's end, as far as their values need.
  float cell_width(const Canvas& canvas, const MergeRound& round, Rect row) const {
    const float width = row.w / static_cast<float>(places());
    std::int64_t gap = gathers_right() ? round.merges.front().to - tree_.first + 1
                                       : tree_.first + places() - round.merges.back().to;
    float wanted = 0;
    for (std::size_t i = 0; i < round.merges.size(); ++i) {
      if (i > 0) gap = std::min(gap, round.merges[i].to - round.merges[i - 1].to);
      wanted = std::max(
          wanted,
          canvas.width(round.values[round.merges[i].to - tree_.first].value_or(""), kStrongNote));
    }
    const float most = width * static_cast<float>(gap);
    if (wanted + 4 <= width) return width;
    return std::max(
        width, wanted + 6 <= most ? std::min(wanted + 16, most - 2) : std::min(12.F, most * 0.6F));
  }

  Rect widened(Rect cell, float width) const {
    return {gathers_right() ? cell.right() - width : cell.x, cell.y, width, cell.h};
  }

  /// The few values that reach the root from cells huddled at the left end are listed beside them.
  void draw_values_aside(const Canvas& canvas, Rect row, const MergeRound& round) const {
    const auto count = std::ranges::count_if(round.merges, &Merge::reaches_root);
    if (count == 0 || std::cmp_greater(count, kMostAside)) return;
    std::string list;
    std::int64_t last = 0;
    for (const Merge& merge : round.merges) {
      if (!merge.reaches_root) continue;
      append_item(list, round.values[merge.to - tree_.first].value_or(""), "  ");
      last = merge.to;
    }
    row.cut_left(slot(row, last).right() - row.x + 14);
    const float width = canvas.width(list, kStrongNote);
    if (width + 16 > row.w) return;
    canvas.box({row.x - 13, row.y, width + 26, row.h}, Role::kPanel);
    const bool is_spoiled = std::ranges::any_of(
        round.merges, [](const Merge& merge) { return merge.reaches_root && merge.is_spoiled; });
    canvas.text(row.left_middle(), list,
                kStrongNote.in(is_spoiled ? Role::kWrongText : Role::kWrittenText));
  }

  void offer_place(const Canvas& canvas, Rect cell, std::int64_t place,
                   const MergeRound* round) const {
    const trace::BlockLog& block = *tree_.block;
    if (!tree_.array) {
      return offer_thread(canvas, cell, block, tree_.rounds[0].warps[0] * trace::kWarpSize + place);
    }
    const std::uint32_t bytes = tree_.array->element.bytes;
    Select select = cell_select(block.launch, block.block,
                                {{tree_.region, tree_.array->origin + place * bytes}, bytes});
    select.selection.cell->event = round ? round->last_event : 0;
    canvas.hotspot(cell, std::move(select));
  }

  /// `round` is null for the leaves.
  void draw_values(const Canvas& canvas, Rect row, const Values& values,
                   const MergeRound* round) const {
    const float width = row.w / static_cast<float>(places());
    const float room = round ? cell_width(canvas, *round, row) : width;
    const bool labelled = std::ranges::all_of(values, [&](const auto& value) {
      return !value || canvas.width(*value, kStrongNote) <= room - 4;
    });
    std::vector<const Merge*> merges(values.size());
    for (std::size_t i = 0; round && i < round->merges.size(); ++i) {
      merges[round->merges[i].to - tree_.first] = &round->merges[i];
    }
    canvas.box(Rect::around(row.centre(), row.w, 2), Role::kRaised);
    float free_from = 0;
    for (int place = 0; place < places(); ++place) {
      Rect cell = row.column(place, places()).inset(std::min(1.F, width / 8), 0);
      const Merge* merge = merges[place];
      if (!values[place] && !merge) {
        if (!round && width >= kFinestPitch) {
          canvas.outline(cell, {Role::kRule, std::min(2.F, width / 4)}, 3);
        }
        continue;
      }
      if (cell.x < free_from) continue;
      free_from = cell.x + kFinestPitch - 0.5F;
      cell = widened(cell, std::max(cell.w + room - width, 2.F));
      const bool idle = merge && round->keeps_own && !merge->reaches_root;
      const Role role = merge && (merge->flaw != Flaw::kNone || (merge->is_spoiled && !idle))
                            ? Role::kWrong
                        : idle ? Role::kRaised
                               : Role::kWritten;
      draw_tag(canvas, cell, role, labelled ? values[place].value_or("") : "");
      offer_place(canvas, cell, tree_.first + place, round);
    }
    // Beside a shuffle's values lie other lanes, which they would seem to belong to.
    if (round && !labelled && tree_.array) draw_values_aside(canvas, row, *round);
  }

  void draw_round(const Canvas& canvas, Rect row, std::size_t index, std::size_t done) const {
    const MergeRound& round = tree_.rounds[index];
    const float y = row.centre().y;
    const bool now = index + 1 == done;
    canvas.text({row.x + 8, y}, words_("memory.tree.round", {{"round", index + 1}}),
                now ? kStrongNote.in(Role::kNowText) : kNote);
    canvas.hotspot(row, Seek{static_cast<double>(index + 1)});
    if (index >= done) {
      return canvas.box(Rect::around(columns(row).centre(), columns(row).w, 2), Role::kRaised);
    }
    draw_values(canvas, columns(row), round.values, &round);
    if (!tree_.array) return;
    const auto figure = [&](std::size_t number, bool slow) {
      canvas.text({row.cut_right(kRoundCountColumn).right() - 8, y}, std::to_string(number),
                  kStrongLabel.in(slow ? Role::kWaitingText : Role::kText).right());
    };
    if (spans_warps()) {
      figure(round.passes, round.worst_passes > 1);
      figure(round.warps.size(), is_spread(round));
    }
    figure(round.threads, false);
  }

  const analysis::MergeTree& tree_;
  std::span<const Merge* const> faults_;
  const Catalog& words_;
};

}  // namespace

bool is_spread(const analysis::MergeRound& round) {
  return (std::ssize(round.warps) - 1) * trace::kWarpSize >= round.threads;
}

void draw_merge_tree(const Canvas& canvas, Rect stage, const analysis::MergeTree& tree,
                     std::span<const analysis::Merge* const> faults, const Cursor& cursor) {
  TreeChart(tree, faults, canvas.words()).draw(canvas, stage, cursor);
}

}  // namespace warpwatch::viz
