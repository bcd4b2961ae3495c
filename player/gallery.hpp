// The lessons of a course, the one in focus, and their thumbnails, which are drawn one by one.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "player/session.hpp"
#include "viz/screens/gallery.hpp"

namespace warpwatch::player {

class Gallery {
 public:
  /// `name` is empty for the shipped course.
  Gallery(Host host, std::vector<Lesson> lessons, std::string name);

  const std::vector<Lesson>& lessons() const { return lessons_; }
  /// The place in the course of the lesson with this source.
  std::optional<std::size_t> find(const std::filesystem::path& source) const;

  std::size_t focus() const { return focus_; }
  void set_focus(std::size_t index) { focus_ = index; }
  void browse(viz::Browse move, const viz::Catalog& words);
  void move_focus(viz::Transport move);

  bool is_searching() const { return search_.has_value(); }
  bool has_matches() const { return !rows_.empty(); }
  void type(const std::string& text, const viz::Catalog& words);
  void end_search();

  /// Goes on with the thumbnails, and starts again if the theme has changed. Nothing is ever run
  /// for them.
  void draw_thumbnails(const std::string& theme);
  bool is_drawn() const { return thumbnails_.size() == lessons_.size(); }
  viz::GalleryPage page(const viz::Catalog& words) const;

 private:
  /// Both stay where they are at either end.
  void shift_focus(std::ptrdiff_t cards);
  void shift_rows(std::ptrdiff_t rows);
  void lay_out(const std::function<bool(const Lesson&)>& is_shown);

  Host host_;
  std::vector<Lesson> lessons_;
  /// The resolved path of each one's source.
  std::vector<std::filesystem::path> sources_;
  std::string name_;
  std::size_t focus_ = 0;
  std::optional<std::string> search_;
  /// Of the lessons that match the search.
  std::vector<viz::GalleryRow> rows_;

  /// Opens each recording in turn, so that a thumbnail is what its lesson will show.
  std::unique_ptr<Session> thumbnail_session_;
  /// None for a lesson with no recording.
  std::vector<std::optional<viz::Scene>> thumbnails_;
  /// The GPU that made the recordings, and whether the emulator made any.
  std::string device_;
  bool has_emulated_ = false;
};

}  // namespace warpwatch::player
