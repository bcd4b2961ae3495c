// A pipeline's buffers over time: in flight, ready or in use.
#include <algorithm>
#include <cmath>

#include "analysis/analysis.hpp"
#include "analysis/models/copy_stages.hpp"
#include "analysis/names.hpp"
#include "viz/scene/icons.hpp"
#include "viz/text/numbers.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/barrier/timed_view.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::viz {
namespace {

using analysis::CopyStage;
using analysis::StageFill;

class StagesView : public TimedView {
 public:
  StagesView(const Subject& subject, const trace::BlockLog& block, analysis::SplitBarriers barriers,
             std::vector<CopyStage> stages)
      : TimedView(subject, block, std::move(barriers)), stages_(std::move(stages)) {
    constexpr std::size_t kFillsOnPage = 4;
    find_early_access(subject);
    std::vector<Cycle> times, pages;
    for (const CopyStage& stage : stages_) {
      for (const StageFill& fill : stage.fills) {
        times.insert(times.end(), {fill.start, fill.landed.value_or(0), fill.first_use.value_or(0),
                                   fill.last_use});
      }
    }
    for (std::size_t nth = kFillsOnPage; nth + 1 < stages_[0].fills.size(); nth += kFillsOnPage) {
      pages.push_back(stages_[0].fills[nth].start);
    }
    // Neither a long lead-in nor a copy that has only just begun would leave a bar to look at.
    const StageFill& first = stages_[0].fills[0];
    const Cycle lead = (barriers_.end - first.start) / 6;
    if (first.start > 4 * lead) pages.push_back(first.start - lead);
    times.push_back(first.start + (first_end(first) - first.start) / 8);
    if (early_) times.push_back(early_->time);
    set_steps(std::move(times), std::move(pages));
    add_moments();
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    constexpr std::size_t kMostStagesShown = 12;
    const double now = now_at(cursor);
    draw_stage_heading(canvas, stage, story_, words_("frame.block", {{"block", block_.block}}),
                       words_("barrier.stages.remark", {{"count", stages_.size()}}));
    Rect area = stage.inset(kPadding, 0);
    draw_legend(canvas, area.cut_bottom(kLegendHeight + 8));
    area.cut_bottom(kAxisHeight);
    const Axis axis = axis_in(area, cursor);
    const int shown = static_cast<int>(std::min(stages_.size(), kMostStagesShown));
    const Rect buffers = area.cut_top(std::min(area.h * 0.6F, 170.F * shown));
    const int first =
        scroll_rows(canvas, buffers, {0, shown, static_cast<int>(stages_.size())}, cursor.scroll);
    for (int nth = 0; nth < shown; ++nth) {
      draw_buffer(canvas, buffers.row(nth, shown), stages_[first + nth], axis, now);
    }
    area.cut_top(12);
    draw_divider(canvas, stage, area.y);
    draw_heading(canvas, area.cut_top(kHeadingHeight - 8), words_("barrier.waits"),
                 words_("barrier.in_cycles"));
    area.h = std::min(area.h, 84.F * barriers_.warps.size());
    draw_warps(canvas, area, axis, now);
    draw_cycles(canvas, area, axis, now);
    canvas.hotspot(axis.bar(buffers, axis.from, axis.to), Timeline{});
    if (axis.shows(now)) draw_playhead(canvas, axis.x(now), buffers.y, buffers.bottom());
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    if (step == 0 || step == steps() || (early_ && times_[step] == early_->time)) return {};
    return caption_at(times_[step]);
  }

  SourceMarks marks(std::size_t step) const override {
    SourceMarks marks = TimedView::marks(step);
    if (early_ && times_[step] == early_->time) {
      marks.line = early_->witness.line;
      marks.role = Role::kWrong;
    }
    return marks;
  }

 private:
  using Cycle = analysis::Cycle;
  enum class State : std::uint8_t { kIdle, kInFlight, kReady, kInUse };
  struct EarlyAccess {
    Cycle time;
    trace::Witness witness;
  };

  void find_early_access(const Subject& subject) {
    for (const trace::Finding& finding : subject.findings) {
      const auto place = finding.cause == trace::Cause::kCopyInFlight
                             ? analysis::locate(trace_, finding.witnesses[0])
                             : std::nullopt;
      if (!early_ && place && &trace_.blocks[place->block] == &block_) {
        early_ = {barriers_.times[place->event], finding.witnesses[0]};
      }
    }
  }

