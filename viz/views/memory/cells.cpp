// A block's arrays, above and below the warp that is accessing them. One step is one access.
#include <algorithm>

#include "viz/views/aspects.hpp"
#include "viz/views/memory/array_stage.hpp"
#include "viz/views/memory/pictures.hpp"
#include "viz/views/memory/read_write_strip.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using analysis::Delivery;
using analysis::LaneEvent;
using analysis::ReadWritePair;
using trace::SiteKind;

constexpr float kReadWriteHeight = 128;
constexpr std::size_t kMostArraysTold = 6;

std::vector<const trace::BlockLog*> blocks_of(const trace::BlockLog& block,
                                              const std::optional<ReadWritePair>& focus) {
  if (focus && focus->other && focus->other->block != &block) return {&block, focus->other->block};
  return {&block};
}

class CellsView : public View {
 public:
  CellsView(const Subject& subject, const trace::BlockLog& block,
            const std::optional<ReadWritePair>& hint)
      : trace_(subject.trace),
        words_(subject.words),
        block_(block),
        blocks_(blocks_of(block, hint)),
        replay_(trace_, blocks_),
        selection_(subject.selection),
        focus_(choose_focus(hint)),
        arrays_(subject, replay_, focus_ ? replay_.array_of(focus_->access.address()) : nullptr) {
    if (focus_) strip_.emplace(trace_, words_, replay_, *focus_);
    story_.steps = replay_.size();
    story_.shown = {block.launch, block.block};
    if (blocks_.size() > 1 && focus_->other) {
      story_.lines = {focus_->other->event().line, focus_->access.event().line};
    }
    story_.least_width = kNarrowStage;
    story_.footnote =
        words_(trace_.device().kind != trace::DeviceKind::kGpu ? "memory.cells.footnote_emulated"
               : blocks_.back()->launch != block.launch        ? "memory.cells.footnote_launches"
                                                               : "memory.cells.footnote");
    add_moments();
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    draw_stage_heading(canvas, stage, story_, title(), kernel_names());
    draw_foot(canvas, stage.cut_bottom(kReadWriteHeight), cursor);

    stage.cut_bottom(6);
    arrays_.draw(canvas, stage.inset(kPadding, 0), cursor, [&](std::size_t step) {
      const LaneEvent access = lead(std::min(step, steps() - 1));
      return Spotlight{access, bad_lanes(std::min(step, steps() - 1))};
    });
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    if (step == 0 || std::ranges::binary_search(story_.moments, step, {}, &Moment::step)) return {};
    return access_caption(step - 1);
  }

  SourceMarks marks(std::size_t step) const override {
    if (step == 0) return {};
    const trace::WarpEvent& event = replay_.at(step - 1).event();
    const Role role = bad_lanes(step - 1) != 0 ? Role::kWrong : Role::kRunning;
    return {{{event.line, std::to_string(event.warp), role}}, event.line, role};
  }

  std::string progress(std::size_t step) const override {
    return words_("memory.cells.progress", {{"now", step}, {"all", steps()}});
  }

  std::optional<Instant> instant(std::size_t step) const override {
    if (step == 0) return {};
    return instant_of(trace_, *replay_.at(step - 1).block, replay_.at(step - 1).index);
  }

  std::optional<std::size_t> step_at(const Instant& instant) const override {
    const auto event = event_at(trace_, block_, instant);
    return event ? std::optional(replay_.steps_before(block_, *event + 1)) : std::nullopt;
  }

 private:
  /// The hint is the verdict's example. The replay may know what became of it in this run.
  std::optional<ReadWritePair> choose_focus(const std::optional<ReadWritePair>& hint) const {
    const auto& bad = replay_.bad_reads();
    if (!hint) return bad.empty() ? replay_.first_read_write_pair() : bad[0];
    const auto same = std::ranges::find(bad, hint->access, &ReadWritePair::access);
    if (same == bad.end() || !same->other || hint->delivery == Delivery::kOutside) return hint;
    // A GPU's clocks can put a read a moment before the very write that it saw. That would tell the
    // story backwards, so a later read of that write is the better example.
    const auto follows_its_write = std::find_if(same, bad.end(), [&](const ReadWritePair& each) {
      return each.delivery == Delivery::kOverwritten && each.other->index == same->other->index &&
             each.other->index < each.access.index;
    });
    return same->delivery == Delivery::kOverwritten && follows_its_write != bad.end()
               ? *follows_its_write
               : *same;
  }

  std::string title() const {
    if (blocks_.size() == 1) return words_("view.block_title", {{"block", block_.block}});
    return words_("memory.cells.two_blocks",
                  {{"first", blocks_[1]->block}, {"second", block_.block}});
  }

