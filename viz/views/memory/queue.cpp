// Threads updating one cell. One step is one warp's turn.
#include <algorithm>
#include <set>

#include "viz/views/aspects.hpp"
#include "viz/views/lanes.hpp"
#include "viz/views/memory/pictures.hpp"
#include "viz/views/targets.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using analysis::Update;
using Updates = std::vector<Update>;

constexpr float kSceneHeight = 300, kCardHeight = 84, kTurnNameColumn = 196, kValueColumn = 112;
constexpr float kTurnHeight = 44, kLegendHeight = 52;

class QueueView : public View {
 public:
  QueueView(const Subject& subject, std::vector<analysis::UpdateQueue> queues)
      : trace_(subject.trace),
        words_(subject.words),
        queues_(std::move(queues)),
        queue_(queues_[0]) {
    const analysis::LaneEvent& first = queue_.turns[0][0].write;
    const trace::Site& site = trace_.site(first.event());
    name_ = analysis::cell_name(trace_, first);
    width_ = site.width;
    scalar_ =
        analysis::scalar_at(analysis::array_at(trace_, first.block->launch, queue_.address, width_),
                            queue_.address.offset());
    if (scalar_ == trace::Scalar::kBytes) scalar_ = site.scalar;
    for (const Updates& turn : queue_.turns) {
      counts_.push_back({counts_.back().updates + turn.size(),
                         counts_.back().lost + std::ranges::count_if(turn, &Update::collides)});
    }
    const bool sampled = trace_.logs_of(first.block->launch).size() <
                         trace_.launches[first.block->launch].grid.count();
    story_.steps = queue_.turns.size();
    story_.shown = {first.block->launch};
    story_.least_width = kNarrowStage;
    story_.footnote = words_(sampled         ? "memory.queue.sampled"
                             : queue_.atomic ? "memory.queue.footnote"
                                             : "memory.queue.footnote_plain");
    story_.cost = static_cast<int>(counts_.back().updates);
    story_.cost_name = words_("memory.queue.cost");
    add_moments();
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    draw_stage_heading(canvas, stage, story_, name_,
                       words_(queue_.atomic ? "memory.queue.atomic" : "memory.queue.plain",
                              {{"line", queue_.turns[0][0].write.event().line}}));
    Rect scene = stage.cut_top(kSceneHeight - kHeadingHeight).inset(kPadding, 0);
    draw_divider(canvas, stage, stage.y);
    const std::size_t done = cursor.done();
    const Count count = counts_[done];
    draw_figure(canvas, scene.cut_right(230),
                decimal(static_cast<double>(queue_.atomic ? count.updates : count.lost)),
                words_(queue_.atomic ? "memory.queue.served" : "memory.queue.lost",
                       {{"count", count.updates}}),
                !queue_.atomic && count.lost > 0 ? Role::kWrong : Role::kText);
    scene.cut_right(16);
    draw_turn(canvas, scene.inset(0, 14), done);

    Rect area = stage.inset(kPadding, 0);
    draw_legend(canvas, area.cut_bottom(kLegendHeight));
    draw_rows(canvas, area, cursor);
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    if (step == 0 || step == steps()) return {};
    return turn_caption(step - 1);
  }

  SourceMarks marks(std::size_t step) const override {
    if (step == 0) return {};
    const trace::WarpEvent& event = queue_.turns[step - 1][0].write.event();
    const Role role = counts_[step].lost > counts_[step - 1].lost ? Role::kWrong : Role::kRunning;
    return {{{event.line, std::to_string(event.warp), role}}, event.line, role};
  }

  std::string progress(std::size_t step) const override {
    return words_("memory.queue.progress", {{"now", step}, {"all", steps()}});
  }

  std::optional<Instant> instant(std::size_t step) const override {
    if (step == 0) return {};
    const analysis::LaneEvent& write = queue_.turns[step - 1][0].write;
    return instant_of(trace_, *write.block, write.index);
  }

 private:
  struct Count {
    std::size_t updates = 0, lost = 0;
  };

  std::string text(std::uint64_t bits) const {
    return analysis::format_value(bits, scalar_, width_);
  }

  RichText turn_caption(std::size_t index) const {
    const Updates& turn = queue_.turns[index];
    const bool same =
        std::ranges::all_of(turn, [&](auto& each) { return each.found == turn[0].found; });
    const bool kept = turn[0].found == turn.back().left;
    const bool is_mixed =
        std::ranges::adjacent_find(turn, [](const Update& one, const Update& next) {
          return one.left != next.found;
        }) != turn.end();
    const bool is_stale = same && index > 0 && queue_.turns[index - 1][0].found == turn[0].found &&
                          queue_.turns[index - 1].back().left == turn.back().left;
    const char* const key = queue_.atomic ? (is_mixed ? "mixed"
                                             : kept   ? "kept"
                                                      : "atomic")
                                          : (is_stale ? "stale"
                                             : same   ? "same"
                                                      : "plain");
    return rich(words_, std::string("memory.queue.caption.") + key,
                {{"count", turn.size()},
                 {"block", turn[0].write.block->block},
                 {"cell", name_},
                 {"found", text(turn[0].found)},
                 {"left", text(turn.back().left)}});
  }

