// One array of the memory view: its cells in rows, of which a window is shown if they are many.
#pragma once

#include "analysis/models/memory_replay.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::viz {

/// A shared array has all its rows, as declared. A large global one has those touched.
class ArrayPanel {
 public:
  ArrayPanel(const trace::Trace& trace, const analysis::MemoryReplay& replay,
             const analysis::MemoryReplay::ArrayState& state, std::uint64_t row_width);

  const analysis::MemoryReplay::ArrayState& state() const { return *state_; }
  std::size_t row_count() const { return rows_.size(); }
  std::int64_t columns() const { return columns_; }

  /// Where the cells lie in one frame.
  struct Place {
    Rect cells;
    int first_row = 0, rows = 1;
  };
  /// The window holds the row of `focus` if it is given, and else that of the latest access.
  Place place(const Canvas& canvas, Rect area, std::size_t done, int scroll,
              std::optional<trace::Address> focus) const;
  /// None for an address outside the array or the window.
  std::optional<Rect> cell_at(const Place& place, trace::Address address) const;

  void draw_title(const Canvas& canvas, Rect strip, const Place& place, std::size_t done) const;
  void draw_cells(const Canvas& canvas, const Place& place, std::size_t done) const;

 private:
  /// Whether a cell with no logged write is known to hold nothing.
  bool shows_empty_cells() const;
  std::int64_t row_of(std::int64_t element) const;
  std::string row_label(std::int64_t row) const;
  Rect slot(const Place& place, int row, std::int64_t column) const;
  std::string value(const analysis::MemoryReplay::Cell& cell, std::size_t done) const;
  void draw_cell(const Canvas& canvas, Rect rect, std::int64_t element, std::size_t done) const;
  void draw_values(const Canvas& canvas, const Place& place, std::size_t done) const;
  void offer_cells(const Canvas& canvas, const Place& place) const;

  const trace::Trace* trace_;
  const analysis::MemoryReplay* replay_;
  const analysis::MemoryReplay::ArrayState* state_;
  std::int64_t columns_ = 32, elements_ = 1;
  /// Whether a row on screen is one of the declared shape.
  bool has_rows_ = false;
  std::vector<std::int64_t> rows_;
  /// The step of each cell's first write, rising.
  std::vector<std::uint32_t> first_writes_;
};

}  // namespace warpwatch::viz
