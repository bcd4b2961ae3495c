#include "viz/views/divergence_chart.hpp"

#include <algorithm>
#include <set>

#include "viz/scene/widgets.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/targets.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using analysis::Split;
using analysis::WarpStep;
using trace::kNone;
using trace::kWarpSize;

constexpr float kLowestStepRow = 34, kHighestStepRow = 58, kEfficiencyHeight = 144;
constexpr float kLineColumn = 56, kStepNameColumn = 170, kActiveColumn = 72, kSplitIndent = 20;
constexpr int kDeepestIndent = 3;

void draw_lane(const Canvas& canvas, Rect cell, bool on_second_path, float strength = 1) {
  if (on_second_path) {
    draw_icon(canvas, Icon::kHexagon, cell.inset(0, -1), {Role::kOtherPath, strength});
  } else {
    canvas.box(cell, {Role::kRunning, strength}, 5);
  }
}

class DivergenceChart {
 public:
  DivergenceChart(const WarpActivity& activity, const Catalog& words)
      : activity_(activity), words_(words) {}

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const {
    const Rect foot = stage.cut_bottom(kEfficiencyHeight);
    draw_divider(canvas, foot, foot.y);
    draw_efficiency(canvas, foot.inset(kPadding, 12), std::min(cursor.done(), activity_.rows()));

    Rect area = stage.inset(kPadding, 0);
    Rect heading = area.cut_top(kHeadingHeight - 8);
    if (activity_.removed_if) offer_as_written(canvas, heading);
    draw_heading(canvas, heading, words_("view.warp_title", {{"warp", activity_.warp}}),
                 words_(activity_.threads < kWarpSize ? "divergence.partial" : "divergence.axes",
                        {{"count", activity_.threads}}));
    draw_column_labels(canvas, area.cut_top(30));
    area.cut_bottom(12);
    const int count = static_cast<int>(activity_.rows());
    const int visible = std::min(count, static_cast<int>(area.h / kLowestStepRow));
    const int natural = static_cast<int>(cursor.done()) - visible + 2;
    const int first =
        scroll_rows(canvas, area.inset(-kPadding, 0), {natural, visible, count}, cursor.scroll);
    area.h = std::min(area.h, visible * kHighestStepRow);
    draw_rows(canvas, area, first, visible, cursor);
  }

 private:
  static Rect lanes_of_row(Rect row) {
    row.cut_left(kLineColumn + kStepNameColumn);
    row.cut_right(kActiveColumn);
    return row;
  }

  void offer_as_written(const Canvas& canvas, Rect& strip) const {
    cut_button(canvas, strip, words_("frame.as_written"), RunCommand::kAsWritten, 16);
    const std::string note = words_("divergence.removed", {{"line", *activity_.removed_if}});
    strip.cut_right(
        canvas.text(strip.right_middle(), note, kNote.in(Role::kWaitingText).right()).w + 16);
  }

  void draw_column_labels(const Canvas& canvas, Rect strip) const {
    const Rect lanes = lanes_of_row(strip);
    canvas.text(strip.left_middle(), words_("divergence.line"), kNote);
    canvas.text({lanes.x - 16, strip.centre().y}, words_("view.lane"), kNote.right());
    canvas.text(strip.right_middle(), words_("divergence.active"), kNote.right());
    offer_lanes(canvas, lanes, activity_.block, activity_.warp,
                trace::kAllLanes >> (kWarpSize - activity_.threads));
    for (const int lane : {0, 4, 8, 12, 16, 20, 24, 28, 31}) {
      canvas.text(lanes.column(lane, kWarpSize).centre(), std::to_string(lane), kNote.centred());
    }
  }

  static float indent(Rect row, int depth) {
    return row.x + kLineColumn + kSplitIndent * std::min(depth, kDeepestIndent);
  }

  std::string label_of(const WarpStep& step) const {
    if (step.splits != kNone) return words_("divergence.split");
    if (step.rejoins != kNone) return words_("divergence.rejoin");
    if (step.inside != kNone && activity_.splits[step.inside].if_else) {
      return words_((activity_.second_path(step) & step.mask) != 0 ? "divergence.else"
                                                                   : "divergence.then");
    }
    const std::string action = action_name(words_, step.kind);
    return action.empty() ? words_("divergence.compute") : action;
  }

  void draw_label(const Canvas& canvas, Rect row, const WarpStep& step) const {
    const float y = row.centre().y, x = indent(row, step.depth) + 26;
    const bool turns = step.splits != kNone || step.rejoins != kNone;

    canvas.text({row.x + kLineColumn - 14, y}, std::to_string(step.line.number()),
                kNote.with(Face::kMono).right());
    canvas.text({x, y}, label_of(step),
                (turns ? kStrongLabel : kLabel).within(lanes_of_row(row).x - x - 2));
    canvas.text({row.right() - 8, y}, std::to_string(trace::lane_count(step.mask)),
                kHeading.right());
  }

