// Split barriers: a warp arrives, works on, and waits only when it needs the others.
#include <algorithm>

#include "analysis/names.hpp"
#include "viz/scene/icons.hpp"
#include "viz/text/numbers.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/barrier/timed_view.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::viz {
namespace {

using analysis::SplitPhase;

class PhasesView : public TimedView {
 public:
  PhasesView(const Subject& subject, const trace::BlockLog& block, analysis::SplitBarriers barriers)
      : TimedView(subject, block, std::move(barriers)) {
    constexpr std::size_t kPhasesOnPage = 6;
    std::vector<Cycle> times, pages;
    for (const SplitPhase& phase : barriers_.phases) {
      for (const SplitPhase::Arrival& arrival : phase.arrivals) {
        events_.emplace_back(arrival.time, &phase);
      }
      if (phase.end) events_.emplace_back(*phase.end, &phase);
      if (phase.end && (&phase - barriers_.phases.data() + 1) % kPhasesOnPage == 0 &&
          &phase != &barriers_.phases.back()) {
        pages.push_back(*phase.end);
      }
    }
    std::ranges::stable_sort(events_, {}, &PhaseEvent::first);
    for (const PhaseEvent& event : events_) times.push_back(event.first);
    for (const analysis::WarpTimeline& warp : barriers_.warps) {
      for (const analysis::WarpStretch& stretch : warp.stretches) {
        if (stretch.doing >= analysis::WarpStretch::Doing::kWait) times.push_back(stretch.from);
      }
    }
    set_steps(std::move(times), std::move(pages));
    add_moments();
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    const double now = now_at(cursor);
    const bool is_cluster = barriers_.warps.back().block != &block_;
    draw_stage_heading(
        canvas, stage, story_,
        words_(is_cluster ? "barrier.phases.cluster" : "frame.block", {{"block", block_.block}}),
        words_("barrier.phases.remark"));
    Rect area = stage.inset(kPadding, 0);
    draw_legend(canvas, area.cut_bottom(kLegendHeight + 8));
    draw_count(canvas, area.cut_top(150), times_[cursor.done()]);
    draw_divider(canvas, stage, area.y);
    area.cut_top(48);
    area.h = std::min(area.h - kAxisHeight, 64.F * barriers_.warps.size());
    const Axis axis = axis_in(area, cursor);
    draw_warps(canvas, area, axis, now);
    draw_phases(canvas, area, axis, now);
    draw_cycles(canvas, area, axis, now);
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    if (step == 0 || step == steps()) return {};
    return caption_at(times_[step]);
  }

 private:
  using Cycle = analysis::Cycle;
  using PhaseEvent = std::pair<Cycle, const SplitPhase*>;

  const SplitPhase& phase_at(Cycle now) const {
    const auto next = std::ranges::upper_bound(events_, now, {}, &PhaseEvent::first);
    return *(next == events_.begin() ? next : std::prev(next))->second;
  }

  std::string name_of(const SplitPhase& phase) const {
    if (!phase.barrier) return words_("barrier.phases.cluster_barrier");
    const analysis::Array array = analysis::array_at(trace_, block_.launch, *phase.barrier, 8);
    // A library's own members would say nothing.
    if (array.shape.empty() && array.element.bytes > 8) {
      return array.name + " + " + std::to_string(phase.barrier->offset());
    }
    const std::string name = analysis::cell_name(array, phase.barrier->offset(), 8);
    return name.substr(0, name.find("._"));
  }

  /// Of the warps that have arrived in the phase, one that is still at work.
  const analysis::WarpTimeline* warp_at_work(const SplitPhase& phase, Cycle now) const {
    for (const SplitPhase::Arrival& arrival : phase.arrivals) {
      const analysis::WarpStretch* const stretch = barriers_.warps[arrival.warp].stretch_at(now);
      if (arrival.time <= now && stretch &&
          stretch->doing == analysis::WarpStretch::Doing::kWorkAfterArrival) {
        return &barriers_.warps[arrival.warp];
      }
    }
    return nullptr;
  }

  RichText caption_at(Cycle now) const {
    const SplitPhase& phase = phase_at(now);
    const analysis::WarpTimeline* const worker = warp_at_work(phase, now);
    const std::uint64_t missing = phase.expected - std::min(phase.arrived(now), phase.expected);
    const char* const key = phase.end <= now && phase.end ? "ends"
                            : missing == 0                ? "copies"
                            : worker                      ? "works_on"
                                                          : "waits";
    return rich(words_, std::string("barrier.phases.caption.") + key,
                {{"phase", phase.number}, {"count", missing}, {"warp", worker ? worker->warp : 0}});
  }

