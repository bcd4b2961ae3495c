// A value for each square of a picture.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "viz/scene/geometry.hpp"

namespace warpwatch::viz {

/// The squares that some pixels touch. The right and the bottom ones lie just beyond.
struct TileRange {
  int left = 0, top = 0, right = 0, bottom = 0;
};

template <typename Value, int kSide>
class Tiles {
 public:
  void assign(Rect picture, Value value) {
    const TileRange all = under(picture);
    columns_ = all.right;
    values_.assign(static_cast<std::size_t>(all.right) * all.bottom, value);
  }

  static TileRange under(Rect pixels) {
    const auto first = [](float edge) { return static_cast<int>(edge) / kSide; };
    const auto beyond = [](float edge) { return static_cast<int>(std::ceil(edge / kSide)); };
    return {first(pixels.x), first(pixels.y), beyond(pixels.right()), beyond(pixels.bottom())};
  }
  static Rect pixels_of(TileRange range) {
    return Rect::between(range.left * kSide, range.top * kSide, range.right * kSide,
                         range.bottom * kSide);
  }

  std::span<Value> all() { return values_; }
  /// The range's columns of one row.
  std::span<Value> row(int number, TileRange range) {
    return all().subspan(static_cast<std::size_t>(number) * columns_ + range.left,
                         range.right - range.left);
  }

 private:
  int columns_ = 0;
  std::vector<Value> values_;
};

}  // namespace warpwatch::viz
