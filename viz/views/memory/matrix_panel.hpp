// Where the cells of one matrix, or of a part of it, lie on the stage.
#pragma once

#include "analysis/models/block_tiles.hpp"
#include "viz/scene/canvas.hpp"

namespace warpwatch::viz {

class MatrixPanel {
 public:
  /// Shows all of the matrix unless its cells would be specks, and then only `used` if that helps.
  MatrixPanel(const analysis::Matrix& matrix, analysis::Bounds used, Rect room);

  /// Its name and size, which a click changes, and a ground for its cells.
  void draw_ground(const Canvas& canvas, Paint ground) const;
  /// At least two units wide and high.
  Rect place(analysis::Bounds cells) const;
  Rect place(std::int64_t element) const;
  Rect rect() const { return cells_; }
  /// Whether a cell may have room for a number.
  bool is_roomy() const;
  /// Rules the cells, over whatever has been painted on them, and lets each be clicked.
  void finish(const Canvas& canvas, trace::LaunchId launch,
              std::optional<trace::BlockIndex> block) const;

 private:
  const analysis::Matrix& matrix_;
  analysis::Bounds shown_;
  Rect title_, cells_;
};

/// `A[0..15][16..31]`, or `in[62..129]` where it has no rows.
std::string range_name(const analysis::Matrix& matrix, std::int64_t first, std::int64_t last,
                       analysis::Bounds bounds);

}  // namespace warpwatch::viz
