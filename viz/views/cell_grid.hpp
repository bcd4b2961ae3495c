// An array as rows of 32 small cells, each of which stands for several elements if it must.
#pragma once

#include <functional>

#include "viz/scene/canvas.hpp"

namespace warpwatch::viz {

/// A group takes the greatest state of its elements, or kPartly if only some are written.
enum class CellState : std::uint8_t { kEmpty, kPartly, kWritten, kWrong };

void draw_cell(const Canvas& canvas, Rect rect, CellState state);

class CellGrid {
 public:
  /// Lies at the top of the area, with the rows' first indices on its left.
  CellGrid(Rect area, std::size_t elements);

  /// Elements in each cell.
  std::size_t group() const { return group_; }
  /// Of the cells alone.
  Rect rect() const { return rect_; }
  Rect cell_of(std::size_t element) const;

  void draw(const Canvas& canvas, const std::function<CellState(std::size_t element)>& state) const;

 private:
  Rect rect_;
  std::size_t elements_, group_ = 1;
  int rows_ = 1;
};

}  // namespace warpwatch::viz