  void draw_lanes(const Canvas& canvas, Rect row, const WarpStep& step, float strength) const {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const Rect cell = lanes_of_row(row).column(lane, kWarpSize);
      if (trace::has_lane(step.mask, lane)) {
        draw_lane(canvas, cell.inset(2, cell.h * 0.16F),
                  trace::has_lane(activity_.second_path(step), lane), strength);
      } else {
        canvas.circle(cell.centre(), 3.5F, {Role::kMasked, strength});
      }
    }
  }

  /// From a split down to its rejoin, or as far as the warp has got.
  void draw_bracket(const Canvas& canvas, Rect area, const Split& split, int first, int visible,
                    std::size_t done) const {
    const auto y_of = [&](std::size_t step) {
      return std::clamp(area.row(static_cast<int>(step) - first, visible).centre().y, area.y,
                        area.bottom());
    };
    const float x = indent(area, activity_.steps[split.step].depth);
    const float top = y_of(split.step),
                bottom = y_of(std::min<std::size_t>(split.rejoin, done - 1));
    const Pen pen{Role::kSecondary};
    canvas.path({{x + (top > area.y ? 18 : 0), top}, {x, top}, {x, bottom}}, pen);
    if (split.rejoin < done && bottom < area.bottom()) {
      draw_arrow(canvas, {x, bottom}, {x + 21, bottom}, pen);
    }
  }

  void draw_rows(const Canvas& canvas, Rect area, int first, int visible,
                 const Cursor& cursor) const {
    const std::size_t done = cursor.done();
    std::set<std::uint32_t> brackets;
    for (int i = 0; i < visible; ++i) {
      const std::size_t index = first + i;
      const WarpStep& step = activity_.steps[index];
      const Rect row = area.row(i, visible);
      canvas.hotspot(row, Seek{static_cast<double>(index + 1)});
      if (index + 1 == done) draw_focus(canvas, row.inset(-16, 0), 10);
      if (index >= done) {
        // Steps to come are blank, so that a class can guess them.
        canvas.box(lanes_of_row(row).inset(2, row.h / 2 - 1), Role::kRaised);
        if (index == done && cursor.motion() > 0) draw_lanes(canvas, row, step, cursor.motion());
        continue;
      }
      draw_label(canvas, row, step);
      draw_lanes(canvas, row, step, 1);
      brackets.insert({step.splits, step.rejoins, step.inside});
    }
    for (const std::uint32_t split : brackets) {
      if (split == kNone || activity_.splits[split].rejoin == kNone) continue;
      draw_bracket(canvas, area, activity_.splits[split], first, visible, done);
    }
  }

  void draw_efficiency(const Canvas& canvas, Rect area, std::size_t done) const {
    Rect bar = lanes_of_row(area);
    const Rect above = bar.cut_top(44), below = bar.cut_bottom(52);
    canvas.text(Point{area.x, below.centre().y}, words_("divergence.efficiency"),
                kLabel.in(Role::kSecondary));
    Point at{below.x + 10, below.centre().y};
    for (const bool second : {false, true}) {
      draw_lane(canvas, Rect::around(at, 17, 24), second);
      at = draw_legend_label(
          canvas, at, words_(second ? "divergence.legend.second" : "divergence.legend.first"));
    }
    canvas.circle(at, 3.5F, Role::kMasked);
    at = draw_legend_label(canvas, at, words_("divergence.legend.masked"));
    canvas.box(bar, Role::kRaised, 5);
    if (done == 0) return;

    const double work = activity_.work[done], slots = static_cast<double>(done) * kWarpSize;
    canvas.text({area.x, area.y + 38}, std::to_string(activity_.percent(done)) + "%", kHeadline);
    canvas.text(above.left_middle(), words_("divergence.worked", {{"number", decimal(work)}}),
                kStrongLabel.in(Role::kRunningText));
    canvas.text(above.right_middle(),
                words_("divergence.sat_out", {{"number", decimal(slots - work)}}),
                kStrongLabel.in(Role::kSecondary).right());
    const std::string sum =
        words_("divergence.sum", {{"work", decimal(work)}, {"count", decimal(done)}});
    if (at.x + canvas.width(sum, kNote) < below.right()) {
      canvas.text(below.right_middle(), sum, kNote.right());
    }
    canvas.box(bar.cut_left(bar.w * static_cast<float>(work / slots)), Role::kRunning, 5);
    for (int dot = 1; 14.F * dot < bar.w - 4; ++dot) {
      canvas.circle({bar.x + 14.F * dot, bar.centre().y}, 3, Role::kMasked);
    }
  }

  const WarpActivity& activity_;
  const Catalog& words_;
};

}  // namespace

void draw_warp_activity(const Canvas& canvas, Rect stage, const WarpActivity& activity,
                        const Cursor& cursor) {
  DivergenceChart(activity, canvas.words()).draw(canvas, stage, cursor);
}

}  // namespace warpwatch::viz
