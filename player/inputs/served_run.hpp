// What a web page asks `warpwatch serve` to run, as the JSON that goes between them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analysis/flow/question.hpp"
#include "player/inputs/run_settings.hpp"

namespace warpwatch::player {

struct ServedRun {
  /// A shipped lesson's id, or else a path under the served folder.
  std::string name;
  bool is_lesson = false;
  /// Only what the player's own controls change.
  RunSettings settings;
  std::optional<analysis::Question> question;
};

std::string to_json(const ServedRun& run);
/// Throws Error.
ServedRun parse_served_run(std::string_view json);

}  // namespace warpwatch::player
