#include "player/shown_run.hpp"

#include <algorithm>
#include <utility>

#include "analysis/flow/cell_names.hpp"
#include "player/controls.hpp"
#include "player/view_choice.hpp"
#include "viz/compare/compare.hpp"
#include "viz/frame/pointer.hpp"
#include "viz/views/values/pictures.hpp"
#include "viz/views/views.hpp"

namespace warpwatch::player {
namespace {

/// The place in a new run's story that matches a place in the old one's: the moment of that name,
/// or else of that number.
double matching_position(const viz::Story& from, double position, const viz::Story& to) {
  if (position == 0) return 0;
  if (position == static_cast<double>(from.steps)) return static_cast<double>(to.steps);
  const viz::Moment& moment = viz::moment_at(from, position);
  const auto match = std::ranges::find(to.moments, moment.label, &viz::Moment::label);
  const std::size_t number =
      std::min<std::size_t>(&moment - from.moments.data(), to.moments.size() - 1);
  return static_cast<double>(match == to.moments.end() ? to.moments[number].step : match->step);
}

bool is_logged(const trace::Trace& trace, const viz::Selection& selection) {
  return std::ranges::any_of(trace.blocks, [&](const trace::BlockLog& block) {
    return block.block == selection.block &&
           block.launch == selection.launch.value_or(block.launch);
  });
}

/// A knob may have taken away the launch, block or warp that was selected.
bool can_show(const trace::Trace& trace, const viz::Selection& selection, std::string_view view) {
  return viz::exists_in(trace, selection) &&
         (!selection.block || viz::needs_no_log(view) || is_logged(trace, selection));
}

}  // namespace

ShownRun::ShownRun(Host host, const Input& input, const viz::Catalog& words, std::string view_name,
                   bool comparing)
    : host_(host),
      input_(input),
      words_(words),
      comparing_(comparing),
      view_name_(std::move(view_name)),
      costs_(host.resources) {
  if (!view_name_.empty()) viz::check_view_name(view_name_);
}

void ShownRun::show_first_run(std::shared_ptr<const Run> run) {
  if (run_) {
    view_name_.clear();
    comparing_ = false;
    row_widths_.clear();
  }
  view_.reset();
  earlier_.reset();
  inspection_.reset();
  selection_ = {};
  show_run(std::move(run));
}

void ShownRun::show_rerun(std::shared_ptr<const Run> run, const viz::Selection& selection) {
  const viz::Story old_story = view_->story();
  const double old_position = playback_.position();
  view_.reset();
  // Logging another block changes nothing worth comparing.
  if (run->settings.blocks == run_->settings.blocks) earlier_ = run_;
  selection_ = can_show(run->trace, selection, view_name_) ? selection : viz::Selection{};
  if (selection_.cell) selection_.cell = {selection_.cell->question};
  show_run(std::move(run));
  // An edit may have taken away all that the view was about, such as a kernel's only barrier.
  if (view_->story().empty && !view_->story().wanted && !old_story.empty) {
    show_view(best_view(*run_, words_));
  }
  playback_.seek(matching_position(old_story, old_position, view_->story()));
}

void ShownRun::show_followed(std::shared_ptr<const Run> run) {
  const bool was_waiting = view_->story().wanted.has_value();
  const double position = playback_.position();
  view_.reset();
  show_run(std::move(run));
  playback_.seek(was_waiting ? static_cast<double>(view_->story().key_step.value_or(0)) : position);
}

void ShownRun::show_run(std::shared_ptr<const Run> run) {
  run_ = std::move(run);
  if (view_name_.empty() && input_.lesson) view_name_ = input_.lesson->view;
  if (view_name_.empty()) view_name_ = best_view(*run_, words_);
  word_run();
  prepare_view();
}

void ShownRun::copy_from(const ShownRun& other) {
  view_.reset();
  earlier_ = other.earlier_;
  comparing_ = other.comparing_;
  view_name_ = other.view_name_;
  selection_ = other.selection_;
  row_widths_ = other.row_widths_;
  inspection_.reset();
  show_run(other.run_);
  inspection_ = other.inspection_;
  playback_ = other.playback_;
  viewport_ = other.viewport_;
}

void ShownRun::reword() {
  if (!run_) return;
  const double position = playback_.position();
  show_run(run_);
  playback_.seek(position);
}

void ShownRun::word_run() {
  const bool has_clean_twin = earlier_ && !earlier_->analysis.has_error() &&
                              earlier_->trace.source.files == run_->trace.source.files;
  verdict_ =
      viz::make_banner(words_, run_->trace, run_->analysis,
                       {input_.lesson.has_value(), has_clean_twin ? &earlier_->trace : nullptr});
  notes_ = viz::make_line_notes(words_, run_->analysis);
  if (inspection_) inspect(inspection_->line);
}

void ShownRun::prepare_view() {
  knob_labels_ = knob_labels(input_, words_);
  const viz::Subject subject{.trace = run_->trace,
                             .words = words_,
                             .selection = selection_,
                             .findings = run_->analysis.findings,
                             .knob_labels = &knob_labels_,
                             .row_widths = row_widths_};
  view_ = comparing() ? viz::make_comparison(
                            view_name_, subject,
                            {earlier_->trace, words_, {}, nullptr, earlier_->analysis.findings})
                      : viz::make_view(view_name_, subject);
  std::vector<std::string> knobs;
  knobs.reserve(input_.knobs.size());
  for (const Knob& knob : input_.knobs) knobs.push_back(knob.name);
  listing_ = viz::make_listing(run_->trace, view_->story(), knobs, viz::kMostSourceColumns);
  const bool shows_costs = view_->story().cost && selection_ == viz::Selection{};
  const CostOf cost_of = [&](const source::Edits& edits) {
    return costs_.find(input_, edits, view_name_, words_);
  };
  controls_ = make_controls(input_, *run_, words_, shows_costs ? cost_of : nullptr);
  playback_.start(view_->story(), 0);
  viewport_ = {};
}

void ShownRun::set_comparing(bool comparing) {
  comparing_ = comparing;
  if (!run_ || (comparing_ && !earlier_)) return;
  prepare_view();
  if (comparing_) seek_step(view_->story().key_step.value_or(0));
}

void ShownRun::compare_with(std::shared_ptr<const Run> earlier) {
  view_.reset();
  earlier_ = std::move(earlier);
  set_comparing(earlier_ != nullptr);
}

void ShownRun::show_view(const std::string& name) {
  const auto step = static_cast<std::size_t>(playback_.position());
  const auto instant = step > 0 ? view_->instant(step) : std::nullopt;
  if (!name.empty()) view_name_ = name;
  prepare_view();
  if (instant) seek_step(view_->step_at(*instant).value_or(0));
}

bool ShownRun::lacks_log_of(const viz::Select& select) const {
  return select.selection.block &&
         !viz::needs_no_log(select.view.empty() ? view_name_ : select.view) &&
         !is_logged(run_->trace, select.selection);
}

void ShownRun::set_row_width(const viz::SetRowWidth& choice) {
  row_widths_[choice.array] = choice.width;
  if (choice.width == 0) row_widths_.erase(choice.array);
  if (!run_) return;
  const double position = playback_.position();
  prepare_view();
  playback_.seek(position);
}

/// A click means one scalar, and the value that the picture has there now.
void ShownRun::settle_cell(viz::CellChoice& choice) const {
  analysis::Question& question = choice.question;
  question.cell = analysis::scalar_holding(run_->trace, selection_.launch.value_or(question.launch),
                                           question.cell->address, question.cell->bytes);
  const auto now = view_->instant(static_cast<std::size_t>(playback_.position()));
  if (choice.event == trace::kNone && now && now->block && now->block->block == question.block &&
      now->block->launch == question.launch) {
    choice.event = now->event;
  }
}

void ShownRun::select(const viz::Select& select) {
  if (!lacks_log_of(select)) selection_ = select.selection;
  if (selection_.cell && select.selection.cell && !select.step) settle_cell(*selection_.cell);
  show_view(select.view);
  if (select.step) {
    seek_step(*select.step);
  } else if (playback_.position() == 0 && (selection_.lane || selection_.line)) {
    seek_step(view_->story().key_step.value_or(0));
  }
}

void ShownRun::inspect(Line line) {
  inspection_.reset();
  if (line == 0) return;
  inspection_ = viz::inspect_line(words_, run_->trace, run_->analysis, line);
  disassembly_.fill_in(host_, run_, *inspection_);
}

void ShownRun::take_sass(bool waits) {
  if (disassembly_.take_news(waits) && inspection_) inspect(inspection_->line);
}

void ShownRun::show_finding(const trace::Finding& finding) {
  const trace::Witness witness =
      finding.witnesses.empty() ? trace::Witness{} : finding.witnesses.front();
  const auto place = analysis::locate(run_->trace, witness);
  selection_ = {.line = witness.line};
  if (witness.launch < run_->trace.launches.size()) selection_.launch = witness.launch;
  if (place) {
    selection_ = {witness.launch, witness.block, witness.warp(), witness.lane(), witness.line};
  }
  if (finding.kind == trace::FindingKind::kFirstNan) {
    const trace::Witness& result = finding.witnesses[1];
    selection_ = {.launch = result.launch,
                  .cell = viz::CellChoice{
                      {trace::Cell{result.address, result.width}, result.launch, result.block}}};
  }
  view_name_ = selection_.cell ? viz::kOriginView : view_of(run_->trace, finding);
  comparing_ = false;
  inspect(selection_.cell ? Line(0) : witness.line);
  prepare_view();

  std::optional<std::size_t> step;
  if (place) {
    step = view_->step_at(
        viz::instant_of(run_->trace, run_->trace.blocks[place->block], place->event));
  } else if (witness.call < run_->trace.calls.size()) {
    step = view_->step_at({run_->trace.calls[witness.call].time.end});
  }
  seek_step(step.value_or(view_->story().key_step.value_or(view_->steps())));
}

void ShownRun::describe(viz::Frame& frame) const {
  using enum viz::Scroll::Pane;
  frame.view_name = view_name_;
  if (!run_) return;
  frame.trace = &run_->trace;
  frame.view = view_.get();
  frame.listing = &listing_;
  frame.selection = selection_;
  frame.cursor = {playback_.position(), viewport_.zoomed(), viewport_.scrolled(kStage)};
  frame.source_scroll = viewport_.scrolled(kSource);
  frame.inspector_scroll = viewport_.scrolled(kInspector);
  frame.playing = playback_.playing();
  frame.speed = playback_.speed();
  frame.caption_opacity = playback_.caption_opacity();
  frame.controls = controls_;
  frame.verdict = verdict_;
  // Two runs of one text are lettered by their view, which may make this one A.
  if (comparing() && earlier_->trace.source.files != run_->trace.source.files) {
    frame.verdict.title = words_("compare.verdict_of_b", {{"verdict", verdict_.title}});
  }
  frame.notes = notes_;
  frame.inspection = inspection_ ? &*inspection_ : nullptr;
  frame.comparing = comparing();
}

}  // namespace warpwatch::player
