#include "viz/views/cell_grid.hpp"

#include "viz/views/parts.hpp"

namespace warpwatch::viz {
namespace {

constexpr int kCellsInRow = 32;
constexpr float kLowestCellRow = 12, kHighestCellRow = 28;

}  // namespace

void draw_cell(const Canvas& canvas, Rect rect, CellState state) {
  if (state == CellState::kEmpty || state == CellState::kPartly) {
    canvas.outline(rect, {}, 3);
    if (state == CellState::kPartly) canvas.box(rect.cut_bottom(rect.h / 2), Role::kWritten, 3);
    return;
  }
  canvas.box(rect, state == CellState::kWrong ? Role::kWrong : Role::kWritten, 3);
  if (state == CellState::kWrong) {
    draw_icon(canvas, Icon::kCross, rect.centre(), std::min(rect.w, rect.h) * 0.62F, Role::kInk);
  }
}

CellGrid::CellGrid(Rect area, std::size_t elements,
                   const std::function<std::int64_t(std::size_t)>& index_of)
    : rect_(area), elements_(elements) {
  const auto rows = [&] { return (elements + kCellsInRow * group_ - 1) / (kCellsInRow * group_); };
  while (rows() > 1 && rows() * kLowestCellRow > area.h) group_ *= 2;
  rows_ = std::max(1, static_cast<int>(rows()));
  for (std::size_t first = 0; row_labels_.empty() || first < elements;
       first += kCellsInRow * group_) {
    row_labels_.push_back(index_of ? std::to_string(index_of(first)) : std::to_string(first));
  }
  rect_.cut_left(12.F * row_labels_.back().size() + 12);
  rect_.h = std::min(rect_.h, kHighestCellRow * rows_);
}

Rect CellGrid::cell_of(std::size_t element) const {
  const int cell = static_cast<int>(element / group_);
  const Rect slot = rect_.row(cell / kCellsInRow, rows_).column(cell % kCellsInRow, kCellsInRow);
  return slot.inset(1.5F, std::max(1.F, slot.h * 0.11F));
}

Lattice CellGrid::lattice(std::uint32_t element_bytes) const {
  return {kCellsInRow, rows_, static_cast<std::int64_t>(kCellsInRow * group_ * element_bytes),
          static_cast<std::int64_t>(elements_ * element_bytes)};
}

void CellGrid::draw_labels(const Canvas& canvas) const {
  for (int row = 0; row < rows_; row += label_interval(rect_.h / rows_)) {
    canvas.text({rect_.x - 10, rect_.row(row, rows_).centre().y}, row_labels_[row],
                kNote.with(Face::kMono).right());
  }
}

void CellGrid::draw(const Canvas& canvas,
                    const std::function<CellState(std::size_t element)>& state) const {
  draw_labels(canvas);
  for (std::size_t first = 0; first < elements_; first += group_) {
    CellState least = CellState::kWrong, most = CellState::kEmpty;
    for (std::size_t i = first; i < std::min(first + group_, elements_); ++i) {
      const CellState own = state(i);
      least = std::min(least, own);
      most = std::max(most, own);
    }
    draw_cell(canvas, cell_of(first),
              most == CellState::kWritten && least != most ? CellState::kPartly : most);
  }
}

}  // namespace warpwatch::viz
