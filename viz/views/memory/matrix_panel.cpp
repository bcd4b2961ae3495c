#include "viz/views/memory/matrix_panel.hpp"

#include <algorithm>

#include "viz/views/parts.hpp"
#include "viz/views/targets.hpp"

namespace warpwatch::viz {
namespace {

constexpr float kSpeck = 4, kLargestCell = 56;

float cell_side(Rect room, analysis::Bounds cells) {
  return std::min({room.w / cells.columns(), room.h / cells.rows(), kLargestCell});
}

std::string span_text(std::int64_t first, std::int64_t last) {
  return "[" + std::to_string(first) + (last > first ? ".." + std::to_string(last) : "") + "]";
}

}  // namespace

MatrixPanel::MatrixPanel(const analysis::Matrix& matrix, analysis::Bounds used, Rect room)
    : matrix_(matrix), shown_{0, 0, matrix.rows() - 1, matrix.width - 1}, title_(room.cut_top(36)) {
  if (!matrix.has_rows && !used.empty()) used = {used.top, 0, used.bottom, shown_.right};
  const bool is_too_fine =
      matrix.has_rows ? cell_side(room, shown_) < kSpeck : room.h / shown_.rows() < kNote.size + 4;
  if (is_too_fine && !used.empty() && (!matrix.has_rows || cell_side(room, used) >= kSpeck)) {
    shown_ = used;
  }
  // A flat array has no shape to keep, and cells are stretched where that lets numbers in.
  const float side = cell_side(room, shown_);
  const float height = std::clamp(matrix.has_rows ? side * shown_.rows() : 40.F * shown_.rows(),
                                  std::min(12.F, room.h), room.h);
  const bool is_stretched = !matrix.has_rows || side >= kNote.size;
  const float width = is_stretched ? std::min(room.w, kLargestCell * shown_.columns())
                                   : std::max(side * shown_.columns(), 12.F);
  cells_ = {room.x, room.y, width, height};
}

void MatrixPanel::draw_ground(const Canvas& canvas, Paint ground) const {
  const Catalog& words = canvas.words();
  std::string size = matrix_.has_rows
                         ? std::to_string(matrix_.rows()) + " × " + std::to_string(matrix_.width)
                         : std::to_string(matrix_.elements);
  if (shown_.rows() < matrix_.rows() || shown_.columns() < matrix_.width) {
    const std::int64_t last = std::min((shown_.bottom + 1) * matrix_.width, matrix_.elements) - 1;
    size = words("memory.matrices.part",
                 {{"part", range_name(matrix_, shown_.top * matrix_.width, last, shown_)
                               .substr(matrix_.array.name.size())},
                  {"size", size}});
  }
  if (matrix_.is_shared) size += " · " + words("memory.space.shared");
  const float end = draw_heading(canvas, title_, matrix_.array.name, size);
  if (matrix_.array.shape.size() == 1) {
    canvas.hotspot(Rect::between(title_.x, title_.y, end, title_.bottom()), Menu::kRowWidths);
  }

  const std::int64_t in_last_row = matrix_.elements - shown_.bottom * matrix_.width;
  const bool is_ragged = in_last_row <= shown_.right;
  if (!is_ragged || shown_.rows() > 1) {
    canvas.box(place({shown_.top, shown_.left, shown_.bottom - (is_ragged ? 1 : 0), shown_.right}),
               ground);
  }
  if (is_ragged && in_last_row > shown_.left) {
    canvas.box(place({shown_.bottom, shown_.left, shown_.bottom, in_last_row - 1}), ground);
  }
}

Rect MatrixPanel::place(analysis::Bounds cells) const {
  const float across = cells_.w / shown_.columns(), down = cells_.h / shown_.rows();
  return {cells_.x + across * (cells.left - shown_.left),
          cells_.y + down * (cells.top - shown_.top), std::max(across * cells.columns(), 2.F),
          std::max(down * cells.rows(), 2.F)};
}

Rect MatrixPanel::place(std::int64_t element) const {
  analysis::Bounds cell;
  cell.add(element, matrix_.width);
  return place(cell);
}

bool MatrixPanel::is_roomy() const {
  return cells_.h / shown_.rows() >= kNote.size &&
         cells_.w / shown_.columns() >= kNote.size * 0.75F;
}

void MatrixPanel::finish(const Canvas& canvas, trace::LaunchId launch,
                         std::optional<trace::BlockIndex> block) const {
  constexpr float kLeastRuled = 6;
  const int rows = static_cast<int>(shown_.rows()), columns = static_cast<int>(shown_.columns());
  if (std::min(cells_.w / columns, cells_.h / rows) >= kLeastRuled) {
    for (int row = 1; row < rows; ++row) {
      canvas.box({cells_.x, cells_.row(row, rows).y - 0.5F, cells_.w, 1}, Role::kPanel);
    }
    for (int column = 1; column < columns; ++column) {
      canvas.box({cells_.column(column, columns).x - 0.5F, cells_.y, 1, cells_.h}, Role::kPanel);
    }
  }
  const analysis::Array& array = matrix_.array;
  const std::int64_t bytes = array.element.bytes;
  const trace::Address first(matrix_.region,
                             array.origin + (shown_.top * matrix_.width + shown_.left) * bytes);
  canvas.hotspot(
      cells_, cell_select(launch, block, {first, array.element.bytes}),
      Lattice{columns, rows, matrix_.width * bytes, array.origin + matrix_.elements * bytes});
}

std::string range_name(const analysis::Matrix& matrix, std::int64_t first, std::int64_t last,
                       analysis::Bounds bounds) {
  return matrix.array.name + (matrix.has_rows ? span_text(bounds.top, bounds.bottom) +
                                                    span_text(bounds.left, bounds.right)
                                              : span_text(first, last));
}

}  // namespace warpwatch::viz
