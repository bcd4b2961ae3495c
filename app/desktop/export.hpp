// Pictures, films and timelines as files, for the `export` command and the Export button alike.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "app/cli/command_line.hpp"
#include "app/desktop/film.hpp"
#include "player/lecture.hpp"

namespace warpwatch::app {

inline bool is_film(const std::filesystem::path& path) {
  return path.extension() == ".gif" || path.extension() == ".mp4";
}

class Export {
 public:
  /// Of `frame`, which the session gave, unless the options ask for other moments or a lesson's
  /// steps. The extension gives the format. Throws Error if these do not go together.
  Export(const player::Session& session, viz::Frame frame, PictureOptions options,
         std::filesystem::path path);

  /// All that `write` will make or replace.
  std::vector<std::filesystem::path> files() const;
  /// Throws Error.
  void write(const Camera& camera, const viz::Fonts& fonts, const Observer& observer = {}) const;

 private:
  void write_pictures(const Camera& camera, const viz::Fonts& fonts) const;
  void write_page(const Observer& observer) const;
  void write_film(const Camera& camera) const;
  /// Gives the chosen steps in a session of their own, and calls `visit` at each beat.
  void give_lesson(
      const std::function<void(const player::Session&, const player::Lecture&)>& visit) const;

  const player::Session& session_;
  viz::Frame frame_;
  PictureOptions options_;
  std::filesystem::path path_;
};

/// Needs no display. Throws Error.
void export_command(const Invocation& invocation);

}  // namespace warpwatch::app
