// An array as rows of 32 small cells, each of which stands for several elements if it must.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "viz/scene/canvas.hpp"

namespace warpwatch::viz {

/// A group takes the greatest state of its elements, or kPartly if only some are written.
enum class CellState : std::uint8_t { kEmpty, kPartly, kWritten, kWrong };

void draw_cell(const Canvas& canvas, Rect rect, CellState state);

class CellGrid {
 public:
  /// Lies at the top of the area, with the rows' first indices on its left.
  /// `index_of` gives those where the elements are not numbered 0, 1, 2...
  CellGrid(Rect area, std::size_t elements,
           const std::function<std::int64_t(std::size_t)>& index_of = {});

  /// Elements in each cell.
  std::size_t group() const { return group_; }
  /// Of the cells alone.
  Rect rect() const { return rect_; }
  Rect cell_of(std::size_t element) const;
  Lattice lattice(std::uint32_t element_bytes) const;

  void draw_labels(const Canvas& canvas) const;
  /// The labels and the cells.
  void draw(const Canvas& canvas, const std::function<CellState(std::size_t element)>& state) const;

 private:
  Rect rect_;
  std::size_t elements_, group_ = 1;
  int rows_ = 1;
  std::vector<std::string> row_labels_;
};

}  // namespace warpwatch::viz
