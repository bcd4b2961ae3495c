// What the menus hold. A host draws them with its own widgets.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "player/session.hpp"

namespace warpwatch::player {

struct MenuEntry {
  std::string label;
  viz::Action action;
  /// A sentence under the label.
  std::string detail;
};

struct MenuField {
  std::string label, value, hint;
  /// Throws Error, whose message belongs under the field.
  std::function<void(const std::string&)> enter;
};

/// It points into the session's run.
struct MenuContent {
  std::string prompt;
  std::vector<MenuField> fields;
  /// A run may have very many launches, so an entry is made when it comes into sight.
  std::size_t entries = 0;
  std::function<MenuEntry(std::size_t)> entry;
  std::vector<std::string> footnotes;
};

/// The session shows a run.
MenuContent content_of(viz::Menu menu, Session& session);

}  // namespace warpwatch::player
