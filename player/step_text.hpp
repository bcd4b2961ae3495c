// What is on show, written as a lesson's .toml has it.
#pragma once

#include <string>

#include "player/session.hpp"

namespace warpwatch::player {

/// One `[[steps]]` table. The session shows a run.
std::string step_text(const Session& session);

/// The start of a new lesson about the session's program, with all its switches and knobs.
std::string lesson_head(const Session& session);

}  // namespace warpwatch::player
