#include "viz/views/thread.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/analysis.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/choices.hpp"
#include "viz/views/thread_chart.hpp"
#include "viz/views/values/pictures.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using trace::kWarpSize;
using trace::SiteKind;

class ThreadView : public View {
 public:
  ThreadView(const Subject& subject, const trace::BlockLog& block, int thread)
      : words_(subject.words), history_(subject, block, thread) {
    story_.steps = history_.rows.size();
    story_.shown = {block.launch, block.block, history_.warp, history_.lane};
    story_.least_width = kNarrowStage;
    story_.footnote = words_("thread.footnote");
    add_moments();
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    draw_stage_heading(canvas, stage, story_,
                       words_("thread.title", {{"thread", history_.thread(history_.lane)}}),
                       words_("thread.remark",
                              {{"lane", history_.lane},
                               {"warp", history_.warp},
                               {"block", coordinates(history_.launch.grid, history_.block.block)},
                               {"sm", history_.block.sm},
                               {"kernel", history_.source.kernels[history_.launch.kernel].name}}));
    draw_thread_columns(canvas, stage, history_, cursor);
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    if (step == 0 || std::ranges::binary_search(story_.moments, step, {}, &Moment::step)) return {};
    return caption(step - 1, beside_neighbour(step - 1));
  }

  SourceMarks marks(std::size_t step) const override {
    if (step == 0) return {};
    const Line line = history_.event(step - 1).line;
    const Role role = history_.faults.contains(step - 1) ? Role::kWrong : Role::kRunning;
    return {{{line, std::to_string(history_.warp), role}}, line, role};
  }

  std::string progress(std::size_t step) const override {
    return words_("sectors.progress", {{"now", step}, {"all", steps()}});
  }

  std::optional<Instant> instant(std::size_t step) const override {
    return step == 0 ? std::nullopt
                     : std::optional(
                           instant_of(history_.source, history_.block, history_.rows[step - 1]));
  }

  std::optional<std::size_t> step_at(const Instant& instant) const override {
    const auto index = event_at(history_.source, history_.block, instant);
    if (!index) return {};
    return std::ranges::upper_bound(history_.rows, *index) - history_.rows.begin();
  }

 private:
  RichText caption(std::size_t row, const std::string& key) const {
    const ThreadEntry own = history_.entry(row, history_.lane),
                      other = history_.entry(row, history_.neighbour(row).value_or(history_.lane));
    return rich(
        words_,
        "thread.caption." + (history_.faults.contains(row) && !own.name.empty() ? "fault" : key),
        {{"thread", history_.thread(history_.lane)},
         {"name", own.name},
         {"value", own.value},
         {"line", history_.event(row).line},
         {"other", history_.thread(history_.neighbour(row).value_or(history_.lane))},
         {"other_name", other.name},
         {"other_value", other.value}});
  }

  /// The key of a row's caption, which sets a load or store against a neighbour's if there is one.
  std::string beside_neighbour(std::size_t row) const {
    std::string key = history_.action(row);
    const auto lane = history_.neighbour(row);
    if (!lane || (key != "load" && key != "store")) return key;
    const ThreadEntry own = history_.entry(row, history_.lane), other = history_.entry(row, *lane);
    if (own.name == other.name) return key + "_same";
    return key + (key == "store" && own.value == other.value ? "_alike" : "_own");
  }

  /// The first of each kind of step. The best picture is the last store of the first page.
  void add_moments() {
    constexpr std::size_t kPage = 10;
    add_moment(0, words_("view.start"),
               rich(words_, "thread.caption.start", {{"thread", history_.thread(history_.lane)}}));
    if (const auto row = history_.find_next_trip()) {
      add_moment(*row + 1, words_("thread.action.again"), caption(*row, "again"));
    }
    std::set<SiteKind> told;
    for (std::size_t row = 0; row < history_.rows.size(); ++row) {
      if (history_.kind(row) == SiteKind::kStore && (row < kPage || !story_.key_step)) {
        story_.key_step = row + 1;
      }
      if (!told.insert(history_.kind(row)).second && !history_.faults.contains(row)) continue;
      add_moment(row + 1, words_("thread.action." + history_.action(row)),
                 caption(row, beside_neighbour(row)));
    }
    if (!history_.faults.empty()) story_.key_step = *history_.faults.begin() + 1;
    if (history_.block.dropped > 0 && !told.contains(SiteKind::kExit)) {
      add_moment(steps(), words_("view.end"), rich(words_, "view.log_full"));
    }
  }

  const Catalog& words_;
  ThreadHistory history_;
};

int picked_thread(const Subject& subject, trace::LaunchId launch) {
  const int threads = static_cast<int>(subject.trace.launches[launch].block.count());
  return std::min(
      subject.selection.warp.value_or(0) * kWarpSize + subject.selection.lane.value_or(0),
      threads - 1);
}

/// The one that is picked, or else that of an error, or else a typical one.
std::pair<const trace::BlockLog*, int> choose_thread(
    const Subject& subject, const std::vector<const trace::BlockLog*>& blocks) {
  const Selection& picked = subject.selection;
  for (const trace::Finding& finding : subject.findings) {
    if (picked.warp || picked.lane || !finding.is_error() || finding.witnesses.empty()) break;
    const auto place = analysis::locate(subject.trace, finding.witnesses[0]);
    if (place && std::ranges::count(blocks, &subject.trace.blocks[place->block]) > 0) {
      return {&subject.trace.blocks[place->block], static_cast<int>(finding.witnesses[0].thread)};
    }
  }
  for (const trace::BlockLog* block : blocks) {
    if (picked.lane) break;
    if (const auto thread = typical_thread(subject, *block)) return {block, *thread};
  }
  return {blocks[0], picked_thread(subject, blocks[0]->launch)};
}

}  // namespace

std::unique_ptr<View> make_thread_view(const Subject& subject) {
  const auto blocks = selected_blocks(subject);
  const Selection& picked = subject.selection;
  const bool is_unlogged = picked.launch && picked.block && needs_no_log(subject.view_name);
  if (blocks.empty() && !is_unlogged && subject.view_name != kOriginView) {
    return no_events_view(subject);
  }
  const auto accesses = [&] {
    const auto [block, thread] = choose_thread(subject, blocks);
    return std::make_unique<ThreadView>(subject, *block, thread);
  };
  const auto variables = [&] {
    if (blocks.empty()) {
      return make_variables_view(subject, *picked.launch, *picked.block,
                                 picked_thread(subject, *picked.launch));
    }
    const auto [block, thread] = choose_thread(subject, blocks);
    return make_variables_view(subject, block->launch, block->block, thread);
  };
  return make_aspect(subject, {{"thread/accesses", accesses},
                               {kVariablesView, variables},
                               {kOriginView, [&] { return make_origin_view(subject); }}});
}

}  // namespace warpwatch::viz
