// One column for each of a few threads of a warp, and one row for each thing that the chosen one
// did. Only what the trace holds is shown: a local variable appears once it is stored.
#include "viz/views/thread.hpp"

#include <algorithm>
#include <set>

#include "analysis/analysis.hpp"
#include "analysis/memory_replay.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/choices.hpp"
#include "viz/views/lanes.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using analysis::LaneEvent;
using trace::kWarpSize;
using trace::SiteKind;

constexpr float kStepColumn = 140, kPickerHeight = 36, kFanHeight = 44, kCardHead = 70;
constexpr float kDigitWidth = 12;
constexpr float kLowestEntry = 38, kHighestEntry = 70, kNarrowestColumn = 196, kWidestColumn = 340;

bool is_told(SiteKind kind) {
  using enum SiteKind;
  return kind == kLoad || kind == kStore || kind == kAtomic || kind == kShuffle ||
         kind == kBarrierRelease || kind == kExit;
}

/// A row's entry for one thread.
struct ThreadEntry {
  std::string name, value;
};

class ThreadView : public View {
 public:
  ThreadView(const Subject& subject, const trace::BlockLog& block, int thread)
      : trace_(subject.trace),
        words_(subject.words),
        block_(block),
        launch_(trace_.launches[block.launch]),
        warp_(static_cast<trace::WarpIndex>(thread / kWarpSize)),
        lane_(thread % kWarpSize),
        lanes_(trace::lane_count(trace::lanes_in(launch_.block, warp_))) {
    trace::Line last_line = 10;
    for (trace::EventIndex index = 0; index < block.events.size(); ++index) {
      const trace::WarpEvent& event = block.events[index];
      if (event.warp == warp_ && trace::has_lane(event.mask, lane_) &&
          is_told(trace_.site(event).kind)) {
        rows_.push_back(index);
        last_line = std::max(last_line, event.line);
      }
    }
    line_digits_ = static_cast<float>(std::to_string(last_line).size());
    for (const trace::Finding& finding : subject.findings) note_fault(finding);
    story_.steps = rows_.size();
    story_.shown = {block.launch, block.block, warp_, lane_};
    story_.least_width = kNarrowStage;
    story_.footnote = words_("thread.footnote");
    add_moments();
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    draw_stage_heading(canvas, stage, story_, words_("thread.title", {{"thread", thread(lane_)}}),
                       words_("thread.remark", {{"lane", lane_},
                                                {"warp", warp_},
                                                {"block", coordinates(launch_.grid, block_.block)},
                                                {"sm", block_.sm},
                                                {"kernel", trace_.kernels[launch_.kernel].name}}));
    Rect area = stage.inset(kPadding, 0);
    area.cut_bottom(18);
    const Rect labels = area.cut_left(kStepColumn + kDigitWidth * line_digits_);
    const float label_x = labels.x;
    const Rect lanes = area.cut_top(kPickerHeight);
    area.cut_top(kFanHeight);
    const int count = static_cast<int>(rows_.size());
    const float room = area.h - kCardHead - 8;
    const int visible = std::min(count, static_cast<int>(room / kLowestEntry));
    const float pitch = std::min(kHighestEntry, room / static_cast<float>(std::max(visible, 1)));
    const int natural = static_cast<int>(cursor.done()) + 2 - visible;
    const int first =
        scroll_rows(canvas, area.inset(-kPadding, 0), {natural, visible, count}, cursor.scroll);
    area.h = kCardHead + 8 + pitch * static_cast<float>(visible);

    const int columns =
        std::min(lanes_, std::max(1, static_cast<int>(area.w / column_width(canvas))));
    const int left = std::clamp(lane_ - (columns - 1) / 2, 0, lanes_ - columns);
    draw_lanes(canvas, lanes, label_x, left, columns);
    const auto row_at = [&](Rect across, int i) {
      return Rect{across.x, area.y + kCardHead + pitch * static_cast<float>(i), across.w, pitch};
    };
    for (int column = 0; column < columns; ++column) {
      const Rect card = area.column(column, columns).inset(5, 0);
      const int lane = left + column;
      draw_wire(canvas, {lanes.column(lane, kWarpSize).centre().x, lanes.bottom()},
                {card.centre().x, card.y},
                lane == lane_ ? Pen{Role::kNowText, 3} : Pen{Role::kMasked});
      draw_card(canvas, card, lane);
      for (int i = 0; i < visible && std::cmp_less(first + i, cursor.done()); ++i) {
        draw_entry(canvas, row_at(card, i).inset(8, 3), first + i, lane,
                   std::cmp_equal(first + i + 1, cursor.done()));
      }
    }
    for (int i = 0; i < visible && std::cmp_less(first + i, cursor.done()); ++i) {
      draw_row_label(canvas, row_at(labels, i), first + i,
                     std::cmp_equal(first + i + 1, cursor.done()));
    }
    if (first > 0) {
      canvas.text({label_x, area.y + kCardHead - 18},
                  words_("thread.earlier", {{"count", brief(first)}}), kNote.within(labels.w));
    }
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    if (step == 0 || std::ranges::binary_search(story_.moments, step, {}, &Moment::step)) return {};
    return caption(step - 1, beside_neighbour(step - 1));
  }

