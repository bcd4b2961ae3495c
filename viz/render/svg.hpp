// A scene as SVG.
#pragma once

#include <functional>
#include <string>

#include "viz/scene/scene.hpp"

namespace warpwatch::viz {

struct GlyphOutline {
  /// The `d` of a path, in thousandths of an em, with y down from the baseline.
  std::string path;
  /// In ems.
  float advance = 0;
};
using Outlines = std::function<GlyphOutline(char32_t, Face)>;

/// With outlines it needs no font, and keeps its text unpainted, to be searched and copied.
std::string encode_svg(const Scene& scene, int width, int height, const Outlines& outlines = {});

}  // namespace warpwatch::viz
