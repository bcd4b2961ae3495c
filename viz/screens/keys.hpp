// The sheet of keys. A click on a row does what its key does.
#pragma once

#include "viz/scene/canvas.hpp"

namespace warpwatch::viz {

/// The state of what the keys toggle, where the picture itself does not show it.
struct KeySheet {
  int text_percent = 100;
  bool reduced_motion = false;
  bool can_run = true;
};

Scene compose_keys(const KeySheet& sheet, Look look, int pixel_width, int pixel_height);

}  // namespace warpwatch::viz