  /// Of the time in which it is just in flight.
  Cycle first_end(const StageFill& fill) const {
    return std::min(fill.landed.value_or(barriers_.end), fill.first_use.value_or(barriers_.end));
  }

  bool holds_early_access(const CopyStage& stage) const {
    return early_ && early_->witness.address.region() == stage.first.region() &&
           static_cast<std::uint64_t>(early_->witness.address.offset() - stage.first.offset()) <
               stage.bytes;
  }

  /// A warp may rightly use its own part of a buffer while another's is still on its way.
  Cycle end_of_flight(const CopyStage& stage, const StageFill& fill) const {
    const Cycle landed =
        fill.landed.value_or(&fill == &stage.fills.back() ? barriers_.end : (&fill + 1)->start);
    return holds_early_access(stage) ? landed : std::min(landed, fill.first_use.value_or(landed));
  }

  State state_of(const CopyStage& stage, Cycle now) const {
    const StageFill* const fill = stage.fill_at(now);
    if (!fill) return State::kIdle;
    if (now < end_of_flight(stage, *fill)) return State::kInFlight;
    if (!fill->first_use || now < *fill->first_use) return State::kReady;
    return now <= fill->last_use ? State::kInUse : State::kIdle;
  }

  /// `tile[1]` where the buffer is a whole part of an array, and else its cells.
  std::string name_of(const CopyStage& stage) const {
    const analysis::Array array = analysis::array_at(trace_, block_.launch, stage.first);
    std::string name = array.name;
    std::uint64_t part = trace_.region_bytes(stage.first.region(), block_.launch);
    auto offset = static_cast<std::uint64_t>(stage.first.offset());
    for (std::size_t axis = 0; axis + 1 < array.shape.size() && array.shape[axis] > 0 &&
                               part / array.shape[axis] >= stage.bytes;
         ++axis) {
      part /= array.shape[axis];
      name += "[" + std::to_string(offset / part) + "]";
      offset %= part;
    }
    return part < 2 * stage.bytes
               ? name
               : name + "[" + std::to_string(offset / array.element.bytes) + "…]";
  }

  const CopyStage* stage_in(State state, Cycle now) const {
    const auto found = std::ranges::find_if(
        stages_, [&](const CopyStage& stage) { return state_of(stage, now) == state; });
    return found == stages_.end() ? nullptr : &*found;
  }

  RichText caption_at(Cycle now) const {
    const CopyStage *flying = stage_in(State::kInFlight, now), *used = stage_in(State::kInUse, now),
                    *ready = stage_in(State::kReady, now);
    const char* const key = flying && used ? "hidden"
                            : used         ? "used"
                            : ready        ? "ready"
                            : flying       ? "flying"
                                           : "idle";
    const auto name = [&](const CopyStage* stage) { return stage ? name_of(*stage) : ""; };
    return rich(words_, std::string("barrier.stages.caption.") + key,
                {{"flying", name(flying)}, {"used", name(used)}, {"ready", name(ready)}});
  }

  /// Of all warps' time.
  long percent_waiting_for_copies() const {
    double waiting = 0, all = 1;
    for (const analysis::WarpTimeline& warp : barriers_.warps) {
      for (const analysis::WarpStretch& stretch : warp.stretches) {
        const auto length = static_cast<double>(stretch.to - stretch.from);
        all += length;
        if (stretch.doing == analysis::WarpStretch::Doing::kWaitForCopies) waiting += length;
      }
    }
    return std::lround(100 * waiting / all);
  }

