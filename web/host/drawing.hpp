// A scene as the bytes from which page/painter.ts paints it.
#pragma once

#include <string>

#include "viz/scene/scene.hpp"

namespace warpwatch::web {

/// Words of 32 bits: the width, height and background, and then each shape after the number of its
/// kind. A clip is a kind too, and holds until the next.
std::string encode_drawing(const viz::Scene& scene);

}  // namespace warpwatch::web