  std::string kernel_names() const {
    const auto name = [&](const trace::BlockLog* block) {
      return trace_.kernels[trace_.launches[block->launch].kernel].name;
    };
    if (blocks_.back()->launch == block_.launch) {
      return words_("memory.cells.of_kernel", {{"kernel", name(&block_)}});
    }
    if (name(blocks_[1]) == name(&block_)) {
      return words_("memory.cells.of_launches", {{"kernel", name(&block_)}});
    }
    return words_("memory.cells.of_kernels",
                  {{"first", name(blocks_[1])}, {"second", name(&block_)}});
  }

  bool is_focus(const LaneEvent& access, std::size_t step) const {
    const LaneEvent now = replay_.at(step);
    return access.block == now.block && access.index == now.index;
  }

  trace::LaneMask bad_lanes(std::size_t step) const {
    const bool blamed =
        focus_ && focus_->delivery != Delivery::kInOrder && is_focus(focus_->access, step);
    return replay_.bad_lanes(step) | (blamed ? trace::lane_bit(focus_->access.lane) : 0);
  }

  /// The lane of a step whose access is spelled out.
  LaneEvent lead(std::size_t step) const {
    if (focus_ && is_focus(focus_->access, step)) return focus_->access;
    if (focus_ && focus_->other && is_focus(*focus_->other, step)) return *focus_->other;
    const LaneEvent first = replay_.at(step);
    if (selection_.lane && trace::has_lane(first.event().mask, *selection_.lane)) {
      return replay_.at(step, *selection_.lane);
    }
    const trace::LaneMask bad = replay_.bad_lanes(step);
    return bad != 0 ? replay_.at(step, trace::first_lane(bad)) : first;
  }

  /// What is wrong with the lead lane's access, if anything.
  std::optional<ReadWritePair> verdict(std::size_t step) const {
    const LaneEvent access = lead(step);
    if (focus_ && focus_->access == access) return focus_;
    if (!trace::has_lane(bad_lanes(step), access.lane)) return {};
    const auto& bad = replay_.bad_reads();
    const auto found = std::ranges::lower_bound(
        bad, std::pair(step, access.lane), {}, [&](const ReadWritePair& each) {
          return std::pair(replay_.steps_before(*each.access.block, each.access.index),
                           each.access.lane);
        });
    return found != bad.end() && found->access == access
               ? *found
               : ReadWritePair{Delivery::kOutside, access};
  }

  std::string actor(const LaneEvent& access) const {
    return words_(blocks_.size() > 1 ? "memory.cells.actor_in_block" : "memory.cells.actor",
                  {{"warp", access.event().warp}, {"block", access.block->block}});
  }

  RichText access_caption(std::size_t step) const {
    const LaneEvent access = lead(step);
    const SiteKind kind = trace_.site(access.event()).kind;
    const int bad = trace::lane_count(replay_.bad_lanes(step));
    const std::string key = bad > 0                    ? "amiss"
                            : kind == SiteKind::kLoad  ? "load"
                            : kind == SiteKind::kStore ? "store"
                                                       : "atomic";
    return rich(
        words_, "memory.cells.caption." + key,
        {{"who", actor(access)},
         {"array", array_text(analysis::array_at(trace_, access.block->launch, access.address()))},
         {"count", bad > 0 ? bad : trace::lane_count(access.event().mask)},
         {"line", access.event().line}});
  }

  void add_focus_moments() {
    const ReadWritePair& focus = *focus_;
    const bool wrote = focus.other && trace_.site(focus.other->event()).is_access();
    Fields fields = {{"thread", focus.access.thread()},
                     {"reader", strip_->reader()},
                     {"writer", strip_->writer()},
                     {"cell", analysis::cell_name(trace_, focus.access)},
                     {"value", analysis::format_value(trace_, focus.access)},
                     {"written", wrote ? analysis::format_value(trace_, *focus.other) : ""}};
    const auto tell = [&](std::size_t step, const std::string& key) {
      add_moment(step, words_("memory.cells.moment." + key),
                 rich(words_, "memory.cells.caption." + key, fields));
    };
    const bool reads = trace_.site(focus.access.event()).kind == SiteKind::kLoad;
    const auto gate = strip_->gate_done();
    if (wrote && trace_.site(focus.other->event()).kind != SiteKind::kLoad) {
      tell(strip_->other_done(), focus.delivery == Delivery::kEarly         ? "late_write"
                                 : focus.delivery == Delivery::kOverwritten ? "overwrite"
                                                                            : "write");
    } else if (focus.other && !wrote) {
      tell(strip_->other_done(), "exit");
    }
    if (gate && focus.delivery == Delivery::kInOrder && *gate > strip_->other_done()) {
      tell(*gate, strip_->between_launches() ? "launch_end" : "barrier");
    }
    story_.key_step = strip_->access_done();
    switch (focus.delivery) {
      case Delivery::kInOrder:
        return tell(*story_.key_step, strip_->between_launches() ? "next_launch"
                                      : gate                     ? "safe"
                                                                 : "delivered");
      case Delivery::kUnordered:
        return tell(*story_.key_step, !focus.other ? "raced" : reads ? "unordered" : "two_writes");
      case Delivery::kEarly:
        return tell(*story_.key_step,
                    focus.other->block == focus.access.block ? "early" : "early_block");
      case Delivery::kOverwritten:
        return tell(*story_.key_step, "overwritten");
      case Delivery::kUnwritten:
        return tell(*story_.key_step, focus.other ? "hole" : "unwritten");
      case Delivery::kOutside:
        return tell(*story_.key_step, "outside");
    }
  }

