// Two runs' results side by side, and the way from one that differs to the read that spoiled it.
#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "viz/compare/compare.hpp"
#include "viz/compare/result_side.hpp"
#include "viz/text/run_title.hpp"
#include "viz/views/barrier/sections.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using analysis::LaneEvent;
using analysis::ResultCause;
using analysis::ResultCell;
using Runs = analysis::Paired<const trace::Trace&>;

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
        source_is_b_(&shown.trace == &runs.studied) {
    a_.fate = cause.write ? ReadFate::kInTime : ReadFate::kAgrees;
    b_.fate = cause.fate;
    if (cause.overwrite) b_.write = cause.overwrite;
    b_.expected = a_.value(a_.read);
    for (const ResultSide* side : {&a_, &b_}) {
      sheet_.cycles = std::max({sheet_.cycles, side->clock_of(side->read),
                                side->clock_of(side->write.value_or(side->read))});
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
    const RichText figure =
        rich(words_, sheet_.differing.empty() ? "compare.all_agree" : "compare.differ",
             {{"count", decimal(sheet_.differing.size())}});
    draw_side_header(canvas, right, "B", titles_[1], cursor.hide_future ? RichText{{"?"}} : figure);
    draw_result_side(canvas.clipped(left), left, a_, sheet_, events_in_a(cursor.done()), false);
    draw_result_side(canvas.clipped(right), right, b_, sheet_, cursor.done(), cursor.hide_future);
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
    const Fields fields = {{"thread", b_.read.thread()},
                           {"cell", b_.name(b_.read)},
                           {"result", b_.name(b_.store)},
                           {"count", decimal(sheet_.differing.size())},
                           {"all", decimal(sheet_.cells.size())},
                           {"writer", b_.actor(words_, b_.write.value_or(b_.read))}};
    add_moment(0, words_("view.start"), rich(words_, "compare.caption.start", fields));
    add_moment(
        steps(), words_("view.end"),
        rich(words_, sheet_.differing.empty() ? "compare.caption.end_same" : "compare.caption.end",
             fields));
    if (b_.fate == ReadFate::kOverwritten) {
      add_moment(b_.events_after(*b_.write), words_("memory.cells.moment.overwrite"),
                 rich(words_, "compare.caption.overwrite", fields));
    } else if (b_.fate == ReadFate::kEarly) {
      add_moment(b_.events_after(*b_.write), words_("barrier.moment.late_write"),
                 rich(words_, "compare.caption.late_write", fields));
    }
    add_moment(*story_.key_step,
               words_(b_.role() == Role::kWrong ? "compare.moment.spoiled" : "compare.moment.read"),
               rich(words_, "compare.caption." + fate_key(b_.fate), fields));
  }

  const Catalog& words_;
  ResultSheet sheet_;
  ResultSide a_, b_;
  std::array<std::string, 2> titles_;
  bool source_is_b_;
};

/// The selected thread's result, or else one that differs, in the selected block by choice.
std::size_t choose_result(const std::vector<ResultCell>& cells, const Selection& selection) {
  const auto score = [&](const ResultCell& cell) {
    const LaneEvent& store = cell.store.studied;
    const bool in_block = store.block->block == selection.block;
    return std::tuple(
        in_block && store.event().warp == selection.warp && store.lane == selection.lane,
        cell.differs, in_block);
  };
  return std::ranges::max_element(cells, {}, score) - cells.begin();
}

std::ptrdiff_t switches_on(const trace::Trace& trace) {
  return std::ranges::count_if(trace.source.switches, &Switch::on);
}

}  // namespace

std::unique_ptr<View> make_results_view(const Subject& shown, const trace::Trace& other) {
  // The run with more synchronisation is the reference, whichever came first.
  const Runs runs = switches_on(shown.trace) > switches_on(other) ? Runs{shown.trace, other}
                                                                  : Runs{other, shown.trace};
  ResultSheet sheet{analysis::compare_results(runs)};
  if (sheet.cells.empty()) return nullptr;
  for (std::size_t i = 0; i < sheet.cells.size(); ++i) {
    if (sheet.cells[i].differs) sheet.differing.push_back(i);
  }
  sheet.chosen = choose_result(sheet.cells, shown.selection);
  const auto cause = analysis::find_cause(runs, sheet.cells[sheet.chosen]);
  return cause ? std::make_unique<ResultsView>(shown, runs, std::move(sheet), *cause) : nullptr;
}

}  // namespace warpwatch::viz
