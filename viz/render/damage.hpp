// Cuts a picture's quads down to what differs from the picture before it.
//
// Each tile has a hash of the quads that show in it, in their order. A tile whose hash has changed
// is drawn again, starting from the topmost flat quad that fills it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "viz/render/quad.hpp"
#include "viz/render/tiles.hpp"

namespace warpwatch::viz {

class Damage {
 public:
  /// For when the picture before is gone, or the same quads would now look different.
  void forget(Rect picture);

  /// The parts to draw, in order, over the quads of the last call.
  std::vector<Quad> changed_parts(std::span<const Quad> quads);

 private:
  struct Tile {
    /// Zero while nothing shows in it.
    std::uint64_t hash = 0;
    std::uint64_t hash_before = 0;
    /// Those before this quad are hidden.
    std::size_t first_quad = 0;
  };
  using Grid = Tiles<Tile, 32>;

  void note(const Quad& quad, std::size_t number);
  void add_changed_parts(const Quad& quad, std::size_t number, std::vector<Quad>& parts);

  Rect picture_;
  Grid tiles_;
};

}  // namespace warpwatch::viz