  SourceMarks marks(std::size_t step) const override {
    if (step == 0) return {};
    const trace::Line line = event(step - 1).line;
    const Role role = faults_.contains(step - 1) ? Role::kWrong : Role::kRunning;
    return {{{line, std::to_string(warp_), role}}, line, role};
  }

  std::string progress(std::size_t step) const override {
    return words_("sectors.progress", {{"now", step}, {"all", steps()}});
  }

  std::optional<Instant> instant(std::size_t step) const override {
    return step == 0 ? std::nullopt : std::optional(instant_of(trace_, block_, rows_[step - 1]));
  }

  std::optional<std::size_t> step_at(const Instant& instant) const override {
    const auto index = event_at(trace_, block_, instant);
    if (!index) return {};
    return std::ranges::upper_bound(rows_, *index) - rows_.begin();
  }

 private:
  int thread(int lane) const { return warp_ * kWarpSize + lane; }
  const trace::WarpEvent& event(std::size_t row) const { return block_.events[rows_[row]]; }
  SiteKind kind(std::size_t row) const { return trace_.site(event(row)).kind; }

  std::string action(std::size_t row) const {
    if (kind(row) == SiteKind::kExit) return "exit";
    if (kind(row) == SiteKind::kBarrierRelease) return "barrier";
    if (kind(row) == SiteKind::kShuffle) return "shuffle";
    return kind(row) == SiteKind::kLoad    ? "load"
           : kind(row) == SiteKind::kStore ? "store"
                                           : "atomic";
  }

  static std::string coordinates(trace::Dim3 shape, std::uint64_t linear) {
    const trace::Dim3 at = shape.coordinates(linear);
    if (shape.y == 1 && shape.z == 1) return std::to_string(at.x);
    return "(" + std::to_string(at.x) + ", " + std::to_string(at.y) +
           (shape.z > 1 ? ", " + std::to_string(at.z) : "") + ")";
  }

  void note_fault(const trace::Finding& finding) {
    for (const trace::Witness& witness : finding.witnesses) {
      const auto place =
          finding.is_error() && witness.blamed ? analysis::locate(trace_, witness) : std::nullopt;
      if (!place || &trace_.blocks[place->block] != &block_ ||
          std::cmp_not_equal(witness.thread, thread(lane_)))
        continue;
      const auto row = std::ranges::lower_bound(rows_, place->event);
      if (row != rows_.end() && *row == place->event) faults_.insert(row - rows_.begin());
    }
  }

  /// A shuffle moves bits of no declared type, so they are read like the latest load's.
  trace::Scalar shuffled_scalar(std::size_t row) const {
    constexpr std::size_t kReach = 64;
    for (std::size_t back = 1; back <= std::min(row, kReach); ++back) {
      if (kind(row - back) == SiteKind::kLoad) return trace_.site(event(row - back)).scalar;
    }
    return trace::Scalar::kSigned;
  }

  ThreadEntry entry(std::size_t row, int lane) const {
    const trace::WarpEvent& own = event(row);
    const trace::Site& site = trace_.site(own);
    if (site.kind == SiteKind::kShuffle) {
      return {
          words_("view.lanes",
                 {{"count", 1}, {"list", block_.plane(own, trace::WarpPlane::kSourceLane)[lane]}}),
          analysis::format_value(block_.plane(own, trace::WarpPlane::kResult)[lane],
                                 shuffled_scalar(row), 4)};
    }
    if (!site.is_access()) return {};
    const bool inside =
        analysis::is_inside(trace_, {&block_, rows_[row], lane}) || site.kind == SiteKind::kStore;
    return {analysis::cell_name(trace_, block_.launch, block_.address(own, lane), site.width),
            inside ? analysis::format_value(trace_, block_, own, lane) : "?"};
  }

