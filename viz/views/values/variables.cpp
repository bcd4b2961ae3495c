// Steps one thread by line, and sets its variables beside those of the other threads.
#include <algorithm>
#include <map>

#include "analysis/flow/block_variables.hpp"
#include "base/text.hpp"
#include "viz/text/origins.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/targets.hpp"
#include "viz/views/values/pictures.hpp"
#include "viz/views/values/variable_charts.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

class VariablesView : public View {
 public:
  VariablesView(const Subject& subject, const trace::Flow& flow, trace::BlockIndex block,
                std::uint32_t thread)
      : trace_(subject.trace),
        words_(subject.words),
        launch_(trace_.launches[flow.launch]),
        thread_(thread),
        chosen_(subject.selection.variable),
        block_(trace_, flow, block, thread) {
    story_.steps = block_.steps().size();
    story_.shown = thread_selection(flow.launch, block, thread);
    story_.least_width = kNarrowStage;
    story_.has_variables = true;
    story_.footnote = words_("values.footnote");
    warning_ = warning_of(words_, analysis::compare_runs(trace_, flow, block));
    add_moments();
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    draw_stage_heading(
        canvas, stage, story_, words_("thread.title", {{"thread", who()}}),
        words_("values.remark", {{"block", coordinates(launch_.grid, *story_.shown.block)},
                                 {"kernel", trace_.kernels[launch_.kernel].name}}));
    Rect area = stage.inset(kPadding, 0);
    area.cut_bottom(14);
    if (!warning_.empty()) {
      canvas.text(area.cut_bottom(32).left_middle(), warning_,
                  kNote.in(Role::kWaitingText).within(area.w));
    }
    const std::size_t done = cursor.done();
    if (done == 0 || rows(done).empty()) {
      canvas.text(area.centre(), words_(done == 0 ? "values.not_begun" : "values.no_variables"),
                  kLabel.in(Role::kSecondary).centred().within(area.w));
      return;
    }
    const VariableSheet sheet{rows(done), focus(done), launch_.block, thread_,
                              [&](std::uint32_t thread, const std::string& variable) {
                                return choose(done, thread, variable);
                              }};
    // The table has its full height at every step, so that the map stands still.
    const bool is_tall = launch_.block.count() > 8 * trace::kWarpSize || launch_.block.y > 8;
    draw_variable_table(
        canvas, area.cut_top(std::min(variable_table_height(is_tall ? 5 : 8), area.h * 0.6F)),
        sheet, cursor.scroll);
    area.cut_top(12);
    draw_divider(canvas, stage, area.y);
    draw_variable_map(canvas, area, sheet);
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    if (step == 0 || (step == steps() && !ends_with_news())) return {};
    Fields fields = {{"thread", who()}, {"line", line(step)}};
    if (rows(step).empty()) return rich(words_, "values.caption.line", fields);
    const analysis::VariableRow& row = focus(step);
    const bool is_told = row.has_changed || row.own.name == chosen_;
    if (!is_told) return rich(words_, "values.caption.line", fields);
    constexpr std::size_t kLongestValue = 36;
    fields.insert(fields.end(),
                  {{"name", row.own.name},
                   {"value", row.own.value.size() > kLongestValue ? "{…}" : row.own.value},
                   {"number", row.different_values}});
    RichText caption =
        rich(words_, row.has_changed ? "values.caption.sets" : "values.caption.holds", fields);
    caption.push_back({words_(spread_key("caption.spread", row.spread), fields)});
    return caption;
  }

  SourceMarks marks(std::size_t step) const override {
    SourceMarks marks{.owner = words_("thread.title", {{"thread", who()}})};
    if (step == 0) return marks;
    marks.line = line(step);
    marks.markers = {{marks.line, std::to_string(thread_)}};
    for (const analysis::VariableRow& row : rows(step)) {
      marks.variables.push_back({row.own.name, row.own.value, row.has_changed});
    }
    return marks;
  }

  std::string progress(std::size_t step) const override {
    return words_("sectors.progress", {{"now", step}, {"all", steps()}});
  }

 private:
  std::string who() const { return coordinates(launch_.block, thread_); }
  bool ends_with_news() const {
    return !block_.is_cut() && (!chosen_.empty() || !block_.changes(steps() - 1).empty());
  }
  /// These take the number of steps that are done, from 1.
  Line line(std::size_t done) const { return block_.steps()[done - 1].line; }
  const std::vector<analysis::VariableRow>& rows(std::size_t done) const {
    return block_.rows_after(done - 1);
  }

  /// The user's choice, or else the one that changed last.
  const analysis::VariableRow& focus(std::size_t done) const {
    const std::vector<analysis::VariableRow>& all = rows(done);
    const auto named = [&](const std::string& name) {
      return std::ranges::find(all, name,
                               [](const analysis::VariableRow& row) { return row.own.name; });
    };
    if (named(chosen_) != all.end()) return *named(chosen_);
    for (std::size_t step = done; step-- > 0;) {
      if (block_.changes(step).empty()) continue;
      if (const auto row = named(block_.changes(step).back().name); row != all.end()) return *row;
    }
    return all.back();
  }

  Select choose(std::size_t done, std::uint32_t thread, const std::string& variable) const {
    Selection selection = thread_selection(*story_.shown.launch, *story_.shown.block, thread);
    // A second click on a variable lets the map follow the changes again.
    if (thread != thread_) {
      selection.variable = chosen_;
    } else if (variable != chosen_) {
      selection.variable = variable;
    }
    return {std::move(selection), kVariablesView, block_.nearest_step(done - 1, thread)};
  }

  /// The first two visits of each line that sets a variable. The best picture has the most of them.
  void add_moments() {
    constexpr std::size_t kMostMoments = 12;
    add_moment(0, words_("view.start"), rich(words_, "thread.caption.start"));
    std::map<Line, int> told;
    for (std::size_t done = 1; done <= steps() && story_.moments.size() <= kMostMoments; ++done) {
      if (block_.changes(done - 1).empty() || ++told[line(done)] > 2) continue;
      add_moment(done, block_.changes(done - 1).back().name, *live_caption(done));
      story_.key_step = done;
    }
    if (steps() == 0) return;
    add_moment(steps(), words_("view.end"),
               live_caption(steps()).value_or(
                   rich(words_, block_.is_cut() ? "values.caption.cut" : "values.caption.end",
                        {{"thread", who()}, {"line", line(steps())}})));
  }

  const trace::Trace& trace_;
  const Catalog& words_;
  const trace::Launch& launch_;
  std::uint32_t thread_;
  std::string chosen_, warning_;
  /// It keeps the rows of the step that was last asked for.
  mutable analysis::BlockVariables block_;
};

}  // namespace

std::unique_ptr<View> make_variables_view(const Subject& subject, trace::LaunchId launch,
                                          trace::BlockIndex block, std::uint32_t thread) {
  const analysis::Question question{.launch = launch, .block = block};
  const analysis::Reply reply = analysis::look_up(subject.trace, question);
  if (reply.errand) {
    return make_unfetched_view(subject, thread_selection(launch, block, thread), question);
  }
  return std::make_unique<VariablesView>(subject, *reply.flow, block, thread);
}

}  // namespace warpwatch::viz
