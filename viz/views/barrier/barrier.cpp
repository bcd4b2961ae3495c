#include "viz/views/barrier/barrier.hpp"

#include <algorithm>
#include <set>

#include "analysis/analysis.hpp"
#include "analysis/models/read_write_pairs.hpp"
#include "analysis/names.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/barrier/sections.hpp"
#include "viz/views/barrier/timed_view.hpp"
#include "viz/views/choices.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using analysis::BarrierRound;
using trace::kNone;

class BarrierView : public View {
 public:
  /// `cited` is the example of a finding, in the model's block.
  BarrierView(const Subject& subject, BarrierModel model,
              const std::optional<analysis::ReadWritePair>& cited)
      : words_(subject.words), model_(std::move(model)) {
    story_.steps = model_.steps.size() - 1;
    story_.shown = {model_.block.launch, model_.block.block};
    const bool emulated = subject.trace.device().kind == trace::DeviceKind::kEmulator;
    story_.footnote = words_(emulated ? "view.cycles_modelled" : "view.cycles_stretched");
    add_moment(0, words_("view.start"),
               rich(words_, "barrier.caption.start", {{"count", model_.warp_count()}}));
    story_.least_width = 920;
    if (subject.earlier && !subject.earlier->blocks.empty() &&
        !subject.earlier->blocks[0].events.empty()) {
      other_cycles_ = subject.earlier->blocks[0].events.back().clock;
    }
    add_moment(steps(), words_("view.end"), ending());
    add_rounds(subject.selection.line);
    add_early_read(cited);
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    const Transition now{model_.steps[cursor.done()],
                         model_.steps[std::min(cursor.done() + 1, steps())], cursor.motion()};
    if (story_.aspects.size() > 1) {
      Rect strip = stage.cut_top(kHeadingHeight - 12).inset(kPadding, 0);
      strip.h = kHeadingHeight;
      draw_aspect_buttons(canvas, strip, story_);
    }
    Rect lower = stage.cut_bottom(stage.h * 0.45F).inset(kPadding, 0);
    draw_gate(canvas, stage.inset(kPadding, 0), model_, now);
    draw_divider(canvas, stage, lower.y);
    const bool has_room_for_both = lower.w > 1000;
    // The captions speak of the array, unless the waits of two runs are being compared.
    if (model_.array && !has_room_for_both &&
        (other_cycles_ == 0 || model_.early_reads(kNone) > 0)) {
      return draw_shared_array(canvas, lower, model_, now);
    }
    if (model_.array && has_room_for_both) {
      draw_shared_array(canvas, lower.cut_right(std::clamp(lower.w * 0.48F, 540.F, 760.F)), model_,
                        now);
      lower.cut_right(kPadding);
    }
    draw_waits(canvas, lower, model_, now, cursor.zoom, other_cycles_);
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    if (model_.rounds.empty() || model_.early_reads(kNone) > 0 || step == unordered_step_) {
      return {};
    }
    const std::size_t events = model_.steps[step];
    const BarrierRound& round = model_.rounds[model_.round_at(events)];
    if (round.switched_off) return {};
    return round_caption(round, events);
  }

  SourceMarks marks(std::size_t step) const override {
    return warp_marks(model_, model_.steps[step]);
  }

  std::string progress(std::size_t step) const override {
    return words_("view.cycle", {{"now", decimal(model_.clock(model_.steps[step]))},
                                 {"all", decimal(model_.block.events.back().clock)}});
  }

  std::optional<Instant> instant(std::size_t step) const override {
    return instant_of(model_.trace, model_.block, std::max<std::size_t>(model_.steps[step], 1) - 1);
  }

  std::optional<std::size_t> step_at(const Instant& instant) const override {
    const auto event = event_at(model_.trace, model_.block, instant);
    return event ? std::optional(step_after(*event)) : std::nullopt;
  }

 private:
  std::size_t step_after(std::size_t event) const {
    return std::ranges::upper_bound(model_.steps, event + 1) - model_.steps.begin() - 1;
  }