  const trace::Unlogged* unlogged_writer() const {
    return replay_.unlogged_writer_of(trace::kSharedMemory | trace::kGlobalMemory);
  }

  RichText start_caption() const {
    if (const trace::Unlogged* code = unlogged_writer()) {
      return rich(words_, "memory.cells.caption.start_unlogged", {{"name", code->name}});
    }
    return rich(words_, arrays_.shows_shared() ? "memory.cells.caption.start_shared"
                                               : "memory.cells.caption.start");
  }

  void add_moments() {
    add_moment(0, words_("view.start"), start_caption());
    for (const auto& state : replay_.arrays()) {
      if (focus_ || story_.moments.size() > kMostArraysTold) break;
      add_moment(state.steps[0] + 1, state.array.name, access_caption(state.steps[0]));
      story_.key_step = state.steps[0] + 1;
    }
    const bool cut = std::ranges::any_of(blocks_, &trace::BlockLog::dropped);
    const std::size_t bad = replay_.bad_reads().size();
    const bool races = focus_ && focus_->delivery == Delivery::kUnordered;
    const char* const key = cut                          ? "view.log_full"
                            : bad > 0                    ? "memory.cells.caption.end_bad"
                            : !races                     ? "memory.cells.caption.end"
                            : trace_.outcome.succeeded() ? "memory.cells.caption.end_unordered"
                                                         : "memory.cells.caption.end_failed";
    if (story_.moments.back().step < steps()) {
      add_moment(steps(), words_("view.end"), rich(words_, key, {{"count", bad}}));
    }
    if (focus_) add_focus_moments();
  }

  void draw_legend(const Canvas& canvas, Point at) const {
    const auto swatch = [&] { return Rect::around(at, 18, 18); };
    canvas.box(swatch(), Role::kWritten, 4);
    at = draw_legend_label(canvas, at, words_("memory.cells.legend.written"));
    canvas.box(swatch(), {Role::kRunning, 0.35F}, 4);
    at = draw_legend_label(canvas, at, words_("memory.cells.legend.read"));
    canvas.box(swatch(), Role::kRaised, 4);
    draw_legend_label(canvas, at,
                      words_(unlogged_writer() ? "memory.cells.legend.unlogged"
                                               : "memory.cells.legend.untouched"));
  }

  void draw_foot(const Canvas& canvas, Rect foot, const Cursor& cursor) const {
    draw_divider(canvas, foot, foot.y);
    foot = foot.inset(kPadding, 0);
    const Rect card = foot.cut_right(std::min(560.F, foot.w * 0.54F));
    foot.cut_right(kPadding);
    if (strip_) strip_->draw(canvas, foot, cursor.position);
    if (!strip_) draw_legend(canvas, {foot.x + 9, foot.centre().y});
    if (cursor.done() == 0) return;
    const auto read_write = verdict(cursor.done() - 1);
    draw_access_card(canvas, card, trace_, lead(cursor.done() - 1),
                     read_write ? &*read_write : nullptr);
  }

  const trace::Trace& trace_;
  const Catalog& words_;
  const trace::BlockLog& block_;
  std::vector<const trace::BlockLog*> blocks_;
  analysis::MemoryReplay replay_;
  Selection selection_;
  std::optional<ReadWritePair> focus_;
  ArrayStage arrays_;
  std::optional<ReadWriteStrip> strip_;
};

}  // namespace

std::unique_ptr<View> make_cells_view(const Subject& subject, const trace::BlockLog& block,
                                      const std::optional<analysis::ReadWritePair>& focus) {
  return std::make_unique<CellsView>(subject, block, focus);
}

}  // namespace warpwatch::viz