  void add_moments() {
    const SplitPhase& first = *events_.front().second;
    const auto add_at = [&](Cycle time, const char* label) {
      add_moment(step_of(time), words_(label), caption_at(time));
    };
    if (first.end) add_at(*first.end, "barrier.phases.moment.ends");
    add_at(events_.front().first, "barrier.moment.first");
    story_.key_step = step_of(events_.front().first);
    // The best still has a page behind it, and a warp that works on.
    for (const auto& [time, phase] : events_) {
      if (phase - barriers_.phases.data() < 6 && !(phase->end && *phase->end <= time) &&
          warp_at_work(*phase, time)) {
        story_.key_step = step_of(time);
      }
    }
    add_moment(0, words_("view.start"), rich(words_, "barrier.phases.caption.start"));
    const auto open = std::ranges::find_if(barriers_.phases, [&](const SplitPhase& phase) {
      return !phase.end && phase.arrived(barriers_.end) < phase.expected;
    });
    const bool hangs = open != barriers_.phases.end() &&
                       std::ranges::count(trace_.observed, trace::Cause::kPhaseNeverEnds,
                                          &trace::Finding::cause) > 0;
    if (hangs) story_.key_step.reset();
    add_moment(
        steps(), words_("view.end"),
        block_.dropped > 0 && !hangs ? rich(words_, "view.log_full")
        : hangs
            ? rich(words_, "barrier.phases.caption.never",
                   {{"arrived", open->arrived(barriers_.end)}, {"expected", open->expected}})
            : rich(words_, "barrier.phases.caption.end",
                   {{"count", std::ranges::count_if(barriers_.phases, [](const SplitPhase& phase) {
                       return phase.end.has_value();
                     })}}));
  }

  /// The phase's arrivals so far, as a figure and as a bar that fills warp by warp.
  void draw_count(const Canvas& canvas, Rect area, Cycle now) const {
    const SplitPhase& phase = phase_at(now);
    const bool has_ended = phase.end && *phase.end <= now;
    draw_figure(canvas, area.cut_right(340),
                words_("barrier.phases.count",
                       {{"arrived", decimal(static_cast<double>(phase.arrived(now)))},
                        {"expected", decimal(static_cast<double>(phase.expected))}}),
                words_("barrier.phases.arrivals"), has_ended ? Role::kWrittenText : Role::kText);
    area = area.inset(0, 14);
    area.cut_right(kPadding);
    draw_heading(
        canvas, area.cut_top(44),
        words_("barrier.phases.phase", {{"name", name_of(phase)}, {"phase", phase.number}}),
        phase.bytes > 0
            ? words_("barrier.phases.bytes", {{"bytes", decimal(static_cast<double>(phase.bytes))}})
        : phase.waits_for_copies ? words_("barrier.phases.with_copies")
                                 : "");
    Rect track = area.cut_top(52);
    canvas.outline(track, {Role::kRule, 2}, 8);
    track = track.inset(4, 5);
    const float unit =
        track.w /
        static_cast<float>(std::max<std::uint64_t>({phase.expected, phase.arrived(now), 1}));
    for (const SplitPhase::Arrival& arrival : phase.arrivals) {
      if (arrival.time > now || arrival.count == 0) continue;
      const Rect part = track.cut_left(unit * static_cast<float>(arrival.count));
      draw_tag(canvas, part.inset(std::min(2.F, part.w / 4), 0), Role::kWritten,
               words_("view.warp", {{"warp", barriers_.warps[arrival.warp].warp}}));
    }
  }

  void draw_phases(const Canvas& canvas, Rect rows, const Axis& axis, double now) const {
    const int count = static_cast<int>(barriers_.warps.size());
    float labelled = axis.left;
    for (auto event = std::ranges::lower_bound(events_, static_cast<Cycle>(std::max(axis.from, 0.)),
                                               {}, &PhaseEvent::first);
         event != events_.end() && static_cast<double>(event->first) <= std::min(now, axis.to);
         ++event) {
      const auto& [time, phase] = *event;
      const float x = axis.x(static_cast<double>(time));
      for (const SplitPhase::Arrival& arrival : phase->arrivals) {
        const Rect row = rows.row(static_cast<int>(arrival.warp), count);
        if (arrival.time == time && arrival.count > 0) {
          draw_icon(canvas, Icon::kDiamond, {x, row.centre().y}, std::min(row.h, 20.F),
                    Role::kText);
        }
      }
      if (phase->end != time) continue;
      canvas.line({x, rows.y - 6}, {x, rows.bottom()}, {Role::kText, 3});
      const std::string label = words_("barrier.phases.ended", {{"phase", phase->number}});
      if (x - canvas.width(label, kNote) < labelled) continue;
      labelled = canvas.text({x, rows.y - 24}, label, kNote.right()).right() + 12;
    }
  }

  void draw_legend(const Canvas& canvas, Rect strip) const {
    Point at = draw_swatch(canvas, {strip.x + 10, strip.centre().y}, Role::kRunning,
                           words_("barrier.phases.legend.works"));
    draw_icon(canvas, Icon::kDiamond, at, 18, Role::kText);
    at = draw_legend_label(canvas, at, words_("barrier.phases.legend.arrives"));
    at = draw_swatch(canvas, at, Role::kWritten, words_("barrier.phases.legend.works_on"));
    draw_swatch(canvas, at, Role::kWaiting, words_("barrier.phases.legend.waits"));
  }

  /// Each arrival and each end, in order.
  std::vector<PhaseEvent> events_;
};

}  // namespace

std::unique_ptr<View> make_phases_view(const Subject& subject, const trace::BlockLog& block) {
  return std::make_unique<PhasesView>(subject, block,
                                      analysis::find_split_barriers(subject.trace, block));
}

}  // namespace warpwatch::viz
