// The menus and dialogs, which Dear ImGui draws over the scene and no export shows.
#pragma once

#include <map>
#include <string>

#include "app/desktop/background_audit.hpp"
#include "player/menus.hpp"

namespace warpwatch::app {

class Menus {
 public:
  Menus(player::Session& session, std::function<void()> wake);

  void open(viz::Menu menu);
  void show();

 private:
  void fill(viz::Menu which);
  void enter(const player::MenuField& field);
  void audit();

  player::Session& session_;
  /// What the open menu's fields hold, by their labels, and why the last entry was refused.
  std::map<std::string, std::string> typed_;
  std::string refusal_;
  BackgroundAudit audit_;
};

}  // namespace warpwatch::app
