// What a mouse or a finger does to a scene. Dragging and the wheel act on the session directly.
#pragma once

#include <optional>

#include "player/session.hpp"

namespace warpwatch::player {

class Pointer {
 public:
  /// A press that may become a drag, as any of a finger may, is a click only when it is released.
  std::optional<viz::Action> press(const viz::Scene& scene, viz::Point place,
                                   bool is_finger = false);
  /// While it is down.
  void move(viz::Point place, Session& session);
  std::optional<viz::Action> release(const viz::Scene& scene);
  /// Forgets the press, as when a second finger comes down.
  void cancel() { *this = {}; }

 private:
  /// The track, timeline or pane on which it went down.
  std::optional<viz::Hotspot> held_;
  viz::Point pressed_at_, last_;
  bool owes_click_ = false;
};

/// Whether a press there does something, for the shape of the cursor.
bool invites_a_press(const viz::Scene& scene, viz::Point place);

/// Scrolls the pane there, or zooms the timeline. Away from the user is positive.
void turn_wheel(const viz::Scene& scene, viz::Point place, float notches, Session& session);

}  // namespace warpwatch::player