  std::optional<int> neighbour(std::size_t row) const {
    for (const int lane : {lane_ + 1, lane_ - 1}) {
      if (lane >= 0 && lane < kWarpSize && trace::has_lane(event(row).mask, lane)) return lane;
    }
    return {};
  }

  RichText caption(std::size_t row, const std::string& key) const {
    const ThreadEntry own = entry(row, lane_), other = entry(row, neighbour(row).value_or(lane_));
    return rich(words_,
                "thread.caption." + (faults_.contains(row) && !own.name.empty() ? "fault" : key),
                {{"thread", thread(lane_)},
                 {"name", own.name},
                 {"value", own.value},
                 {"line", event(row).line},
                 {"other", thread(neighbour(row).value_or(lane_))},
                 {"other_name", other.name},
                 {"other_value", other.value}});
  }

  /// The key of a row's caption, which sets a load or store against a neighbour's if there is one.
  std::string beside_neighbour(std::size_t row) const {
    std::string key = action(row);
    const auto lane = neighbour(row);
    if (!lane || (key != "load" && key != "store")) return key;
    const ThreadEntry own = entry(row, lane_), other = entry(row, *lane);
    if (own.name == other.name) return key + "_same";
    return key + (key == "store" && own.value == other.value ? "_alike" : "_own");
  }

  /// The first load that is a loop's next trip: the same instruction again or, where the loop was
  /// unrolled, the same line a whole grid further on.
  std::optional<std::size_t> find_next_trip() const {
    for (std::size_t row = 1; row < rows_.size() && kind(row - 1) == SiteKind::kLoad; ++row) {
      for (std::size_t earlier = 0; earlier < row && kind(row) == SiteKind::kLoad; ++earlier) {
        const trace::Address now = block_.address(event(row), lane_),
                             before = block_.address(event(earlier), lane_);
        const std::uint64_t stride =
            launch_.grid.count() * launch_.block.count() * trace_.site(event(row)).width;
        const bool strides = event(row).line == event(earlier).line &&
                             now.region() == before.region() &&
                             std::cmp_equal(now.offset() - before.offset(), stride);
        if (strides || event(row).site == event(earlier).site) return row;
      }
    }
    return {};
  }

