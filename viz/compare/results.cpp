// Two runs' results side by side, and the way from one that differs to the read that spoiled it.
#include <algorithm>
#include <array>
#include <cmath>

#include "viz/compare/compare.hpp"
#include "viz/compare/result_side.hpp"
#include "viz/views/barrier/sections.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using analysis::LoggedAccess;
using analysis::ResultCause;
using analysis::ResultCell;
using Runs = analysis::Paired<const trace::Trace&>;

ReadFate fate_of(const ResultCause& cause, const ResultSide& studied) {
  if (!cause.differs)
    return cause.write && cause.write->studied.index < cause.read.studied.index ? ReadFate::kInTime
                                                                                : ReadFate::kAgrees;
  if (!cause.write) return ReadFate::kDiffers;
  if (cause.write->studied.index > cause.read.studied.index) return ReadFate::kEarly;
  // The write came first and was right, so a later one must have replaced its value.
  const LoggedAccess& read = studied.read;
  for (trace::EventIndex index = cause.write->studied.index + 1; index < read.index; ++index) {
    const trace::WarpEvent& event = read.block->events[index];
    if (studied.trace.site(event).kind != trace::SiteKind::kStore) continue;
    for (const int lane : trace::Lanes{event.mask}) {
      if (read.block->address(event, lane) == read.address()) return ReadFate::kOverwritten;
    }
  }
  return ReadFate::kDiffers;
}

class ResultsView : public View {
 public:
  ResultsView(const Subject& shown, Runs runs, ResultSheet sheet, const ResultCause& cause)
      : words_(shown.words),
        sheet_(std::move(sheet)),
        a_(runs.reference, sheet_.cells[sheet_.chosen].store.reference, cause.read.reference,
           cause.write ? std::optional(cause.write->reference) : std::nullopt),
        b_(runs.studied, sheet_.cells[sheet_.chosen].store.studied, cause.read.studied,
           cause.write ? std::optional(cause.write->studied) : std::nullopt),
        titles_{run_title(words_, runs.reference, runs.studied),
                run_title(words_, runs.studied, runs.reference)},
        source_is_b_(&shown.trace == &runs.studied),
        differing_(std::ranges::count_if(sheet_.cells, &ResultCell::differs)) {
    a_.fate = cause.write ? ReadFate::kInTime : ReadFate::kAgrees;
    b_.fate = fate_of(cause, b_);
    b_.expected = a_.value(a_.read);
    for (const ResultSide* side : {&a_, &b_}) {
      sheet_.cycles = std::max<double>({sheet_.cycles, 1. * side->read.event().clock,
                                        1. * side->write.value_or(side->read).event().clock});
    }
    story_.steps = b_.read.block->events.size();
    story_.shown = {b_.read.block->launch, b_.read.block->block};
    story_.footnote = words_("compare.footnote");
    story_.key_step = b_.read.index + 1;
    add_moments();
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    auto [left, right] = split_stage(canvas, stage);
    draw_side_header(canvas, left, "A", titles_[0], rich(words_, "compare.reference"));
    draw_side_header(canvas, right, "B", titles_[1],
                     rich(words_, differing_ == 0 ? "compare.all_agree" : "compare.differ",
                          {{"count", decimal(differing_)}}));
    draw_result_side(canvas.clipped(left), left, a_, sheet_, events_in_a(cursor.done()));
    draw_result_side(canvas.clipped(right), right, b_, sheet_, cursor.done());
  }

  SourceMarks marks(std::size_t step) const override {
    return source_is_b_ ? warp_marks(b_.model, step) : warp_marks(a_.model, events_in_a(step));
  }

  std::string progress(std::size_t step) const override {
    return "B · " + words_("view.cycle", {{"now", decimal(b_.model.clock(step))},
                                          {"all", decimal(b_.model.clock(steps()))}});
  }

 private:
  /// The two runs make the read at the same step.
  std::size_t events_in_a(std::size_t step) const {
    const double read_a = a_.read.index + 1, read_b = b_.read.index + 1, now = step;
    if (now <= read_b) return std::llround(read_a * now / read_b);
    return std::llround(
        std::lerp(read_a, a_.read.block->events.size(), (now - read_b) / (steps() - read_b)));
  }

  void add_moments() {
    constexpr std::array kKeys = {"in_time", "early", "overwritten", "differs", "agrees"};
    Fields fields = {
        {"thread", b_.read.thread()},          {"cell", b_.name(b_.read)},
        {"result", b_.name(b_.store)},         {"count", decimal(differing_)},
        {"all", decimal(sheet_.cells.size())}, {"warp", b_.write.value_or(b_.read).event().warp}};
    add_moment(0, words_("view.start"), rich(words_, "compare.caption.start", fields));
    add_moment(
        steps(), words_("view.end"),
        rich(words_, differing_ == 0 ? "compare.caption.end_same" : "compare.caption.end", fields));
    if (b_.fate == ReadFate::kEarly) {
      add_moment(b_.write->index + 1, words_("barrier.moment.late_write"),
                 rich(words_, "barrier.caption.late_write", fields));
    }
    add_moment(
        *story_.key_step,
        words_(b_.role() == Role::kWrong ? "compare.moment.spoiled" : "compare.moment.read"),
        rich(words_, std::string("compare.caption.") + kKeys[static_cast<int>(b_.fate)], fields));
  }

  const Catalog& words_;
  ResultSheet sheet_;
  ResultSide a_, b_;
  std::array<std::string, 2> titles_;
  bool source_is_b_;
  std::size_t differing_;
};

/// The selected thread's result, one that differs by choice; or else the first that differs.
std::size_t choose_result(const std::vector<ResultCell>& cells, const Selection& selection) {
  const auto score = [&](const ResultCell& cell) {
    const LoggedAccess& store = cell.store.studied;
    return std::pair(store.block->block == selection.block &&
                         store.event().warp == selection.warp && store.lane == selection.lane,
                     cell.differs);
  };
  return std::ranges::max_element(cells, {}, score) - cells.begin();
}

std::ptrdiff_t switches_on(const trace::Trace& trace) {
  return std::ranges::count_if(trace.source.switches, &trace::Switch::on);
}

}  // namespace

std::unique_ptr<View> make_results_view(const Subject& shown, const trace::Trace& other) {
  // The run with more synchronisation is the reference, whichever came first.
  const Runs runs = switches_on(shown.trace) > switches_on(other) ? Runs{shown.trace, other}
                                                                  : Runs{other, shown.trace};
  ResultSheet sheet{analysis::compare_results(runs)};
  if (sheet.cells.empty()) return nullptr;
  sheet.chosen = choose_result(sheet.cells, shown.selection);
  const auto cause = analysis::find_cause(runs, sheet.cells[sheet.chosen]);
  return cause ? std::make_unique<ResultsView>(shown, runs, std::move(sheet), *cause) : nullptr;
}

}  // namespace warpwatch::viz
