#include "viz/views/divergence.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/line_code.hpp"
#include "analysis/warp_steps.hpp"
#include "viz/views/choices.hpp"
#include "viz/views/parts.hpp"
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

class DivergenceView : public View {
 public:
  DivergenceView(const Subject& subject, WarpChoice choice, analysis::WarpSteps way)
      : trace_(subject.trace), words_(subject.words), block_(*choice.block), way_(std::move(way)) {
    story_.steps = rows() + 1;  // The last sums up.
    story_.shown = {block_.launch, block_.block, choice.warp};
    story_.least_width = 920;
    story_.footnote = words_("divergence.footnote");
    for (const WarpStep& step : way_.steps) {
      work_.push_back(work_.back() + trace::lane_count(step.mask));
    }
    removed_if_ = find_removed_if();
    add_moments(subject.selection.line);
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    const Rect foot = stage.cut_bottom(kEfficiencyHeight);
    draw_divider(canvas, foot, foot.y);
    draw_efficiency(canvas, foot.inset(kPadding, 12), std::min(cursor.done(), rows()));

    Rect area = stage.inset(kPadding, 0);
    Rect heading = area.cut_top(kHeadingHeight - 8);
    if (removed_if_) offer_as_written(canvas, heading);
    draw_heading(canvas, heading, words_("view.warp_title", {{"warp", *story_.shown.warp}}),
                 words_(threads() < kWarpSize ? "divergence.partial" : "divergence.axes",
                        {{"count", threads()}}));
    draw_column_labels(canvas, area.cut_top(30));
    area.cut_bottom(12);
    const int count = static_cast<int>(rows());
    const int visible = std::min(count, static_cast<int>(area.h / kLowestStepRow));
    const int natural = static_cast<int>(cursor.done()) - visible + 2;
    const int first =
        scroll_rows(canvas, area.inset(-kPadding, 0), {natural, visible, count}, cursor.scroll);
    area.h = std::min(area.h, visible * kHighestStepRow);
    draw_rows(canvas, area, first, visible, cursor);
  }

  SourceMarks marks(std::size_t step) const override {
    if (step == 0 || step == steps()) return {};
    const trace::Line line = way_.steps[step - 1].line;
    return {{{line, std::to_string(*story_.shown.warp)}}, line};
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    if (step == 0 || step == steps()) return {};
    return caption_of(way_.steps[step - 1]);
  }

  std::string progress(std::size_t step) const override {
    return words_("divergence.step",
                  {{"now", decimal(std::min(step, rows()))}, {"all", decimal(rows())}});
  }

  std::optional<Instant> instant(std::size_t step) const override {
    return instant_of(trace_, block_,
                      way_.steps[std::clamp<std::size_t>(step, 1, rows()) - 1].event);
  }

  std::optional<std::size_t> step_at(const Instant& instant) const override {
    const auto event = event_at(trace_, block_, instant);
    if (!event) return {};
    return std::ranges::upper_bound(way_.steps, *event, {}, &WarpStep::event) - way_.steps.begin();
  }

 private:
  std::size_t rows() const { return way_.steps.size(); }

  int threads() const {
    return trace::lane_count(
        trace::lanes_in(trace_.launches[block_.launch].block, *story_.shown.warp));
  }

  static Rect lanes_of_row(Rect row) {
    row.cut_left(kLineColumn + kStepNameColumn);
    row.cut_right(kActiveColumn);
    return row;
  }

  /// An `if` among the lines that this warp ran, for which the compiler left no branch.
  std::optional<trace::Line> find_removed_if() const {
    const auto [first, last] = std::ranges::minmax(way_.steps, {}, &WarpStep::line);
    for (const trace::Line line : analysis::find_removed_branches(trace_)) {
      if (first.line <= line && line <= last.line) return line;
    }
    return {};
  }

  void offer_as_written(const Canvas& canvas, Rect& strip) const {
    const std::string label = words_("frame.as_written");
    draw_button(canvas, strip.cut_right(button_width(canvas, label)).inset(0, 8), label,
                Button::kAsWritten);
    strip.cut_right(16);
    const std::string note = words_("divergence.removed", {{"line", *removed_if_}});
    strip.cut_right(
        canvas.text(strip.right_middle(), note, kNote.in(Role::kWaitingText).right()).w + 16);
  }

  int percent(std::size_t done) const {
    const double share = 100. * work_[done] / (done * kWarpSize);
    return share < 100 ? std::min(99, static_cast<int>(std::lround(share))) : 100;
  }