  void add_moments() {
    const auto add_first = [&](const char* label, const auto& holds) {
      const auto time = std::ranges::find_if(times_, holds);
      if (time != times_.end()) {
        add_moment(*(story_.key_step = step_of(*time)), words_(label), caption_at(*time));
      }
      return time != times_.end();
    };
    add_first("barrier.stages.moment.copy", [&](Cycle time) {
      const CopyStage* const flying = stage_in(State::kInFlight, time);
      return flying && time > flying->fills[0].start;
    });
    add_first("barrier.stages.moment.use",
              [&](Cycle time) { return stage_in(State::kInUse, time) != nullptr; });
    const bool overlaps = add_first("barrier.stages.moment.overlap", [&](Cycle time) {
      return stage_in(State::kInFlight, time) && stage_in(State::kInUse, time);
    });
    story_.key_step.reset();
    add_moment(0, words_("view.start"), rich(words_, "barrier.stages.caption.start"));
    const bool is_single = stages_.size() == 1 && stages_[0].fills.size() == 1;
    const char* const ending = early_      ? "end_early"
                               : overlaps  ? "end_hidden"
                               : is_single ? "end_single"
                                           : "end_exposed";
    add_moment(
        steps(), words_("view.end"),
        rich(words_,
             block_.dropped > 0 ? "view.log_full" : std::string("barrier.stages.caption.") + ending,
             {{"percent", percent_waiting_for_copies()}}));
    if (!early_) return;
    add_moment(
        *(story_.key_step = step_of(early_->time)), words_("barrier.stages.moment.early"),
        rich(words_,
             early_->witness.action == trace::Action::kRead ? "barrier.stages.caption.early_read"
                                                            : "barrier.stages.caption.early_write",
             {{"thread", early_->witness.thread}, {"cell", early_->witness.cell}}));
  }

  void draw_buffer(const Canvas& canvas, Rect row, const CopyStage& stage, const Axis& axis,
                   double now) const {
    canvas.text(row.left_middle(), name_of(stage), kCode.within(kNameColumn - 8));
    row = row.inset(0, row.h * 0.16F);
    canvas.box(axis.bar(row.inset(0, row.h / 2 - 1), axis.from, axis.to), Role::kRule);
    const auto draw_state = [&](Cycle from, Cycle to, Role role, const char* key) {
      if (static_cast<double>(from) > std::min(now, axis.to) ||
          static_cast<double>(to) < axis.from) {
        return;
      }
      Rect bar = axis.bar(row, static_cast<double>(from), std::min(static_cast<double>(to), now));
      if (role == Role::kRunning) bar.w = std::min(std::max(bar.w, 6.F), axis.right - bar.x);
      draw_stretch(canvas, bar, role);
      canvas.text_if_fits(bar.inset(4, 0), words_(key), kStrongNote.in(ink_on(role)));
    };
    const StageFill* const first = stage.fill_at(static_cast<Cycle>(std::max(axis.from, 0.)));
    for (const StageFill& fill :
         std::span(stage.fills).subspan(first ? first - stage.fills.data() : 0)) {
      if (static_cast<double>(fill.start) > axis.to) break;
      const Cycle landed = end_of_flight(stage, fill);
      draw_state(fill.start, landed, Role::kOtherPath, "barrier.stages.in_flight");
      if (!fill.first_use || fill.last_use < landed) continue;
      if (landed < *fill.first_use) {
        draw_state(landed, *fill.first_use, Role::kWritten, "barrier.stages.ready");
      }
      draw_state(std::max(landed, *fill.first_use), fill.last_use, Role::kRunning,
                 "barrier.stages.in_use");
    }
    if (!holds_early_access(stage) || static_cast<double>(early_->time) > now ||
        !axis.shows(static_cast<double>(early_->time))) {
      return;
    }
    const Point centre{axis.x(static_cast<double>(early_->time)), row.y + std::min(row.h / 2, 8.F)};
    canvas.box(Rect::around(centre, 34, 34), Role::kWrong, 7);
    draw_icon(canvas, Icon::kCross, centre, 19, Role::kInk);
  }

  void draw_legend(const Canvas& canvas, Rect strip) const {
    Point at = draw_swatch(canvas, {strip.x + 10, strip.centre().y}, Role::kOtherPath,
                           words_("barrier.stages.legend.in_flight"));
    at = draw_swatch(canvas, at, Role::kWritten, words_("barrier.stages.ready"));
    at = draw_swatch(canvas, at, Role::kRunning, words_("barrier.stages.legend.in_use"));
    draw_swatch(canvas, at, Role::kWaiting, words_("barrier.phases.legend.waits"));
  }

  std::vector<CopyStage> stages_;
  std::optional<EarlyAccess> early_;
};

}  // namespace

std::unique_ptr<View> make_stages_view(const Subject& subject, const trace::BlockLog& block) {
  analysis::SplitBarriers barriers = analysis::find_split_barriers(subject.trace, block);
  std::vector<CopyStage> stages = analysis::find_copy_stages(subject.trace, block, barriers);

  // The picture is of one block's buffers.
  barriers.warps.resize(trace::warps_in(subject.trace.launches[block.launch].block));
  return std::make_unique<StagesView>(subject, block, std::move(barriers), std::move(stages));
}

}  // namespace warpwatch::viz
