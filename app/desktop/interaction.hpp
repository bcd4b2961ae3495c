// Turns the keys and the pointer, as Dear ImGui reports them, into actions.
#pragma once

#include <optional>
#include <vector>

#include "player/pointer.hpp"

namespace warpwatch::app {

class Interaction {
 public:
  /// `scene` is what the user sees. Dragging and the wheel act on the session directly.
  std::vector<viz::Action> read(const viz::Scene& scene, player::Session& session, bool takes_text);
  /// None while it is not over the scene.
  std::optional<viz::Point> pointer() const { return place_; }

 private:
  player::Pointer pointer_;
  std::optional<viz::Point> place_;
};

}  // namespace warpwatch::app