  std::string warps(const std::vector<int>& numbers) const {
    return words_("view.warps",
                  {{"count", numbers.size()}, {"list", number_list(words_, numbers)}});
  }

  /// None before the first round's first arrival, and after the last one's release.
  std::optional<RichText> round_caption(const BarrierRound& round, std::size_t events) const {
    const std::vector<int> arrived = round.arrived(events), awaited = round.awaited(events);
    if (events > round.opened) return {};
    if (arrived.empty()) {
      if (&round == model_.rounds.data()) return {};
      return rich(words_, "barrier.caption.next", {{"line", round.line}});
    }
    if (awaited.empty()) {
      const int last = model_.block.events[round.last_arrival].warp;
      if (const std::vector<int> lines = model_.lines_of(round); lines.size() > 1) {
        return rich(words_, "barrier.caption.mixed", {{"list", number_list(words_, lines)}});
      }
      if (round.opened == kNone) return {};
      return rich(words_, "barrier.caption.last", {{"count", arrived.size()}, {"warp", last}});
    }
    const std::string until = words_("barrier.caption.arrive", {{"count", awaited.size()}});
    return rich(words_, "barrier.caption.waiting",
                {{"count", arrived.size()},
                 {"number", spelled(words_, arrived.size())},
                 {"warp", arrived[0]},
                 {"awaited", warps(awaited)},
                 {"arrive", until}});
  }

  void add_round(const BarrierRound& round) {
    std::vector<trace::EventIndex> order = round.arrivals;
    std::erase(order, kNone);
    std::ranges::sort(order);
    const int first = model_.block.events[order.front()].warp;
    if (round.switched_off) {
      add_moment(step_after(order.front()), words_("barrier.moment.through"),
                 rich(words_, "barrier.caption.through", {{"warp", first}, {"line", round.line}}));
      return;
    }
    const auto add_arrival = [&](std::size_t nth, const std::string& label) {
      if (const auto caption = round_caption(round, order[nth] + std::size_t{1})) {
        add_moment(step_after(order[nth]), label, *caption);
      }
    };
    const std::size_t most = order.size() * 5 / 8;
    if (most > 1) add_arrival(most - 1, words_("barrier.moment.waiting", {{"number", most}}));
    add_arrival(order.size() - 1, words_("barrier.moment.last"));
    add_arrival(0, words_("barrier.moment.first"));
    if (!story_.key_step) story_.key_step = step_after(order[std::max<std::size_t>(most, 1) - 1]);
    if (round.opened == kNone) return;
    add_moment(step_after(round.opened), words_("barrier.moment.release"),
               rich(words_, "barrier.caption.release", {{"count", order.size()}}));
  }

  /// Tells the first round at each of the first few lines, or at the selected one.
  void add_rounds(std::optional<Line> selected) {
    constexpr std::size_t kMostTold = 3;
    const bool chosen =
        selected && std::ranges::count(model_.rounds, *selected, &BarrierRound::line) > 0;
    std::set<Line> told;
    for (const BarrierRound& round : model_.rounds) {
      if (chosen ? round.line != selected : told.size() == kMostTold) continue;
      if (told.insert(round.line).second) add_round(round);
    }
    const auto mixed = std::ranges::find_if(model_.rounds, [&](const BarrierRound& round) {
      return model_.lines_of(round).size() > 1;
    });
    if (mixed == model_.rounds.end() || mixed->opened < mixed->last_arrival) return;
    story_.key_step = step_after(mixed->last_arrival);
    add_moment(*story_.key_step, words_("barrier.moment.mixed"),
               *round_caption(*mixed, mixed->last_arrival + std::size_t{1}));
  }

