// The menus and dialogs, which Dear ImGui draws over the scene and no export shows.
#pragma once

#include <string>
#include <vector>

#include "app/window/audit_panel.hpp"
#include "app/window/session.hpp"
#include "viz/render/renderer.hpp"

namespace warpwatch::app {

class Menus {
 public:
  Menus(Session& session, viz::Renderer& renderer, PictureOptions picture);

  /// Opens the menu that a button stands for, and says whether there is one.
  bool open(viz::Button button);
  /// `scale` is screen units for each design unit.
  void show(float scale);

 private:
  void lessons();
  void findings();
  void launches();
  void blocks();
  void warps();
  void export_dialog();

  Session& session_;
  viz::Renderer& renderer_;
  PictureOptions picture_;
  std::vector<Lesson> lessons_;
  std::string input_path_, export_path_;
  trace::BlockIndex other_block_ = 0;
  AuditPanel audit_;
};

}  // namespace warpwatch::app
