// A lesson's words in the reader's language.
#pragma once

#include <string>

#include "player/inputs/lesson.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::player {

/// A translation is filed under the lesson's id and the very text of its .toml, so a text that was
/// edited, or that a teacher wrote, stays as it is.
inline std::string translated(const viz::Catalog& words, const Lesson& lesson,
                              const std::string& text) {
  const std::string owner = text == lesson.topic ? "topics" : lesson.id;
  const auto entry = words.entries().find("lesson." + owner + "." + text);
  return entry == words.entries().end() ? text : entry->second;
}

}  // namespace warpwatch::player