  void add_early_read(const std::optional<analysis::ReadWritePair>& cited) {
    if (!model_.array) return;
    const std::vector<analysis::EarlyRead>& reads = model_.array->early_reads;
    const auto early = std::ranges::find_if(reads, [&](const analysis::EarlyRead& each) {
      return !cited || (each.read == cited->access.index && each.lane == cited->access.lane);
    });
    if (early == reads.end()) return add_unordered_access(cited);
    const analysis::LaneEvent read{&model_.block, early->read, early->lane};
    Fields fields = {{"thread", read.thread()}, {"cell", analysis::cell_name(model_.trace, read)}};
    const auto tell = [&](trace::EventIndex event, const std::string& moment,
                          const std::string& caption) {
      add_moment(step_after(event), words_("barrier.moment." + moment),
                 rich(words_, "barrier.caption." + caption, fields));
    };
    story_.key_step = step_after(early->read);
    if (early->write == kNone) return tell(early->read, "early_read", "never_written");
    fields.emplace_back("warp", model_.block.events[early->write].warp);
    if (early->is_overwritten) {
      tell(early->write, "overwrite", "overwrite");
      return tell(early->read, "spoiled_read", "spoiled_read");
    }
    if (early->write > early->read) tell(early->write, "late_write", "late_write");
    tell(early->read, "early_read", "early_read");
  }

  /// For a race whose example did no harm that the logs show.
  void add_unordered_access(const std::optional<analysis::ReadWritePair>& cited) {
    if (!cited || !cited->other || cited->delivery != analysis::Delivery::kUnordered) return;
    unordered_step_ = story_.key_step = step_after(cited->access.index);
    add_moment(*story_.key_step, words_("barrier.moment.race"),
               rich(words_, "barrier.caption.race",
                    {{"thread", cited->access.thread()},
                     {"cell", analysis::cell_name(model_.trace, cited->access)},
                     {"other", cited->other->thread()}}));
  }

  RichText ending() const {
    if (model_.block.dropped > 0) return rich(words_, "view.log_full");
    if (const std::size_t early = model_.early_reads(kNone); early > 0) {
      return rich(words_,
                  model_.has_overwritten_read()      ? "barrier.caption.end_amiss"
                  : model_.trace.outcome.succeeded() ? "barrier.caption.end_early"
                                                     : "barrier.caption.end_wrong",
                  {{"count", decimal(early)}});
    }
    int longest = 0;
    for (int warp = 0; warp < model_.warp_count(); ++warp) {
      const WarpStop& last = model_.stops[warp].back();
      if (last.phase == WarpPhase::kWaiting) {
        return rich(words_, "barrier.caption.end_stuck", {{"warp", warp}, {"line", last.line}});
      }
      if (last.waited > model_.stops[longest].back().waited) longest = warp;
    }
    const std::uint64_t waited = model_.stops[longest].back().waited;
    if (std::ranges::all_of(model_.rounds, &BarrierRound::switched_off)) {
      return rich(words_, "barrier.caption.end_off");
    }
    return rich(words_, "barrier.caption.end",
                {{"count", model_.warp_count()}, {"warp", longest}, {"cycles", decimal(waited)}});
  }

  const Catalog& words_;
  BarrierModel model_;
  /// The length of the run beside this one.
  std::uint64_t other_cycles_ = 0;
  std::optional<std::size_t> unordered_step_;
};

/// A block with early reads if there is one among the first few, else the first with a barrier.
std::optional<BarrierModel> most_telling_block(const trace::Trace& trace,
                                               const std::vector<const trace::BlockLog*>& blocks) {
  constexpr std::size_t kEventBudget = 300'000;
  std::optional<BarrierModel> best;
  std::size_t spent = 0;
  for (const trace::BlockLog* block : blocks) {
    if (spent > kEventBudget && (best || analysis::find_barrier_rounds(trace, *block).empty())) {
      continue;
    }
    spent += block->events.size();
    BarrierModel model(trace, *block);
    if (model.early_reads(kNone) > 0) return model;
    if (!best && !model.rounds.empty()) best.emplace(std::move(model));
  }
  return best;
}

