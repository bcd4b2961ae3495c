#include "player/session.hpp"

#include <cmath>
#include <utility>

#include "analysis/fixes/proposals.hpp"
#include "player/inputs/recordings.hpp"
#include "player/inputs/translation.hpp"
#include "viz/views/targets.hpp"
#include "viz/views/values/pictures.hpp"

namespace warpwatch::player {
namespace {

using Purpose = RunRequest::Purpose;

template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};

/// For a run that no recording can stand in for.
void go_live(RunSettings& settings) {
  if (settings.device == DeviceChoice::kAuto || settings.device == DeviceChoice::kRecorded) {
    settings.device = DeviceChoice::kLive;
  }
}

void adjust(RunSettings& settings, const LineName& flipped) {
  if (settings.edits.off.erase(flipped) == 0) settings.edits.off.insert(flipped);
}

void adjust(RunSettings& settings, const viz::SetKnob& knob) {
  settings.edits.knobs[knob.name] = knob.value;
}

void adjust(RunSettings& settings, const viz::SetOrder& order) {
  settings.device = DeviceChoice::kEmulator;
  settings.schedule = order.schedule;
  settings.seed = order.seed;
}

}  // namespace

Session::Session(Host host, const SessionOptions& options)
    : host_(host),
      words_(host.resources, options.language),
      theme_name_(options.theme),
      theme_(host.resources, options.theme),
      shown_(host, input_, words_, options.view, options.compare),
      pending_(host),
      against_(options.against) {}

std::unique_ptr<Session> Session::copy(Host host) const {
  auto other = std::make_unique<Session>(
      host, SessionOptions{.theme = theme_name_, .language = words_.language()});
  other->input_ = input_;
  other->switches_ = switches_;
  other->show_source_ = show_source_;
  other->shown_.copy_from(shown_);
  return other;
}

void Session::open(Input input, const RunSettings& settings) {
  if (open_listener_) open_listener_(input, settings);
  unshown_ = settings;
  if (!run()) input_ = input;
  start({std::move(input), settings});
}

void Session::open_unrun(const Input& input) {
  if (open_listener_) open_listener_(input, {});
  unshown_ = RunSettings{};
  error_.clear();
  notice_.clear();
  pending_.abandon();
}

void Session::revise(Input input, const std::function<void(RunSettings&)>& change) {
  const auto change_live = [&](RunSettings& settings) {
    go_live(settings);
    change(settings);
  };
  if (!unshown_ || !run()) input_ = input;
  if (!unshown_) return rerun(change_live);
  change_live(*unshown_);
  start({std::move(input), *unshown_});
}

void Session::start(RunRequest request) {
  pending_.start(std::move(request));
  error_.clear();
  notice_.clear();
}

RunSettings Session::wanted_settings() const {
  const RunRequest* request = pending_.request();
  if (request && (!run() || request->purpose == Purpose::kRerun)) return request->settings;
  return run() ? run()->settings : RunSettings{};
}

void Session::rerun(const std::function<void(RunSettings&)>& change,
                    const std::optional<viz::Selection>& selection) {
  RunSettings settings = wanted_settings();
  change(settings);
  start({input_, std::move(settings), run() ? Purpose::kRerun : Purpose::kOpen,
         selection.value_or(shown_.selection())});
}

void Session::poll() {
  if (pending_.has_ended()) finish_request();
  shown_.take_sass(false);
}

void Session::wait() {
  while (is_running()) finish_request();
  shown_.take_sass(true);
}

void Session::finish_request() {
  auto [request, result] = pending_.take();
  // A setting that a web page lacks is no failure, so the picture stays.
  const bool is_missing = !host_.traces.can_run() && request.purpose != Purpose::kOpen;
  (is_missing ? notice_ : error_) = std::move(result.error);
  if (request.purpose == Purpose::kBaseline) {
    return shown_.compare_with(result.value.value_or(nullptr));
  }
  if (request.purpose == Purpose::kFollow) {
    if (!result.value) return;
    shown_.show_followed(std::move(*result.value));
    return fetch_wanted_values();
  }
  run_notes_ = std::move(result.notes);
  ++runs_ended_;
  if (!result.value) return;
  if (request.purpose == Purpose::kOpen) {
    input_ = std::move(request.input);
    unshown_.reset();
    shown_.show_first_run(std::move(*result.value));
  } else {
    shown_.show_rerun(std::move(*result.value), request.selection);
  }
  switches_ = offered_switches(input_, run()->trace.source);
  if (std::optional<Input> other = std::exchange(against_, std::nullopt)) {
    RunSettings settings = settings_against(input_, request.settings, *other);
    return start({std::move(*other), std::move(settings), Purpose::kBaseline});
  }
  fetch_missing_baseline();
  fetch_wanted_values();
}