  /// The lanes that are drawn as being on the later of two paths.
  trace::LaneMask second_path(const WarpStep& step) const {
    const std::uint32_t split = step.splits != kNone ? step.splits : step.inside;
    return split == kNone ? 0 : way_.splits[split].second.mask;
  }

  RichText caption_of(const WarpStep& step) const {
    const int active = trace::lane_count(step.mask);
    Fields fields = {{"count", active}, {"number", spelled(words_, active)}, {"line", step.line}};
    if (step.splits != kNone) {
      const Split& split = way_.splits[step.splits];
      const bool named = split.first.line != split.second.line && split.first.line != 0;
      return rich(words_, named ? "divergence.caption.split" : "divergence.caption.split_unnamed",
                  {{"line", step.line},
                   {"first", trace::lane_count(split.first.mask)},
                   {"first_line", split.first.line},
                   {"second", trace::lane_count(split.second.mask)},
                   {"second_line", split.second.line}});
    }
    if (step.rejoins != kNone) return rich(words_, "divergence.caption.rejoin", fields);
    if (step.inside == kNone) return rich(words_, "divergence.caption.together", fields);
    fields.emplace_back("idle", threads() - active);
    return rich(words_,
                (second_path(step) & step.mask) != 0 ? "divergence.caption.second_path"
                                                     : "divergence.caption.first_path",
                fields);
  }

  RichText ending() const {
    if (block_.dropped > 0) return rich(words_, "view.log_full");
    if (way_.splits.empty() && removed_if_)
      return rich(words_, "divergence.caption.end_removed", {{"line", *removed_if_}});
    if (threads() < kWarpSize) {
      return rich(words_, "divergence.caption.end_partial",
                  {{"count", threads()}, {"percent", 100 - percent(rows())}});
    }
    if (way_.splits.empty()) return rich(words_, "divergence.caption.end_uniform");
    trace::PerLane<std::size_t> own{};
    for (const WarpStep& step : way_.steps) {
      for (const int lane : trace::Lanes{step.mask}) ++own[lane];
    }
    const std::size_t most = std::ranges::max(own);
    return rich(
        words_, most < rows() ? "divergence.caption.end" : "divergence.caption.end_idle",
        {{"steps", decimal(rows())}, {"most", decimal(most)}, {"percent", 100 - percent(rows())}});
  }

  /// The lane-steps that sat out between a split and its rejoin.
  std::uint64_t cost_of(const Split& split) const {
    return std::uint64_t{split.rejoin - split.step} * threads() -
           (work_[split.rejoin] - work_[split.step]);
  }

  /// Stops where each of a split's paths first runs alone.
  void add_paths(const Split& split) {
    const auto end = way_.steps.begin() + std::min<std::size_t>(split.rejoin, rows());
    for (const trace::LaneMask path : {split.first.mask, split.second.mask}) {
      const auto step =
          std::ranges::find(way_.steps.begin() + split.step + 1, end, path, &WarpStep::mask);
      if (step == end) continue;
      add_moment(step - way_.steps.begin() + 1,
                 words_("divergence.moment.path", {{"line", step->line}}), caption_of(*step));
    }
  }

  /// Tells the first split at each of the first few lines, and at the selected one. A long way's
  /// best picture is the rejoin of the dearest.
  void add_moments(std::optional<trace::Line> selected) {
    constexpr std::size_t kMostTold = 4, kShortWay = 12;
    add_moment(0, words_("view.start"), rich(words_, "divergence.caption.start"));
    if (!way_.splits.empty()) add_paths(way_.splits.front());
    std::set<trace::Line> told;
    const Split* dearest = nullptr;
    for (const Split& split : way_.splits) {
      const WarpStep& step = way_.steps[split.step];
      if ((told.size() >= kMostTold && step.line != selected) || !told.insert(step.line).second)
        continue;
      add_moment(split.step + 1, words_("divergence.moment.split", {{"line", step.line}}),
                 caption_of(step));
      if (step.line == selected) story_.key_step = split.step + 1;
      if (split.rejoin == kNone) continue;
      const WarpStep& rejoin = way_.steps[split.rejoin];
      add_moment(split.rejoin + 1, words_("divergence.moment.rejoin", {{"line", rejoin.line}}),
                 caption_of(rejoin));
      if (!dearest || cost_of(split) > cost_of(*dearest)) dearest = &split;
    }
    if (dearest && rows() > kShortWay && !story_.key_step) story_.key_step = dearest->rejoin + 1;
    add_moment(steps(), words_("view.end"), ending());
  }

