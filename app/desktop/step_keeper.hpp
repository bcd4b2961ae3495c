// "Keep this as a step": adds what is on show to the end of a lesson's .toml.
#pragma once

#include <filesystem>
#include <string>

#include "player/session.hpp"

namespace warpwatch::app {

/// A program gets a .toml beside it. A shipped lesson is first copied into `own_lessons`. Gives
/// what to tell the user. Throws Error, and then has changed no lesson.
std::string keep_step(const player::Session& session,
                      const std::filesystem::path& own_lessons = "my-lessons");

}  // namespace warpwatch::app
