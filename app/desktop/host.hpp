// What this machine gives a player: its folders, local capture, threads and FreeType.
#pragma once

#include <functional>
#include <utility>

#include "app/cli/command_line.hpp"
#include "app/desktop/threads.hpp"
#include "app/runs/runner.hpp"
#include "base/disk.hpp"
#include "player/session.hpp"
#include "player/settings.hpp"
#include "viz/render/fonts.hpp"

namespace warpwatch::app {

/// Its fonts are for one thread, so a session on another thread needs another of these.
struct DesktopHost {
  /// `wake` is called from a worker when the player should be polled.
  explicit DesktopHost(std::function<void()> wake = [] {}) : threads(std::move(wake)) {}

  operator player::Host() & { return {disk(), capture, threads, fonts}; }

  LocalCapture capture;
  Threads threads;
  viz::Fonts fonts;
};

/// What the command line asks for, else what was remembered, else the locale's language.
inline player::SessionOptions session_options(const PictureOptions& asked,
                                              const player::Settings& kept = {}) {
  player::SessionOptions options{
      .view = asked.view, .language = locale_language(), .compare = asked.compare};
  if (!asked.against.empty()) options.against = player::open_input(disk(), asked.against);
  if (!kept.theme.empty()) options.theme = kept.theme;
  if (!kept.language.empty()) options.language = kept.language;
  if (!asked.theme.empty()) options.theme = asked.theme;
  if (!asked.language.empty()) options.language = asked.language;
  return options;
}

}  // namespace warpwatch::app