  void draw_column_labels(const Canvas& canvas, Rect strip) const {
    const Rect lanes = lanes_of_row(strip);
    canvas.text(strip.left_middle(), words_("divergence.line"), kNote);
    canvas.text({lanes.x - 16, strip.centre().y}, words_("view.lane"), kNote.right());
    canvas.text(strip.right_middle(), words_("divergence.active"), kNote.right());
    for (int lane = 0; lane < threads(); ++lane) {
      canvas.hotspot(lanes.column(lane, kWarpSize),
                     Select{{block_.launch, block_.block, story_.shown.warp, lane}, "thread"});
    }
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
    if (step.inside != kNone && way_.splits[step.inside].if_else) {
      return words_((second_path(step) & step.mask) != 0 ? "divergence.else" : "divergence.then");
    }
    const std::string action = action_name(words_, step.kind);
    return action.empty() ? words_("divergence.compute") : action;
  }

  void draw_label(const Canvas& canvas, Rect row, const WarpStep& step) const {
    const float y = row.centre().y, x = indent(row, step.depth) + 26;
    const bool turns = step.splits != kNone || step.rejoins != kNone;

    canvas.text({row.x + kLineColumn - 14, y}, std::to_string(step.line),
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
        draw_lane(canvas, cell.inset(2, cell.h * 0.16F), trace::has_lane(second_path(step), lane),
                  strength);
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
    const float x = indent(area, way_.steps[split.step].depth);
    const float top = y_of(split.step),
                bottom = y_of(std::min<std::size_t>(split.rejoin, done - 1));
    const Pen pen{Role::kSecondary};
    canvas.path({{x + (top > area.y ? 18 : 0), top}, {x, top}, {x, bottom}}, pen);
    if (split.rejoin < done && bottom < area.bottom())
      draw_arrow(canvas, {x, bottom}, {x + 21, bottom}, pen);
  }

  void draw_rows(const Canvas& canvas, Rect area, int first, int visible,
                 const Cursor& cursor) const {
    const std::size_t done = cursor.done();
    std::set<std::uint32_t> brackets;
    for (int i = 0; i < visible; ++i) {
      const std::size_t index = first + i;
      const WarpStep& step = way_.steps[index];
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
      if (split == kNone || way_.splits[split].rejoin == kNone) continue;
      draw_bracket(canvas, area, way_.splits[split], first, visible, done);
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

    const double work = work_[done], slots = static_cast<double>(done) * kWarpSize;
    canvas.text({area.x, area.y + 38}, std::to_string(percent(done)) + "%", kHeadline);
    canvas.text(above.left_middle(), words_("divergence.worked", {{"number", decimal(work)}}),
                kStrongLabel.in(Role::kRunningText));
    canvas.text(above.right_middle(),
                words_("divergence.sat_out", {{"number", decimal(slots - work)}}),
                kStrongLabel.in(Role::kSecondary).right());
    const std::string sum =
        words_("divergence.sum", {{"work", decimal(work)}, {"count", decimal(done)}});
    if (at.x + canvas.width(sum, kNote) < below.right())
      canvas.text(below.right_middle(), sum, kNote.right());
    canvas.box(bar.cut_left(bar.w * static_cast<float>(work / slots)), Role::kRunning, 5);
    for (int dot = 1; 14.F * dot < bar.w - 4; ++dot) {
      canvas.circle({bar.x + 14.F * dot, bar.centre().y}, 3, Role::kMasked);
    }
  }

  const trace::Trace& trace_;
  const Catalog& words_;
  const trace::BlockLog& block_;
  analysis::WarpSteps way_;
  std::optional<trace::Line> removed_if_;
  /// The lane-steps that did work, after each number of steps.
  std::vector<std::uint64_t> work_ = {0};
};

}  // namespace

std::unique_ptr<View> make_divergence_view(const Subject& subject) {
  const auto blocks = selected_blocks(subject);
  if (blocks.empty()) return no_events_view(subject);
  const WarpChoice choice = most_divergent_warp(subject, blocks);
  analysis::WarpSteps way = analysis::trace_warp(subject.trace, *choice.block, choice.warp);
  if (way.steps.empty()) return no_events_view(subject);
  return std::make_unique<DivergenceView>(subject, choice, std::move(way));
}

}  // namespace warpwatch::viz
