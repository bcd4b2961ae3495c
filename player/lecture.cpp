#include "player/lecture.hpp"

#include <algorithm>
#include <utility>

#include "player/inputs/recordings.hpp"
#include "player/inputs/translation.hpp"

namespace warpwatch::player {
namespace {

/// With every knob named, so that settings that give one text are equal.
source::Edits spelled_out(const Lesson& lesson, source::Edits edits) {
  for (const Knob& knob : lesson.knobs) edits.knobs.try_emplace(knob.name, knob.initial);
  return edits;
}

}  // namespace

Lecture::Lecture(Session& session, Input input, RunSettings settings)
    : session_(session), input_(std::move(input)), settings_(std::move(settings)) {
  std::optional<std::size_t> open_question;
  for (std::size_t i = 0; i < lesson().steps.size(); ++i) {
    const StepKind kind = lesson().steps[i].kind;
    beats_.push_back({i});
    if (kind == StepKind::kPredict) {
      open_question = i;
    } else if (open_question && kind != StepKind::kRemember) {
      beats_.push_back({i, std::exchange(open_question, std::nullopt)});
    }
  }
}

bool Lecture::asking() const { return present().kind == StepKind::kPredict && !improvising_; }

bool Lecture::walking() const {
  const StepKind kind = present().kind;
  return improvising_ ||
         (!beats_[beat_].answers && (kind == StepKind::kReveal || kind == StepKind::kChange));
}

/// What a comparison stands beside: the latest other setting, or else the lesson as written. A
/// closing word keeps the comparison before it.
std::optional<source::Edits> Lecture::earlier_setting() const {
  const std::vector<Step>& steps = lesson().steps;
  std::size_t at = step();
  while (at > 0 && steps[at].kind == StepKind::kRemember) --at;
  if (steps[at].kind != StepKind::kCompare) return {};
  const source::Edits now = spelled_out(lesson(), present().edits);
  while (at-- > 0) {
    if (spelled_out(lesson(), steps[at].edits) != now) return steps[at].edits;
  }
  return source::Edits{};
}

void Lecture::go(std::size_t step) {
  const auto beat = std::ranges::find(beats_, step, &Beat::step);
  owed_moves_ = 0;
  enter(beat == beats_.end() ? 0 : beat - beats_.begin(), false);
}

RunSettings Lecture::settings_of(const Step& step) const {
  RunSettings settings = settings_;
  settings.edits = step.edits;
  if (!step.schedule) return settings;
  settings.schedule = step.schedule;
  // A course that was handed around must not get its code run by naming an order.
  if (settings.device == DeviceChoice::kAuto &&
      brings_recordings(session_.host().resources, lesson())) {
    settings.device = DeviceChoice::kRecorded;
  }
  return settings;
}

void Lecture::enter(std::size_t beat, bool at_end) {
  beat_ = beat;
  at_end_ = at_end;
  improvising_ = false;
  arriving_ = true;
  paired_ = false;
  if (asking()) vote_.reset();
  const RunSettings settings = settings_of(present());
  const Run* run = session_.run();
  const bool is_shown =
      run && !session_.is_running() && session_.input().lesson &&
      session_.input().path == input_.path && session_.input().text == input_.text &&
      session_.selection() == viz::Selection{} && run->settings.schedule == settings.schedule &&
      spelled_out(lesson(), run->settings.edits) == spelled_out(lesson(), present().edits);
  if (is_shown) return poll();
  session_.open(input_, settings);
}

void Lecture::pair_runs() {
  if (!session_.view() || !session_.error().empty()) return;
  std::optional<RunSettings> earlier;
  if (const auto edits = earlier_setting()) {
    earlier = settings_;
    earlier->edits = *edits;
  }
  // A closing word keeps the comparison that is on show.
  const bool is_kept = present().kind == StepKind::kRemember && earlier && session_.comparing();
  if (!is_kept && (earlier || session_.comparing())) session_.compare_with(earlier);
}

void Lecture::point() {
  if (present().thread.empty() && present().cell.empty()) return;
  try {
    session_.point_at({present().cell, present().thread, present().block, present().launch},
                      present().view);
  } catch (const Error& error) {
    session_.notify(error.what());
  }
}

void Lecture::arrive() {
  arriving_ = false;
  shown_ = beat_;
  // A step's words must not stand over the run of another.
  if (!session_.view() || !session_.error().empty()) {
    improvising_ = true;
    owed_moves_ = 0;
    return;
  }
  if (session_.frame().view_name != present().view) session_.apply(viz::ShowView{present().view});
  point();
  const viz::Story& story = session_.view()->story();
  start_ = present().moment - 1 < story.moments.size() ? story.moments[present().moment - 1].step
           : walking() || asking()                     ? 0
                                                       : story.key_step.value_or(story.steps);
  session_.playback().seek(static_cast<double>(at_end_ && walking() ? story.steps : start_));
}

void Lecture::poll() {
  if (arriving_ && !session_.is_running() && !std::exchange(paired_, true)) pair_runs();
  if (arriving_ && !session_.is_running()) arrive();
  while (owed_moves_ != 0 && !arriving_) {
    const int direction = owed_moves_ > 0 ? 1 : -1;
    owed_moves_ -= direction;
    move(direction);
  }
}

void Lecture::wait() {
  while (arriving_) {
    session_.wait();
    poll();
  }
  // The step's view may have asked for variables.
  session_.wait();
}

void Lecture::move(int direction) {
  if (arriving_) {
    // A question must be seen before it is answered.
    if (!asking() || direction < 0) owed_moves_ += direction;
    return;
  }
  Playback& playback = session_.playback();
  playback.finish();
  const bool has_more =
      walking() && session_.view() &&
      (direction > 0 ? playback.position() < static_cast<double>(session_.view()->steps())
                     : playback.position() > static_cast<double>(start_));
  if (has_more) {
    session_.apply(direction > 0 ? viz::Transport::kNextMoment : viz::Transport::kPreviousMoment);
  } else if (direction > 0) {
    next_beat();
  } else {
    enter(beat_ - (beat_ > 0 ? 1 : 0), true);
  }
}

bool Lecture::next_beat() {
  if (beat_ + 1 == beats_.size()) return false;
  enter(beat_ + 1, false);
  return true;
}

void Lecture::vote(std::optional<std::size_t> choice) {
  if (!asking() || arriving_) return;
  vote_ = choice;
  next_beat();
}

void Lecture::improvise() {
  improvising_ = true;
  arriving_ = false;
  shown_ = beat_;
  start_ = 0;
  owed_moves_ = 0;
}

/// The words of a step are true only of its own run, and its question hides the picture.
void Lecture::make_way_for(const viz::Action& action) {
  using enum viz::Transport;
  using enum viz::RunCommand;
  if (viz::holds<viz::FlipSwitch, viz::SetKnob, viz::SetOrder>(action) ||
      is_one_of(action, kRun, kAsWritten, kFlip, viz::Tool::kEdit)) {
    improvise();
  } else if (viz::holds<viz::Seek, viz::ShowView, viz::Select, viz::ShowFinding>(action) ||
             is_one_of(action, kPlay, kNextStep, kEnd, kCompare)) {
    vote({});
  }
}

viz::RichText Lecture::answer(const Step& question) const {
  const viz::Catalog& words = session_.look().words;
  const std::size_t right = question.answer - 1;
  return viz::rich(words, question.why.empty() ? "lecture.answer" : "lecture.answer_and_why",
                   {{"why", translated(words, lesson(), question.why)},
                    {"question", translated(words, lesson(), question.say)},
                    {"letter", viz::choice_letter(right)},
                    {"choice", translated(words, lesson(), question.choices[right])}});
}

void Lecture::annotate(viz::Frame& frame) const {
  const viz::Catalog& words = session_.look().words;
  const Beat& beat = beats_[shown_];
  const Step& step = lesson().steps[beat.step];
  frame.cue.last = shown_ + 1 == beats_.size();
  frame.cue.place = words(frame.cue.last ? "lecture.next_lesson" : "lecture.place",
                          {{"step", beat.step + 1}, {"steps", lesson().steps.size()}});
  if (improvising_) return;
  if (beat.answers) {
    const Step& question = lesson().steps[*beat.answers];
    const char* tag = !vote_                                        ? "lecture.tag.answer"
                      : std::cmp_equal(*vote_ + 1, question.answer) ? "lecture.tag.right"
                                                                    : "lecture.tag.wrong";
    frame.cue.tag = words(tag, {{"letter", viz::choice_letter(vote_.value_or(0))}});
    frame.caption = answer(question);
    return;
  }
  const bool is_walk = step.kind == StepKind::kReveal || step.kind == StepKind::kChange;
  if (step.say.empty() || (is_walk && frame.cursor.position != static_cast<double>(start_))) return;
  frame.cue.tag =
      words(std::string("lecture.tag.").append(kStepKindNames[static_cast<int>(step.kind)]));
  frame.caption = {{translated(words, lesson(), step.say)}};
  frame.withhold_outcome =
      step.kind == StepKind::kPredict ||
      (step.kind == StepKind::kChange && frame.view && frame.view->steps() > 0);
  if (step.kind != StepKind::kPredict) return;
  for (const std::string& choice : step.choices) {
    frame.cue.choices.push_back(translated(words, lesson(), choice));
  }
}

}  // namespace warpwatch::player