void Session::compare_with(std::optional<RunSettings> settings) {
  if (!settings) return shown_.set_comparing(false);
  start({input_, std::move(*settings), Purpose::kBaseline});
}

void Session::fetch_missing_baseline() {
  if (!run() || !shown_.wants_comparison() || comparing()) return;
  RunSettings baseline = baseline_of(input_, *run());
  if (input_.lesson && holds_back_its_code()) {
    // A recording that says it was emulated must not bring its code to our emulator.
    baseline = run()->settings;
    baseline.edits = {};
  }
  compare_with(std::move(baseline));
}

void Session::fetch_wanted_values(bool is_demanded) {
  if (!view() || !view()->story().wanted || is_running() ||
      (!is_demanded && holds_back_its_code())) {
    return;
  }
  start({input_,
         run()->settings,
         Purpose::kFollow,
         {},
         shown_.shared_run(),
         *view()->story().wanted});
}

void Session::point_at(const Pointing& pointing, const std::string& view) {
  const auto [question, thread, named_by] = resolve(run()->trace, pointing);
  if (!question.cell) {
    return apply(viz::Select{viz::thread_selection(question.launch, *question.block, thread),
                             view.empty() ? viz::kVariablesView : view});
  }
  const auto launch = named_by == trace::kNone ? std::nullopt : std::optional(named_by);
  apply(viz::Select{{.launch = launch, .cell = viz::CellChoice{question}},
                    view.empty() ? viz::kOriginView : view,
                    0});
}

void Session::select(const viz::Select& select) {
  if (shown_.lacks_log_of(select)) {
    const auto log_it = [&](RunSettings& settings) {
      go_live(settings);
      settings.probes = trace::Probes::kAll;
      settings.blocks = {*select.selection.block};
    };
    rerun(log_it, select.selection);
  }
  shown_.select(select);
}

void Session::inspect(Line line) {
  shown_.inspect(line);
  viz::Selection with_line = selection();
  with_line.line = line == 0 ? std::nullopt : std::optional(line);
  select({with_line});
}

/// Traces and recorded courses are handed around, so their code runs only once the user has pressed
/// Run or named a device that runs it.
bool Session::holds_back_its_code() const {
  const DeviceChoice device = run()->settings.device;
  if (device != DeviceChoice::kAuto && device != DeviceChoice::kRecorded) return false;
  return input_.trace || (input_.lesson && brings_recordings(host_.resources, *input_.lesson));
}

bool Session::would_run_held_code(const viz::Action& action) const {
  const auto* select = std::get_if<viz::Select>(&action);
  const bool needs_a_run =
      viz::holds<viz::SetOrder>(action) || (select && shown_.lacks_log_of(*select));
  // A lesson has recordings of its other settings, and a trace has none.
  const bool needs_another_setting = viz::holds<viz::FlipSwitch, viz::SetKnob>(action) ||
                                     is_one_of(action, viz::RunCommand::kCompare);
  return (needs_a_run || (needs_another_setting && !input_.lesson)) && holds_back_its_code();
}

void Session::apply(const viz::Action& action) {
  const auto* show = std::get_if<viz::ShowView>(&action);
  // A block that was reached by following a value may have no log for the next view to draw.
  const bool needs_log = show && run() && shown_.lacks_log_of({selection(), show->view});
  if (needs_log && holds_back_its_code()) shown_.select({{selection().launch}});
  carry_out(needs_log ? viz::Select{selection(), show->view} : action);
  if (viz::holds<viz::Select, viz::ShowView, viz::ShowFinding>(action)) fetch_wanted_values();
}