  /// The first of each kind of step. The best picture is the last store of the first page.
  void add_moments() {
    constexpr std::size_t kPage = 10;
    add_moment(0, words_("view.start"),
               rich(words_, "thread.caption.start", {{"thread", thread(lane_)}}));
    if (const auto row = find_next_trip())
      add_moment(*row + 1, words_("thread.action.again"), caption(*row, "again"));
    std::set<SiteKind> told;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (kind(row) == SiteKind::kStore && (row < kPage || !story_.key_step))
        story_.key_step = row + 1;
      if (!told.insert(kind(row)).second && !faults_.contains(row)) continue;
      add_moment(row + 1, words_("thread.action." + action(row)),
                 caption(row, beside_neighbour(row)));
    }
    if (!faults_.empty()) story_.key_step = *faults_.begin() + 1;
    if (block_.dropped > 0 && !told.contains(SiteKind::kExit))
      add_moment(steps(), words_("view.end"), rich(words_, "view.log_full"));
  }

  /// Wide enough for a sample of the entries, so that it is the same at every step.
  float column_width(const Canvas& canvas) const {
    constexpr std::size_t kSample = 24;
    float width = kNarrowestColumn;
    for (std::size_t i = 0; i < std::min(kSample, rows_.size()); ++i) {
      const ThreadEntry own =
          entry(rows_.size() <= kSample ? i : i * (rows_.size() - 1) / (kSample - 1), lane_);
      width = std::max(width, canvas.width(own.name, kNote.with(Face::kMono)) +
                                  canvas.width(own.value, kStrongLabel) + 96);
    }
    return std::min(width, kWidestColumn);
  }

  void draw_lanes(const Canvas& canvas, Rect row, float label_x, int left, int columns) const {
    canvas.text({label_x, row.centre().y}, words_("view.warp", {{"warp", warp_}}), kStrongLabel);
    draw_lane_row(canvas, row, trace::lanes_in(launch_.block, warp_), [&](int lane) {
      return lane >= left && lane < left + columns ? Role::kRunning : Role::kRaised;
    });
    draw_focus(canvas, row.column(lane_, kWarpSize).inset(-2, -3), 7);
    for (int lane = 0; lane < lanes_; ++lane) {
      canvas.hotspot(row.column(lane, kWarpSize),
                     Select{{block_.launch, block_.block, warp_, lane}});
    }
  }

  void draw_card(const Canvas& canvas, Rect card, int lane) const {
    canvas.outline(card, lane == lane_ ? Pen{Role::kNowText, 3} : Pen{}, 10,
                   {Role::kRaised, 0.35F});
    canvas.text({card.centre().x, card.y + 24}, words_("memory.thread", {{"thread", thread(lane)}}),
                kHeading.centred().within(card.w - 8));
    canvas.text({card.centre().x, card.y + 51},
                "threadIdx " + coordinates(launch_.block, thread(lane)),
                kNote.centred().within(card.w - 8));
    canvas.hotspot(card, Select{{block_.launch, block_.block, warp_, lane}});
  }

  void draw_entry(const Canvas& canvas, Rect cell, std::size_t row, int lane, bool now) const {
    if (!trace::has_lane(event(row).mask, lane))
      return canvas.circle(cell.centre(), 3.5F, Role::kMasked);
    if (kind(row) == SiteKind::kBarrierRelease)
      return canvas.box(Rect::around(cell.centre(), cell.w + 26, 6), Role::kText);
    if (kind(row) == SiteKind::kExit) {
      canvas.text(cell.centre(), words_("thread.ended"), kNote.centred());
      return;
    }
    const bool takes = kind(row) == SiteKind::kLoad || kind(row) == SiteKind::kShuffle;
    const Role role = lane == lane_ && faults_.contains(row) ? Role::kWrong
                      : takes                                ? Role::kRunning
                                                             : Role::kWritten;
    canvas.outline(cell, {now ? Paint(role) : Paint()}, 6, {role, now ? 0.22F : 0.12F});
    const ThreadEntry own = entry(row, lane);
    cell = cell.inset(10, 0);
    cell.cut_right(canvas
                       .text(cell.right_middle(), own.value,
                             kStrongLabel.in(text_role(role)).right().within(cell.w * 0.6F))
                       .w +
                   6);
    // The arrow points the way that the value goes; an atomic's value is what it found.
    const Rect arrow = cell.cut_right(22);
    const bool outward = kind(row) != SiteKind::kStore;
    draw_arrow(canvas, outward ? arrow.left_middle() : arrow.right_middle(),
               outward ? arrow.right_middle() : arrow.left_middle(), {Role::kSecondary, 2});
    const TextStyle code = kNote.with(Face::kMono).in(Role::kText).within(cell.w - 4);
    canvas.text(cell.left_middle(), fit_name(canvas, own.name, code), code);
  }

  void draw_row_label(const Canvas& canvas, Rect label, std::size_t row, bool now) const {
    const TextStyle style = now ? kStrongNote.in(Role::kNowText) : kNote;
    canvas.text(label.left_middle(),
                words_("thread.row", {{"line", event(row).line},
                                      {"action", words_("thread.action." + action(row))}}),
                style.within(label.w));
    canvas.hotspot(label, Seek{static_cast<double>(row + 1)});
  }

  const trace::Trace& trace_;
  const Catalog& words_;
  const trace::BlockLog& block_;
  const trace::Launch& launch_;
  trace::WarpIndex warp_;
  int lane_, lanes_;
  float line_digits_ = 2;
  std::vector<trace::EventIndex> rows_;
  /// The rows that an error finding blames.
  std::set<std::size_t> faults_;
};

}  // namespace

std::unique_ptr<View> make_thread_view(const Subject& subject) {
  const auto blocks = selected_blocks(subject);
  if (blocks.empty()) return no_events_view(subject);
  const Selection& picked = subject.selection;
  for (const trace::Finding& finding : subject.findings) {
    if (picked.warp || picked.lane || !finding.is_error() || finding.witnesses.empty()) break;
    const auto place = analysis::locate(subject.trace, finding.witnesses[0]);
    if (place && std::ranges::count(blocks, &subject.trace.blocks[place->block]) > 0) {
      return std::make_unique<ThreadView>(subject, subject.trace.blocks[place->block],
                                          static_cast<int>(finding.witnesses[0].thread));
    }
  }
  if (!picked.lane) {
    for (const trace::BlockLog* block : blocks) {
      if (const auto thread = typical_thread(subject, *block))
        return std::make_unique<ThreadView>(subject, *block, *thread);
    }
  }
  const int threads = static_cast<int>(subject.trace.launches[blocks[0]->launch].block.count());
  const int thread = picked.warp.value_or(0) * kWarpSize + picked.lane.value_or(0);
  return std::make_unique<ThreadView>(subject, *blocks[0], std::min(thread, threads - 1));
}

}  // namespace warpwatch::viz
