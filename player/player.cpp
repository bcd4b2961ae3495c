#include "player/player.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "viz/frame/pointer.hpp"
#include "viz/screens/keys.hpp"

namespace warpwatch::player {
namespace {

constexpr std::array kTextPercents = {70, 85, 100, 110, 125, 140};

std::string next_language(const Resources& resources, const std::string& language) {
  const std::vector<std::string> all = viz::languages(resources);
  return all[(std::ranges::find(all, language) - all.begin() + 1) % all.size()];
}

viz::Scene black_scene(int width, int height) {
  const viz::Rect all{0, 0, viz::kDesignWidth, viz::kDesignWidth * height / width};
  return {all.w, all.h, {0, 0, 0, 255}, {}, {{all, viz::Overlay::kBlank}}};
}

}  // namespace

Player::Player(Host host, const SessionOptions& options, Settings settings)
    : session_(host, options),
      settings_(std::move(settings)),
      has_chosen_picture_(!options.view.empty() || options.compare || options.against) {}

void Player::open(const std::string& argument, const RunSettings& run, std::size_t step) {
  const Resources& resources = session_.host().resources;
  std::vector<Lesson> shipped = load_lessons(resources);
  const bool is_course = !argument.empty() && resources.is_folder(argument) &&
                         std::ranges::count(shipped, argument, &Lesson::id) == 0;
  gallery_.emplace(session_.host(),
                   is_course ? load_course(resources, argument) : std::move(shipped),
                   is_course ? resources.resolve(argument).filename() : "");
  if (is_course || argument.empty()) {
    screen_ = GalleryScreen{};
    return gallery_->set_focus(gallery_->find(settings_.lesson).value_or(0));
  }

  Input input = open_input(resources, argument, run.include_folders);
  if (!has_chosen_picture_ && run.edits == source::Edits{} && !run.all_switches_off) {
    return start_lesson(std::move(input), run, step);
  }
  start_lecture(input, {});
  if (lecture_) lecture_->improvise();
  session_.open(std::move(input), run);
}

void Player::open_program(Input input, const RunSettings& run) {
  const Resources& resources = session_.host().resources;
  // The web page of a program has no course.
  const bool has_course = resources.exists(resources.shipped("kernels"));
  gallery_.emplace(session_.host(), has_course ? load_lessons(resources) : std::vector<Lesson>(),
                   "");
  start_lesson(std::move(input), run, 0);
}

bool Player::open_lesson(std::string_view id) {
  const std::vector<Lesson>& lessons = gallery_->lessons();
  const auto lesson = std::ranges::find(lessons, id, &Lesson::id);
  if (lesson == lessons.end()) return false;
  settings_.step = 0;
  open_card(lesson - lessons.begin());
  return true;
}

/// There is none unless the input is a lesson with steps.
void Player::start_lecture(const Input& input, const RunSettings& run) {
  lecture_.reset();
  if (input.lesson && !input.lesson->steps.empty()) {
    lecture_.emplace(session_, input, run);
    settings_.lesson = session_.host().resources.resolve(input.path);
  }
  hides_outcome_ = false;
  screen_ = run_screen();
}

void Player::start_lesson(Input input, const RunSettings& run, std::size_t step) {
  start_lecture(input, run);
  if (!lecture_) return session_.open(std::move(input), run);
  lecture_->go(step);
}

std::optional<std::size_t> Player::resumable_card() const {
  const auto card = gallery_->find(settings_.lesson);
  const bool is_midway = card && settings_.step > 0 &&
                         settings_.step + 1 < std::ssize(gallery_->lessons()[*card].steps);
  return is_midway ? card : std::nullopt;
}

void Player::open_card(std::size_t index) {
  gallery_->end_search();

  gallery_->set_focus(index);
  start_lesson(lesson_input(gallery_->lessons()[index]), {},
               resumable_card() == index ? settings_.step : 0);
}

Screen Player::run_screen() const {
  if (lecture_) return LessonScreen{};
  return ProgramScreen{};
}

bool Player::is_in_gallery() const {
  const auto* editor = std::get_if<EditorScreen>(&screen_);
  return editor ? editor->covers_gallery : std::holds_alternative<GalleryScreen>(screen_);
}

void Player::show_editor(bool shown) {
  if (shown) {
    screen_ = EditorScreen{is_in_gallery()};
    overlay_.reset();
  } else {
    screen_ = is_in_gallery() ? GalleryScreen{} : run_screen();
  }
}

void Player::apply(const viz::Action& action, const Widgets& widgets) {
  if (take(action) || (widgets && widgets(action))) return;
  session_.apply(action);
}

bool Player::take(const viz::Action& action) {
  if (shows_editor()) return false;
  // The press that brings the picture back does nothing else, so the class misses no moment.
  if (overlay_ == viz::Overlay::kBlank || (overlay_ && viz::holds<viz::Dismiss>(action))) {
    overlay_.reset();
  } else if (const auto* overlay = std::get_if<viz::Overlay>(&action)) {
    toggle(*overlay);
  } else if (const auto* setting = std::get_if<viz::Appearance>(&action)) {
    change(*setting);
  } else {
    overlay_.reset();
    return std::visit([&](auto screen) { return take(screen, action); }, screen_);
  }
  return true;
}

bool Player::take(GalleryScreen /*screen*/, const viz::Action& action) {
  if (const auto* card = std::get_if<viz::OpenLesson>(&action)) {
    open_card(card->index);
  } else if (is_one_of(action, viz::Accept{}, viz::Transport::kPlay)) {
    if (gallery_->has_matches()) open_card(gallery_->focus());
  } else if (const auto* typed = std::get_if<viz::Type>(&action)) {
    gallery_->type(typed->text, session_.look().words);
  } else if (gallery_->is_searching() && viz::holds<viz::Dismiss>(action)) {
    gallery_->end_search();
  } else if (session_.view() && is_one_of(action, viz::Dismiss{}, viz::Go::kLessons)) {
    screen_ = run_screen();
  } else if (viz::holds<viz::Dismiss>(action)) {
    settings_.full_screen = false;
  } else if (const auto* browse = std::get_if<viz::Browse>(&action)) {
    gallery_->browse(*browse, session_.look().words);
  } else if (const auto* move = std::get_if<viz::Transport>(&action)) {
    gallery_->move_focus(*move);
  }
  return !is_one_of(action, viz::Tool::kOpen);
}

bool Player::take(LessonScreen /*screen*/, const viz::Action& action) {
  using enum viz::Transport;
  if (take(ProgramScreen{}, action)) return true;
  if (const auto* vote = std::get_if<viz::Vote>(&action)) {
    lecture_->vote(vote->choice);
  } else if (is_one_of(action, kNextMoment, kPreviousMoment)) {
    session_.notify("");
    lecture_->move(is_one_of(action, kNextMoment) ? 1 : -1);
  } else if (is_one_of(action, kRewind) && session_.playback().position() == 0) {
    lecture_->go(0);
  } else {
    lecture_->make_way_for(action);
    return false;
  }
  return true;
}

bool Player::take(ProgramScreen /*screen*/, const viz::Action& action) {
  using enum viz::Transport;
  if (const auto* destination = std::get_if<viz::Go>(&action)) {
    go(*destination);
  } else if (const auto* part = std::get_if<viz::Hide>(&action)) {
    toggle(*part);
  } else if (is_one_of(action, kNextMoment, kPreviousMoment, kPlay, kEnd)) {
    hides_outcome_ = false;
  } else if (viz::holds<viz::Dismiss>(action) && has_spotlight_) {
    has_spotlight_ = false;
    return true;
  } else if (viz::holds<viz::Dismiss>(action) && session_.error().empty() &&
             session_.notice().empty() && !session_.selection().line) {
    settings_.full_screen = false;
  }
  return viz::holds<viz::Go, viz::Hide>(action);
}

bool Player::take(EditorScreen /*screen*/, const viz::Action& /*action*/) { return false; }

void Player::toggle(viz::Overlay overlay) {
  overlay_ = overlay_ == overlay ? std::nullopt : std::optional(overlay);
  if (overlay_ == viz::Overlay::kBlank) session_.playback().stop();
}

void Player::toggle(viz::Hide part) {
  switch (part) {
    case viz::Hide::kOutcome:
      hides_outcome_ = !hides_outcome_;
      return;
    case viz::Hide::kSource:
      return session_.toggle_source();
    case viz::Hide::kAllButSelection:
      has_spotlight_ = !has_spotlight_;
      return;
  }
}

void Player::change(viz::Appearance setting) {
  using enum viz::Appearance;
  switch (setting) {
    case kPresent:
      settings_.full_screen = true;
      if (is_in_gallery()) open_card(gallery_->focus());
      return;
    case kFullScreen:
      settings_.full_screen = !settings_.full_screen;
      return;
    case kLargerText:
      return change_text_size(1);
    case kSmallerText:
      return change_text_size(-1);
    case kMotion:
      settings_.reduced_motion = !settings_.reduced_motion;
      return session_.notify(session_.look().words(
          settings_.reduced_motion ? "setting.motion_reduced" : "setting.motion_full"));
    case kLanguage:
      settings_.language =
          next_language(session_.host().resources, session_.look().words.language());
      return session_.set_language(settings_.language);
    case kTheme:
      settings_.theme = session_.theme_name() == "dark" ? "light" : "dark";
      return session_.set_theme(settings_.theme);
  }
}

void Player::change_text_size(int direction) {
  const auto size = std::ranges::lower_bound(kTextPercents, settings_.text_percent);
  settings_.text_percent = kTextPercents[std::clamp<std::ptrdiff_t>(
      size - kTextPercents.begin() + direction, 0, kTextPercents.size() - 1)];
}

void Player::go(viz::Go destination) {
  if (gallery_->lessons().empty()) return;
  const auto card = gallery_->find(session_.input().path);
  switch (destination) {
    case viz::Go::kLessons:
      session_.playback().stop();
      gallery_->set_focus(card.value_or(gallery_->focus()));
      break;
    case viz::Go::kNextLesson:
      if (card && *card + 1 < gallery_->lessons().size()) return open_card(*card + 1);
      break;
  }
  screen_ = GalleryScreen{};
}

void Player::poll() {
  session_.poll();
  if (lecture_) lecture_->poll();
  follow_session();
  if (settings_.reduced_motion) session_.playback().finish();
  if (is_in_gallery()) gallery_->draw_thumbnails(session_.theme_name());
}

void Player::wait() {
  session_.wait();
  if (lecture_) lecture_->wait();
  poll();
}

/// The user may have opened a file, from the gallery too. A lesson goes on after an edit of its own
/// source, and its next step brings back the text that its words are about.
void Player::follow_session() {
  if (!session_.is_running() && runs_seen_ != session_.runs_ended()) {
    runs_seen_ = session_.runs_ended();
    const Input& input = session_.input();
    if (lecture_ && input.path != lecture_->lesson().source_path) lecture_.reset();
    if (lecture_ && !input.lesson) lecture_->improvise();
    screen_ = shows_editor() ? EditorScreen{} : run_screen();
  }
  if (lecture_) settings_.step = static_cast<int>(lecture_->step());
}

viz::Frame Player::frame() const {
  viz::Frame frame = session_.frame();
  frame.magnification = static_cast<float>(settings_.text_percent) / 100;
  if (settings_.reduced_motion) {
    frame.cursor.position = std::floor(frame.cursor.position);
    frame.caption_opacity = 1;
  }
  frame.has_gallery = gallery_ && !gallery_->lessons().empty();
  if (lecture_) lecture_->annotate(frame);
  frame.withhold_outcome = frame.withhold_outcome || hides_outcome_;
  return frame;
}

viz::Scene Player::gallery_scene(int width, int height) const {
  const viz::Look look = session_.look();
  viz::GalleryPage page = gallery_->page(look.words);
  page.can_run = session_.host().traces.can_run();
  const viz::Frame behind = session_.frame();
  if (!behind.notice.empty()) page.footnote = behind.notice;
  if (behind.activity) page.footnote = behind.activity->text;
  if (const auto card = resumable_card()) {
    page.cards[*card].remark = look.words("gallery.resume", {{"step", settings_.step + 1}});
  }
  return compose_gallery(page, look, width, height);
}

viz::Scene Player::scene(int width, int height, std::optional<viz::Point> pointer) const {
  const viz::Look look = session_.look();
  if (overlay_ == viz::Overlay::kBlank) return black_scene(width, height);
  if (overlay_ == viz::Overlay::kKeys) {
    return compose_keys(
        {settings_.text_percent, settings_.reduced_motion, session_.host().traces.can_run()}, look,
        width, height);
  }
  if (shows_editor()) return session_.scene(width, height);
  if (is_in_gallery()) return gallery_scene(width, height);
  const viz::Frame shown = frame();
  viz::Scene scene = compose(shown, look, width, height);
  if (!shown.view) return scene;
  if (has_spotlight_) viz::add_spotlight(scene, shown, pointer);
  if (pointer) viz::add_hover(scene, look, *shown.trace, *pointer);
  return scene;
}

std::string Player::title() const {
  const viz::Catalog& words = session_.look().words;
  if (is_in_gallery()) return words("window.title_alone", {{"name", words("gallery.title")}});
  const viz::Frame shown = frame();
  std::string state = shown.cue.tag;
  if (!shown.withhold_outcome) append_item(state, shown.verdict.title, " · ");
  return words(session_.run() && !state.empty() ? "window.title" : "window.title_alone",
               {{"name", session_.input().name}, {"verdict", state}});
}

}  // namespace warpwatch::player
