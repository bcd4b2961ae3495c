#include "app/window/session.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/recordings.hpp"
#include "app/translation.hpp"
#include "app/window/controls.hpp"
#include "viz/compare/compare.hpp"
#include "viz/views/views.hpp"

namespace warpwatch::app {
namespace {

template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};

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
bool can_show(const trace::Trace& trace, const viz::Selection& selection) {
  if (!selection.launch) return !selection.block && !selection.warp;
  return *selection.launch < trace.launches.size() &&
         selection.warp.value_or(0) < trace::warps_in(trace.launches[*selection.launch].block) &&
         (!selection.block || is_logged(trace, selection));
}

/// For a run that no recording can stand in for.
void go_live(RunSettings& settings) {
  if (settings.device == DeviceChoice::kAuto || settings.device == DeviceChoice::kRecorded) {
    settings.device = DeviceChoice::kLive;
  }
}

}  // namespace

Session::Session(const PictureOptions& options, std::function<void()> wake)
    : words_(options.language.empty() ? "en" : options.language),
      theme_name_(options.theme.empty() ? "dark" : options.theme),
      theme_(theme_name_),
      wake_(std::move(wake)),
      comparing_(options.compare),
      view_name_(options.view) {
  if (!view_name_.empty()) viz::make_view(view_name_, {trace::Trace{}, words_});
}

void Session::open(Input input, const RunSettings& settings) {
  if (open_listener_) open_listener_(input, settings);
  unshown_ = settings;
  if (!run_) input_ = input;
  start({std::move(input), settings});
}

void Session::open_unrun(const Input& input) {
  if (open_listener_) open_listener_(input, {});
  unshown_ = RunSettings{};
  error_.clear();
  notice_.clear();
  if (!request_) return;
  request_->job->cancel();
  abandoned_.push_back(std::move(request_->job));
  request_.reset();
}

void Session::revise(Input input, const std::function<void(RunSettings&)>& change) {
  const auto change_live = [&](RunSettings& settings) {
    go_live(settings);
    change(settings);
  };
  if (!unshown_ || !run_) input_ = input;
  if (!unshown_) return rerun(change_live);
  change_live(*unshown_);
  start({std::move(input), *unshown_});
}

void Session::start(Request request) {
  if (request_) {
    request_->job->cancel();
    abandoned_.push_back(std::move(request_->job));
  }
  request.job = std::make_unique<BackgroundRun>(request.input, request.settings, wake_);
  request_ = std::move(request);
  error_.clear();
  notice_.clear();
}

RunSettings Session::wanted_settings() const {
  if (request_ && request_->purpose != Purpose::kBaseline &&
      (!run_ || request_->purpose == Purpose::kRerun))
    return request_->settings;
  return run_ ? run_->settings : RunSettings{};
}

void Session::rerun(const std::function<void(RunSettings&)>& change) {
  RunSettings settings = wanted_settings();
  change(settings);
  start({input_, std::move(settings), run_ ? Purpose::kRerun : Purpose::kOpen, selection_});
}

void Session::poll() {
  std::erase_if(abandoned_, [](const auto& job) { return job->finished(); });
  if (request_ && request_->job->finished()) finish_request();
}

void Session::wait() {
  while (request_) finish_request();
}

void Session::finish_request() {
  Request request = *std::exchange(request_, std::nullopt);
  BackgroundRun::Result result = request.job->take();
  error_ = std::move(result.error);
  if (request.purpose == Purpose::kBaseline) {
    earlier_ = std::move(result.run);
    comparing_ = earlier_ != nullptr;
    return update_comparison();
  }
  run_notes_ = std::move(result.notes);
  ++runs_ended_;
  if (!result.run) return;
  if (request.purpose == Purpose::kOpen) {
    if (run_) {
      view_name_.clear();
      comparing_ = false;
    }
    input_ = std::move(request.input);
    unshown_.reset();
  }
  switches_ = offered_switches(input_);
  selection_ = request.selection;
  show_run(std::move(result.run), request.purpose == Purpose::kRerun);
  if (comparing_ && !earlier_) update_comparison();
}