void Session::carry_out(const viz::Action& action) {
  notice_.clear();
  if (const auto* width = std::get_if<viz::SetRowWidth>(&action)) {
    return shown_.set_row_width(*width);
  }
  if (run() && would_run_held_code(action)) {
    return notify(words_(host_.traces.can_run() ? "editor.trace_not_run" : "page.not_packed"));
  }
  if (const auto* command = std::get_if<viz::RunCommand>(&action)) return obey(*command);
  if (viz::holds<viz::Dismiss>(action)) {
    return error_.empty() && view() && selection().line ? inspect(0) : error_.clear();
  }
  if (!view()) return;
  const auto rerun_with = [&](const auto& control) {
    rerun([&](RunSettings& settings) { adjust(settings, control); });
  };
  std::visit(Overloaded{[&](viz::Transport move) { move_cursor(move); },
                        [&](const viz::Select& selected) { select(selected); },
                        [&](const viz::ShowView& show) { shown_.show_view(show.view); },
                        [&](const viz::InspectLine& opened) { inspect(opened.line); },
                        [&](const viz::ShowFinding& shown) {
                          shown_.show_finding(run()->analysis.findings.at(shown.index));
                        },
                        [&](const viz::Seek& seek) { playback().seek(seek.position); },
                        [&](const viz::FlipSwitch& flip) {
                          rerun_with(run()->trace.source.name_of(flip.line));
                        },
                        [&](const viz::SetKnob& knob) { rerun_with(knob); },
                        [&](const viz::SetOrder& order) { rerun_with(order); }, [](const auto&) {}},
             action);
}

void Session::move_cursor(viz::Transport move) {
  using enum viz::Transport;
  switch (move) {
    case kPlay:
      return playback().toggle();
    case kPreviousMoment:
    case kNextMoment:
      viewport().unscroll();
      return playback().step_moment(move == kNextMoment ? 1 : -1);
    case kPreviousStep:
    case kNextStep:
      return playback().step(move == kNextStep ? 1 : -1);
    case kRewind:
    case kEnd:
      return playback().seek(move == kEnd ? HUGE_VAL : 0);
    case kSpeed:
      return playback().next_speed();
  }
}

/// The switch that is off, else that of the selected line, else the first.
void Session::flip() {
  if (switches_.empty()) return;
  const std::set<LineName> off = wanted_settings().edits.off;
  const Source& source = run()->trace.source;
  const auto rank = [&](const LineName& name) {
    return std::pair(!off.contains(name), selection().line != source.find(name));
  };
  carry_out(viz::FlipSwitch{source.find(std::ranges::min(switches_, {}, rank))});
}

void Session::obey(viz::RunCommand command) {
  using enum viz::RunCommand;
  switch (command) {
    case kRun:
    case kAsWritten:
      return rerun([&](RunSettings& settings) {
        go_live(settings);
        settings.as_written |= command == kAsWritten;
      });
    case kCompare:
      shown_.set_comparing(!shown_.wants_comparison());
      return fetch_missing_baseline();
    case kFollow:
      return fetch_wanted_values(true);
    case kCancel:
      return pending_.cancel();
    case kFlip:
      return flip();
  }
}

void Session::set_theme(const std::string& name) {
  theme_ = viz::Theme(host_.resources, name);
  theme_name_ = name;
  notice_.clear();
}

void Session::set_language(const std::string& language) {
  words_ = viz::Catalog(host_.resources, language);
  notice_.clear();
  shown_.reword();
}

viz::Frame Session::frame() const {
  viz::Frame frame{.title = input_.lesson ? translated(words_, *input_.lesson, input_.lesson->title)
                                          : input_.name,
                   .lesson_number = input_.lesson ? input_.lesson->number : 0,
                   .activity = pending_.activity(words_),
                   .error = error_,
                   .notice = notice_,
                   .show_source = show_source_};
  frame.can_run = host_.traces.can_run();
  if (!frame.activity && notice_.empty()) frame.activity = side_activity_;
  shown_.describe(frame);
  // A lesson is mended with its own switches.
  frame.offers_fix = host_.traces.can_fix() && run() &&
                     std::ranges::any_of(run()->analysis.findings, analysis::may_be_fixed) &&
                     !input_.lesson && !comparing() && !holds_back_its_code();
  // A switch answers its click at once, while the code beside it stays that of the shown run.
  const auto off = wanted_settings().edits.off;
  for (const LineName& line : switches_) {
    frame.switches.push_back({run()->trace.source.find(line), !off.contains(line)});
  }
  return frame;
}

}  // namespace warpwatch::player