  /// Whether blocks gather their updates in shared memory and send one each.
  bool is_staged() const {
    std::set<const trace::BlockLog*> blocks;
    for (const Updates& turn : queue_.turns) blocks.insert(turn[0].write.block);
    return queues_.size() > 1 && trace_.region(queues_[1].address).space == trace::Space::kShared &&
           blocks.size() == counts_.back().updates;
  }

  bool hangs() const {
    const trace::LaunchId launch = queue_.turns[0][0].write.block->launch;
    return std::ranges::any_of(trace_.observed, [&](const trace::Finding& finding) {
      return finding.kind == trace::FindingKind::kHang && finding.witnesses[0].launch == launch;
    });
  }

  void add_moments() {
    const Count all = counts_.back();
    add_moment(
        0, words_("view.start"),
        rich(words_, "memory.queue.caption.start", {{"count", all.updates}, {"cell", name_}}));
    for (std::size_t turn = 0; turn < std::min<std::size_t>(2, steps()); ++turn) {
      add_moment(turn + 1, words_("memory.queue.turn", {{"turn", turn + 1}}), turn_caption(turn));
    }
    const char* key = !queue_.atomic ? "lost" : hangs() ? "hung" : is_staged() ? "staged" : "end";
    add_moment(steps(), words_("view.end"),
               rich(words_, std::string("memory.queue.caption.") + key,
                    {{"count", all.updates}, {"lost", all.lost}, {"cell", name_}}));
  }

  void draw_card(const Canvas& canvas, Rect card, const Update& update) const {
    const Role role = update.collides ? Role::kWrong : Role::kWritten;
    canvas.outline(card, {role}, 10, tint(role));
    canvas.text({card.centre().x, card.y + 22},
                words_("memory.thread", {{"thread", update.write.thread()}}),
                kNote.centred().within(card.w - 8));
    canvas.text({card.centre().x, card.bottom() - 26}, change(update),
                kHeading.centred().within(card.w - 8));
    if (update.collides) {
      canvas.circle({card.right() - 4, card.y + 4}, 11, Role::kWrong);
      draw_icon(canvas, Icon::kCross, {card.right() - 4, card.y + 4}, 11, Role::kInk);
    }
  }

  std::string change(const Update& update) const {
    return text(update.found) + " → " + text(update.left);
  }

  /// Atomics stand in line, each handing its value to the next. Plain updates all go at once.
  void draw_turn(const Canvas& canvas, Rect area, std::size_t done) const {
    const Updates& turn = queue_.turns[std::max<std::size_t>(done, 1) - 1];
    const Rect cell = Rect::around(area.cut_bottom(64).centre(), 360, 64);
    canvas.outline(cell, {Role::kNowText, 3}, 10, Role::kRaised);
    offer_cell(canvas, cell, *turn[0].write.block,
               {queue_.address, trace_.site(turn[0].write.event()).width});
    canvas.text(cell.centre(), name_ + " = " + text(done == 0 ? turn[0].found : turn.back().left),
                kTitle.centred().within(cell.w - 16));
    if (done == 0) return;

    Rect line = area.cut_top(kCardHeight);
    const float width = std::max(124.F, std::max(canvas.width(change(turn[0]), kHeading),
                                                 canvas.width(change(turn.back()), kHeading)) +
                                            24);
    constexpr float kGap = 30;
    const auto slots =
        std::max<std::size_t>(3, static_cast<std::size_t>((line.w + kGap) / (width + kGap)));
    const std::size_t shown = std::min(slots, turn.size());
    line = Rect::around(
        line.centre(), std::min(line.w + kGap, (width + kGap) * static_cast<float>(shown)), line.h);
    for (std::size_t i = 0; i < shown; ++i) {
      const Rect card =
          line.column(static_cast<int>(i), static_cast<int>(shown)).inset(kGap / 2, 0);
      const bool is_last = i + 1 == shown, is_rest = turn.size() > shown && i + 2 == shown;
      const Update& update = is_last ? turn.back() : turn[i];
      if (is_rest) {
        canvas.text(card.centre(), words_("view.list.more", {{"number", turn.size() - shown + 1}}),
                    kLabel.in(Role::kSecondary).centred().within(card.w));
      } else {
        draw_card(canvas, card, update);
        offer_thread(canvas, card, *update.write.block, update.write.thread());
      }
      const Pen pen{update.collides ? Role::kWrong : Role::kWritten, 3,
                    update.collides ? 7.F : 0.F};
      if (queue_.atomic && !is_last) {
        draw_arrow(canvas, {card.right() + 3, card.centre().y},
                   {card.right() + kGap - 3, card.centre().y}, pen);
      }
      if (!queue_.atomic || i == 0 || is_last) {
        const float x = cell.column(static_cast<int>(i), static_cast<int>(shown)).centre().x;
        draw_wire(canvas, {card.centre().x, card.bottom()}, {x, cell.y}, pen);
      }
    }
  }