void Session::compare_with(std::optional<RunSettings> settings) {
  comparing_ = settings.has_value();
  if (!settings) return update_comparison();
  start({input_, std::move(*settings), Purpose::kBaseline});
}

void Session::update_comparison() {
  if (!run_) return;
  if (comparing_ && !earlier_)
    return start({input_, baseline_of(input_, *run_), Purpose::kBaseline});
  prepare_view();
  if (comparing_) playback_.seek(static_cast<double>(view_->story().key_step.value_or(0)));
}

void Session::show_run(std::shared_ptr<const Run> run, bool is_rerun) {
  const viz::Story old_story = is_rerun ? view_->story() : viz::Story{};
  const double old_position = is_rerun ? playback_.position() : 0;
  view_.reset();
  // Logging another block changes nothing worth comparing.
  if (!is_rerun || run->settings.blocks == run_->settings.blocks)
    earlier_ = is_rerun ? run_ : nullptr;
  run_ = std::move(run);
  if (view_name_.empty() && input_.lesson) view_name_ = input_.lesson->view;
  if (view_name_.empty()) view_name_ = best_view(*run_, words_);
  if (!can_show(run_->trace, selection_)) selection_ = {};
  word_run();
  inspect(is_rerun && inspection_ ? inspection_->line : 0);
  prepare_view();
  playback_.seek(matching_position(old_story, old_position, view_->story()));
}

void Session::word_run() {
  const bool has_clean_twin = earlier_ && !earlier_->analysis.has_error() &&
                              earlier_->trace.source.text == run_->trace.source.text;
  verdict_ =
      viz::make_banner(words_, run_->trace, run_->analysis,
                       {input_.lesson.has_value(), has_clean_twin ? &earlier_->trace : nullptr});
  notes_ = viz::make_line_notes(words_, run_->analysis);
}

void Session::prepare_view() {
  const viz::Subject subject{run_->trace, words_, selection_, nullptr, run_->analysis.findings};
  view_ = comparing() ? viz::make_comparison(
                            view_name_, subject,
                            {earlier_->trace, words_, {}, nullptr, earlier_->analysis.findings})
                      : viz::make_view(view_name_, subject);
  std::vector<std::string> knobs;
  knobs.reserve(input_.knobs.size());
  for (const Knob& knob : input_.knobs) knobs.push_back(knob.name);
  listing_ = viz::make_listing(run_->trace, view_->story(), knobs, viz::kMostSourceColumns);
  const bool shows_costs = view_->story().cost && selection_ == viz::Selection{};
  controls_ = make_controls(input_, *run_, words_, shows_costs ? view_name_ : "");
  playback_.start(view_->story(), 0);
  zoom_ = {};
  scrolls_ = {};
}

void Session::show_view(const std::string& name) {
  const auto step = static_cast<std::size_t>(playback_.position());
  const auto instant = step > 0 ? view_->instant(step) : std::nullopt;
  view_name_ = name;
  prepare_view();
  if (instant) playback_.seek(static_cast<double>(view_->step_at(*instant).value_or(0)));
}

void Session::select(const viz::Select& select) {
  if (select.selection.block && !is_logged(run_->trace, select.selection)) {
    rerun([&](RunSettings& settings) {
      go_live(settings);
      settings.probes = trace::Probes::kAll;
      settings.blocks = {*select.selection.block};
    });
    request_->selection = select.selection;
  } else {
    selection_ = select.selection;
  }
  show_view(select.view.empty() ? view_name_ : select.view);
  if (playback_.position() == 0 && (selection_.lane || selection_.line)) {
    playback_.seek(static_cast<double>(view_->story().key_step.value_or(0)));
  }
}

