// A scene as SVG, whose text stays text that can be searched and edited. Needs no OpenGL.
#pragma once

#include <string>

#include "viz/scene/scene.hpp"

namespace warpwatch::viz {

/// The size is in pixels, and only says how large the picture is shown.
std::string encode_svg(const Scene& scene, int width, int height);

}  // namespace warpwatch::viz
