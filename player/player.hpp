// Owns the screen that is up, and all that can be on it: the gallery, a lesson or a program. A host
// gives it actions, polls it once a frame and draws its scene.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "player/gallery.hpp"
#include "player/lecture.hpp"
#include "player/settings.hpp"

namespace warpwatch::player {

struct GalleryScreen {};
/// The session's run, led by a lesson's steps.
struct LessonScreen {};
/// The session's run alone: a program, a trace, or a lesson with no steps.
struct ProgramScreen {};
/// The host draws its editor over the session's run, and takes the keys.
struct EditorScreen {
  /// Whether closing it leads back to the gallery.
  bool covers_gallery = false;
};
using Screen = std::variant<GalleryScreen, LessonScreen, ProgramScreen, EditorScreen>;

class Player {
 public:
  /// Says whether the host's own widgets have dealt with an action.
  using Widgets = std::function<bool(const viz::Action&)>;

  /// Throws Error for an unknown view, theme or language.
  explicit Player(Host host, const SessionOptions& options = {}, Settings settings = {});

  /// Call it first. Takes what `open_input` does, and shows the gallery for a folder or for
  /// nothing. A lesson starts at `step`, from 0, unless a setting or a view was asked for. Throws
  /// Error.
  void open(const std::string& argument, const RunSettings& run = {}, std::size_t step = 0);
  /// The same for what only the host can open, such as a project.
  void open_program(Input input, const RunSettings& run);
  /// A lesson of the gallery by its id, from its start. Says whether there is one.
  bool open_lesson(std::string_view id);

  /// The screen has the first turn, then `widgets`, and then the session.
  void apply(const viz::Action& action, const Widgets& widgets = {});
  /// Takes in work that has ended.
  void poll();
  /// Blocks until the present step is on show.
  void wait();

  const Screen& screen() const { return screen_; }
  bool shows_editor() const { return std::holds_alternative<EditorScreen>(screen_); }
  void show_editor(bool shown);

  /// The session's, with the lesson's step added.
  viz::Frame frame() const;
  /// The pointer is in the units of the scene, and marks what it is over.
  viz::Scene scene(int width, int height, std::optional<viz::Point> pointer = {}) const;
  /// For the title bar, where a screen reader finds it too.
  std::string title() const;

  /// Whether characters are text for now, and no commands.
  bool takes_text() const { return is_in_gallery() && !shows_editor() && gallery_->is_searching(); }
  /// Of the gallery's card in focus.
  std::string focused_title() const {
    return gallery_->page(session_.look().words).cards[gallery_->focus()].title;
  }
  /// The teacher's notes for the present step.
  std::string notes() const {
    return lecture_ && !is_in_gallery() ? lecture_->present().notes : "";
  }

  /// Null unless a lesson is being given.
  Lecture* lecture() { return lecture_ && !is_in_gallery() ? &*lecture_ : nullptr; }
  /// Also under the editor.
  bool is_in_gallery() const;
  bool has_all_thumbnails() const { return gallery_->is_drawn(); }
  Session& session() { return session_; }
  Settings& settings() { return settings_; }

 private:
  /// These say whether the action is dealt with.
  bool take(const viz::Action& action);
  bool take(GalleryScreen screen, const viz::Action& action);
  bool take(LessonScreen screen, const viz::Action& action);
  bool take(ProgramScreen screen, const viz::Action& action);
  static bool take(EditorScreen screen, const viz::Action& action);

  void toggle(viz::Overlay overlay);
  void toggle(viz::Hide part);
  void change(viz::Appearance setting);
  void change_text_size(int direction);
  void go(viz::Go destination);

  /// The lesson's screen if one is being given, or else the program's.
  Screen run_screen() const;
  void start_lecture(const Input& input, const RunSettings& run);
  void start_lesson(Input input, const RunSettings& run, std::size_t step);
  void open_card(std::size_t index);
  std::optional<std::size_t> resumable_card() const;
  void follow_session();

  viz::Scene gallery_scene(int width, int height) const;

  Session session_;
  Settings settings_;
  /// Whether the options ask for a picture that is no lesson's first step.
  bool has_chosen_picture_;

  Screen screen_ = ProgramScreen{};
  std::optional<viz::Overlay> overlay_;
  /// These two keep their places while another screen is up.
  std::optional<Gallery> gallery_;
  std::optional<Lecture> lecture_;
  /// For a vote that the teacher takes outside a lesson's own questions.
  bool hides_outcome_ = false;
  bool has_spotlight_ = false;
  std::uint64_t runs_seen_ = 0;
};

}  // namespace warpwatch::player