void Session::inspect(trace::Line line) {
  inspection_.reset();
  if (line != 0) inspection_ = viz::inspect_line(words_, run_->trace, run_->analysis, line);
}

void Session::show_finding(const trace::Finding& finding) {
  const trace::Witness witness =
      finding.witnesses.empty() ? trace::Witness{} : finding.witnesses.front();
  const auto place = analysis::locate(run_->trace, witness);
  selection_ = {.line = witness.line};
  if (witness.launch < run_->trace.launches.size()) selection_.launch = witness.launch;
  if (place)
    selection_ = {witness.launch, witness.block, witness.warp(), witness.lane(), witness.line};
  view_name_ = view_of(finding);
  comparing_ = false;
  inspect(witness.line);
  prepare_view();

  std::optional<std::size_t> step;
  if (place) {
    step = view_->step_at(
        viz::instant_of(run_->trace, run_->trace.blocks[place->block], place->event));
  } else if (witness.call < run_->trace.calls.size()) {
    step = view_->step_at({run_->trace.calls[witness.call].time.end});
  }
  playback_.seek(
      static_cast<double>(step.value_or(view_->story().key_step.value_or(view_->steps()))));
}

/// Traces are handed around, so nothing short of the Run button runs the code in one.
bool Session::would_run_a_traces_source(const viz::Action& action) const {
  const bool is_foreign = input_.trace || (input_.lesson && brings_recordings(*input_.lesson));
  if (!is_foreign || !run_ || run_->settings.device != DeviceChoice::kAuto) return false;
  if (const auto* select = std::get_if<viz::Select>(&action)) {
    return select->selection.block && !is_logged(run_->trace, select->selection);
  }
  if (input_.lesson) return false;
  return std::holds_alternative<viz::FlipSwitch>(action) ||
         std::holds_alternative<viz::SetOrder>(action) ||
         action == viz::Action(viz::Button::kCompare);
}

void Session::apply(const viz::Action& action) {
  notice_.clear();
  if (would_run_a_traces_source(action)) return notify(words_("editor.trace_not_run"));
  if (const auto* button = std::get_if<viz::Button>(&action)) return press(*button);
  if (!view_) return;
  std::visit(Overloaded{[&](const viz::Select& selected) { select(selected); },
                        [&](const viz::ShowView& show) { show_view(show.view); },
                        [&](const viz::InspectLine& opened) {
                          inspect(opened.line);
                          viz::Selection selection = selection_;
                          selection.line =
                              opened.line == 0 ? std::nullopt : std::optional(opened.line);
                          select({selection});
                        },
                        [&](const viz::ShowFinding& shown) {
                          show_finding(run_->analysis.findings.at(shown.index));
                        },
                        [&](const viz::Seek& seek) { playback_.seek(seek.position); },
                        [&](const viz::FlipSwitch& flip) {
                          rerun([&](RunSettings& settings) {
                            if (settings.edits.off.erase(flip.line) == 0)
                              settings.edits.off.insert(flip.line);
                          });
                        },
                        [&](const viz::SetKnob& knob) {
                          rerun([&](RunSettings& settings) {
                            settings.edits.knobs[knob.name] = knob.value;
                          });
                        },
                        [&](const viz::SetOrder& order) {
                          rerun([&](RunSettings& settings) {
                            settings.device = DeviceChoice::kEmulator;
                            settings.schedule = order.schedule;
                            settings.seed = order.seed;
                          });
                        },
                        [](const auto&) {}},
             action);
}

