// Sorts quads into few draw calls without changing the picture.
//
// Each kind of quad has its own shader, since a software renderer pays at every pixel for all that
// a shader might do. A quad joins the earliest batch of its kind that leaves it on top of whatever
// it may overlap.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "viz/render/quad.hpp"

namespace warpwatch::viz {

struct Batch {
  Shading shading = Shading::kFlat;
  /// By their place among those given.
  std::vector<std::uint32_t> quads;
};

/// In the order to draw them.
std::vector<Batch> sort_into_batches(std::span<const Quad> quads, Rect picture);

}  // namespace warpwatch::viz