  void draw_row(const Canvas& canvas, Rect row, std::size_t index, std::size_t done) const {
    const Updates& turn = queue_.turns[index];
    const analysis::LaneEvent& first = turn[0].write;
    const float y = row.centre().y;
    if (index + 1 == done) draw_focus(canvas, row.inset(-10, 0), 10);
    canvas.hotspot(row, Seek{static_cast<double>(index + 1)});
    canvas.text(
        {row.x, y},
        words_("memory.queue.row", {{"block", first.block->block}, {"warp", first.event().warp}}),
        kNote.in(Role::kText).within(kTurnNameColumn - 4));
    row.cut_left(kTurnNameColumn);
    const Rect left = row.cut_right(kValueColumn), found = row.cut_right(kValueColumn);
    trace::LaneMask lanes = 0, lost = 0;
    for (const Update& update : turn) {
      lanes |= trace::lane_bit(update.write.lane);
      if (update.collides) lost |= trace::lane_bit(update.write.lane);
    }
    row = row.inset(0, 9);
    offer_lanes(canvas, row, *first.block, first.event().warp, lanes);
    const bool served = index < done;
    for (int lane = 0; lane < trace::kWarpSize; ++lane) {
      const Rect cell = row.column(lane, trace::kWarpSize).inset(2, 0);
      const bool is_lost = served && trace::has_lane(lost, lane);
      if (!trace::has_lane(lanes, lane)) {
        canvas.circle(cell.centre(), 3.5F, Role::kMasked);
      } else if (served) {
        draw_tag(canvas, cell, is_lost ? Role::kWrong : Role::kWritten);
      } else {
        canvas.outline(cell, {}, 5);
      }
      if (is_lost) draw_icon(canvas, Icon::kCross, cell.centre(), 11, Role::kInk);
    }
    if (!served) return;
    const TextStyle style = kStrongLabel.right().within(kValueColumn - 8);
    canvas.text(found.right_middle(), text(turn[0].found), style);
    canvas.text(left.right_middle(), text(turn.back().left), style);
  }

  void draw_rows(const Canvas& canvas, Rect area, const Cursor& cursor) const {
    Rect heading = area.cut_top(kTurnHeight);
    canvas.text(heading.cut_right(kValueColumn).right_middle(), words_("memory.queue.left"),
                kNote.right());
    canvas.text(heading.cut_right(kValueColumn).right_middle(), words_("memory.queue.found"),
                kNote.right());
    heading.cut_left(kTurnNameColumn);
    canvas.text(heading.left_middle(), words_("memory.queue.lanes"), kNote);
    const int count = static_cast<int>(steps());
    const int visible = std::clamp(static_cast<int>(area.h / kTurnHeight), 1, count);
    const int natural = static_cast<int>(
        first_visible(std::max<std::size_t>(cursor.done(), 1) - 1, visible, count));
    const int first =
        scroll_rows(canvas, area.inset(-kPadding, 0), {natural, visible, count}, cursor.scroll);
    for (int i = 0; i < visible; ++i) {
      draw_row(canvas, area.cut_top(kTurnHeight), first + i, cursor.done());
    }
  }

  void draw_legend(const Canvas& canvas, Rect strip) const {
    Point at{strip.x + 9, strip.centre().y};
    draw_tag(canvas, Rect::around(at, 18, 22), Role::kWritten);
    at = draw_legend_label(canvas, at, words_("memory.queue.legend.counts"));
    if (queue_.atomic) return;
    draw_tag(canvas, Rect::around(at, 18, 22), Role::kWrong);
    draw_icon(canvas, Icon::kCross, at, 10, Role::kInk);
    draw_legend_label(canvas, at, words_("memory.queue.legend.lost"));
  }

  const trace::Trace& trace_;
  const Catalog& words_;
  std::vector<analysis::UpdateQueue> queues_;
  const analysis::UpdateQueue& queue_;
  std::string name_;
  trace::Scalar scalar_ = trace::Scalar::kBytes;
  std::uint32_t width_ = 4;
  /// After each number of turns.
  std::vector<Count> counts_ = {{}};
};

}  // namespace

std::unique_ptr<View> make_queue_view(const Subject& subject,
                                      std::vector<analysis::UpdateQueue> queues) {
  if (queues.back().turns[0][0].write.event().line == subject.selection.line) {
    std::swap(queues.front(), queues.back());
  }
  return std::make_unique<QueueView>(subject, std::move(queues));
}

}  // namespace warpwatch::viz