void Session::press(viz::Button button) {
  using enum viz::Button;
  switch (button) {
    case kPlay:
      return playback_.toggle();
    case kPreviousMoment:
    case kNextMoment:
      scrolls_ = {};
      return playback_.step_moment(button == kNextMoment ? 1 : -1);
    case kPreviousStep:
    case kNextStep:
      return playback_.step(button == kNextStep ? 1 : -1);
    case kRewind:
    case kEnd:
      return playback_.seek(button == kEnd ? HUGE_VAL : 0);
    case kSpeed:
      return playback_.next_speed();
    case kRun:
    case kAsWritten:
      return rerun([&](RunSettings& settings) {
        go_live(settings);
        settings.as_written |= button == kAsWritten;
      });
    case kCompare:
      comparing_ = !comparing_;
      return update_comparison();
    case kCancel:
      if (request_) request_->job->cancel();
      return;
    case kDismiss:
      return error_.clear();
    case kTheme:
      theme_name_ = theme_name_ == "dark" ? "light" : "dark";
      theme_ = viz::Theme(theme_name_);
      return;
    case kSource:
      show_source_ = !show_source_;
      return;
    default:
      return;
  }
}

void Session::set_language(const std::string& language) {
  words_ = viz::Catalog(language);
  notice_.clear();
  if (!run_) return;
  const double position = playback_.position();
  word_run();
  inspect(inspection_ ? inspection_->line : 0);
  prepare_view();
  playback_.seek(position);
}

void Session::scroll(viz::Scroll pane, int rows) {
  int& offset = scrolls_[static_cast<int>(pane.pane)];
  offset = std::clamp(std::clamp(offset, pane.least, pane.most) + rows, pane.least, pane.most);
}

void Session::zoom(double factor, double about) {
  constexpr double kNarrowest = 1e-7;
  const double fixed = std::lerp(zoom_.from, zoom_.to, about);
  const double width = std::clamp((zoom_.to - zoom_.from) / factor, kNarrowest, 1.);
  zoom_.from = std::clamp(fixed - about * width, 0., 1 - width);
  zoom_.to = zoom_.from + width;
}

void Session::pan(double distance) {
  const double width = zoom_.to - zoom_.from;
  zoom_.from = std::clamp(zoom_.from + distance * width, 0., std::max(0., 1 - width));
  zoom_.to = zoom_.from + width;
}

std::optional<viz::Activity> Session::activity() const {
  if (!request_) return {};
  constexpr std::array kStages = {"compiling", "probing", "running", "reading"};
  const auto progress = request_->job->progress();
  const std::string stage = request_->job->cancelled() ? "cancelling"
                            : progress                 ? kStages[static_cast<int>(progress->stage)]
                                                       : "opening";
  return viz::Activity{words_("window.stage." + stage, {{"name", request_->input.name}}),
                       progress ? progress->fraction : std::nullopt};
}

viz::Frame Session::frame() const {
  using enum viz::Scroll::Pane;
  const auto scrolled = [&](viz::Scroll::Pane pane) { return scrolls_[static_cast<int>(pane)]; };
  viz::Frame frame{.title = input_.lesson ? translated(words_, *input_.lesson, input_.lesson->title)
                                          : input_.name,
                   .lesson_number = input_.lesson ? input_.lesson->number : 0,
                   .view_name = view_name_,
                   .cursor = {playback_.position(), zoom_, scrolled(kStage)},
                   .source_scroll = scrolled(kSource),
                   .inspector_scroll = scrolled(kInspector),
                   .playing = playback_.playing(),
                   .speed = playback_.speed(),
                   .caption_opacity = playback_.caption_opacity(),
                   .controls = controls_,
                   .verdict = verdict_,
                   .notes = notes_,
                   .inspection = inspection_ ? &*inspection_ : nullptr,
                   .activity = activity(),
                   .error = error_,
                   .notice = notice_,
                   .comparing = comparing(),
                   .show_source = show_source_};
  if (!run_) return frame;
  frame.trace = &run_->trace;
  frame.view = view_.get();
  frame.listing = &listing_;
  // A switch answers its click at once, while the code beside it stays that of the shown run.
  const auto off = wanted_settings().edits.off;
  for (const trace::Line line : switches_) frame.switches.push_back({line, !off.contains(line)});
  return frame;
}

}  // namespace warpwatch::app