std::unique_ptr<View> make_gate_view(const Subject& subject,
                                     const std::vector<const trace::BlockLog*>& blocks) {
  for (const trace::Finding* finding : findings_in_turn(subject)) {
    const auto cited = analysis::read_write_pair_of(subject.trace, *finding);
    if (!cited || std::ranges::count(blocks, cited->access.block) == 0 ||
        cited->delivery == analysis::Delivery::kOutside ||
        subject.trace.region(cited->access.address()).space != trace::Space::kShared) {
      continue;
    }
    BarrierModel own(subject.trace, *cited->access.block, cited->access.address().region());
    if (own.rounds.empty() && own.early_reads(kNone) == 0) continue;
    return std::make_unique<BarrierView>(subject, std::move(own), cited);
  }
  auto model = most_telling_block(subject.trace, blocks);
  if (!model) {
    return empty_view(rich(subject.words, "barrier.none"), subject.words("barrier.none_reason"));
  }
  return std::make_unique<BarrierView>(subject, std::move(*model), std::nullopt);
}

}  // namespace

SourceMarks warp_marks(const BarrierModel& model, std::size_t events) {
  SourceMarks marks;
  for (int warp = 0; warp < model.warp_count(); ++warp) {
    const WarpStop& stop = model.stop(warp, events);
    if (stop.phase == WarpPhase::kNotStarted || stop.phase == WarpPhase::kExited) continue;
    const Role role = stop.phase == WarpPhase::kWaiting  ? Role::kWaiting
                      : reads_early(model, warp, events) ? Role::kWrong
                                                         : Role::kRunning;
    marks.markers.push_back({stop.line, std::to_string(warp), role});
    const bool is_latest = stop.from + 1 == events && marks.role == Role::kRunning;
    if (is_latest || role > marks.role) {
      marks.line = stop.line;
      marks.role = role;
    }
  }
  return marks;
}

std::unique_ptr<View> make_barrier_view(const Subject& subject) {
  const auto blocks = selected_blocks(subject);
  if (blocks.empty()) return no_events_view(subject);
  const trace::Trace& trace = subject.trace;
  const trace::BlockLog* const copies = first_block_with(
      subject, blocks, [&](const trace::BlockLog& block, const trace::WarpEvent& event) {
        const trace::Site& site = trace.site(event);
        const bool writes =
            site.kind == trace::SiteKind::kBulkWrite ||
            (site.kind == trace::SiteKind::kStore && site.copy != trace::Copy::kNotAsync);
        return writes && trace.region(block.address(event, trace::first_lane(event.mask))).space ==
                             trace::Space::kShared;
      });
  const trace::BlockLog* const phases =
      first_block_with(subject, blocks, [&](const trace::BlockLog&, const trace::WarpEvent& event) {
        return trace.site(event).kind == trace::SiteKind::kPhaseArrive ||
               trace.site(event).kind == trace::SiteKind::kClusterArrive;
      });
  std::unique_ptr<View> gate = make_gate_view(subject, blocks);
  std::vector<Aspect> aspects;
  if (copies) {
    aspects.push_back({"barrier/stages", [&] { return make_stages_view(subject, *copies); }});
  }
  if (phases) {
    aspects.push_back({"barrier/phases", [&] { return make_phases_view(subject, *phases); }});
  }
  if (aspects.empty() || !gate->story().empty) {
    aspects.push_back({"barrier/gate", [&] { return std::move(gate); }});
  }
  const trace::Finding* const worst =
      subject.findings.empty() ? nullptr : findings_in_turn(subject).front();
  if (worst && worst->is_error() && worst->cause != trace::Cause::kCopyInFlight) {
    const bool is_of_phases = worst->cause == trace::Cause::kPhaseNeverEnds ||
                              (phases && worst->kind != trace::FindingKind::kBarrierDivergence);
    std::ranges::stable_partition(aspects, [&](const Aspect& aspect) {
      return aspect.name == (is_of_phases ? "barrier/phases" : "barrier/gate");
    });
  }
  return make_aspect(subject, aspects);
}

}  // namespace warpwatch::viz
