// The menus and dialogs, which Dear ImGui draws over the scene and no export shows.
#pragma once

#include <string>

#include "app/desktop/background_audit.hpp"
#include "player/session.hpp"

namespace warpwatch::app {

class Menus {
 public:
  Menus(player::Session& session, std::function<void()> wake);

  void open(viz::Menu menu);
  void show();

 private:
  void findings();
  void audit();
  void launches();
  void blocks();
  void warps();
  void cell();
  void row_widths();

  player::Session& session_;
  trace::BlockIndex other_block_ = 0;
  /// What was typed for a cell or a thread, and why the run has none such.
  std::string named_, refusal_;
  BackgroundAudit audit_;
};

}  // namespace warpwatch::app
