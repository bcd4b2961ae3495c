#include "viz/views/memory/array_panel.hpp"

#include <algorithm>
#include <set>

#include "base/rounding.hpp"
#include "viz/views/memory/pictures.hpp"
#include "viz/views/targets.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using Cell = analysis::MemoryReplay::Cell;

constexpr float kLowestCell = 5, kHighestCell = 44, kWidestCell = 72;
constexpr std::int64_t kMostColumns = 130, kFewRows = 4, kMostSharedRows = 8192;

}  // namespace

ArrayPanel::ArrayPanel(const trace::Trace& trace, const analysis::MemoryReplay& replay,
                       const analysis::MemoryReplay::ArrayState& state, std::uint64_t row_width)
    : trace_(&trace), replay_(&replay), state_(&state) {
  const std::vector<std::uint64_t>& shape = state.array.shape;
  for (const std::uint64_t extent : shape) elements_ *= static_cast<std::int64_t>(extent);
  has_rows_ = shape.size() > 1 && shape.back() >= 4 && shape.back() <= kMostColumns;
  columns_ = has_rows_ ? static_cast<std::int64_t>(shape.back())
                       : std::clamp<std::int64_t>(elements_, 1, columns_);
  if (row_width >= 4 && row_width <= kMostColumns) columns_ = static_cast<std::int64_t>(row_width);
  std::set<std::int64_t> rows;
  for (const auto& [element, cell] : state.cells) {
    rows.insert(row_of(element));
    if (!cell.writes.empty()) first_writes_.push_back(cell.writes[0].step);
  }
  const std::int64_t count = row_of(elements_ - 1) + 1;
  const bool is_whole = state.is_shared || count <= kFewRows;
  for (std::int64_t row = 0; is_whole && row < std::min(count, kMostSharedRows); ++row) {
    rows.insert(row);
  }
  if (rows.empty()) rows.insert(0);
  rows_.assign(rows.begin(), rows.end());
  std::ranges::sort(first_writes_);
}

bool ArrayPanel::shows_empty_cells() const {
  return state_->is_shared && !replay_->unlogged_writer_of(trace::kSharedMemory);
}

std::int64_t ArrayPanel::row_of(std::int64_t element) const {
  return floor_divide(element, columns_);
}

std::string ArrayPanel::row_label(std::int64_t row) const {
  if (state_->array.shape.empty()) return {};
  if (state_->array.shape.size() == 1) return std::to_string(row * columns_);
  const analysis::Array& array = state_->array;
  const std::string name = analysis::cell_name(
      array, array.origin + row * columns_ * array.element.bytes, array.element.bytes);
  // A declared row needs no last subscript.
  const std::size_t end = has_rows_ ? name.rfind("[0]") : name.rfind(']') + 1;
  return name.substr(array.name.size(), end - array.name.size());
}

ArrayPanel::Place ArrayPanel::place(const Canvas& canvas, Rect area, std::size_t done, int scroll,
                                    std::optional<trace::Address> focus) const {
  const int count = static_cast<int>(rows_.size());
  Place place{.rows = std::clamp(static_cast<int>(area.h / kLowestCell), 1, count)};
  if (!focus && !state_->steps.empty()) {
    const auto next = std::ranges::lower_bound(state_->steps, done);
    focus = replay_->at(next == state_->steps.begin() ? *next : *(next - 1)).address();
  }
  if (place.rows < count) {
    // The window turns by whole pages, so that it stands still while a page fills.
    const auto row = std::ranges::lower_bound(rows_, row_of(state_->element_at(*focus)));
    const int page = static_cast<int>(row - rows_.begin()) / place.rows * place.rows;
    place.first_row = scroll_rows(canvas, area.inset(-10, 0), {page, place.rows, count}, scroll);
  }
  area.cut_left(std::max(48.F, canvas.width(row_label(rows_.back()), kNote.with(Face::kMono))) +
                10);
  const float width = std::min(area.w, kWidestCell * static_cast<float>(columns_));
  const float pitch = std::clamp(1.2F * width / static_cast<float>(columns_), 22.F, kHighestCell);
  place.cells = {area.x, area.y, width, std::min(area.h, pitch * static_cast<float>(place.rows))};
  return place;
}

Rect ArrayPanel::slot(const Place& place, int row, std::int64_t column) const {
  const Rect whole =
      place.cells.row(row, place.rows).column(static_cast<int>(column), static_cast<int>(columns_));
  return whole.inset(std::min(1.5F, whole.w / 10), std::min(1.5F, whole.h / 10));
}

std::optional<Rect> ArrayPanel::cell_at(const Place& place, trace::Address address) const {
  const std::int64_t element = state_->element_at(address);
  if (address.region() != state_->region || !state_->cell(element)) return {};
  const std::int64_t row = row_of(element);
  const int index =
      static_cast<int>(std::ranges::lower_bound(rows_, row) - rows_.begin()) - place.first_row;
  if (index < 0 || index >= place.rows) return {};
  return slot(place, index, element - row * columns_);
}

void ArrayPanel::draw_title(const Canvas& canvas, Rect strip, const Place& place,
                            std::size_t done) const {
  const Catalog& words = canvas.words();
  const std::string name = array_title(*trace_, state_->region, state_->array);
  strip.cut_left(
      canvas.text(strip.left_middle(), name, kCode.with(Face::kMonoBold).within(strip.w)).w + 14);
  const auto written = std::ranges::lower_bound(first_writes_, done) - first_writes_.begin();
  std::vector<std::string> remarks = {words(
      state_->is_shared                                                  ? "memory.space.shared"
      : trace_->regions[state_->region].space == trace::Space::kConstant ? "memory.space.constant"
                                                                         : "memory.space.global")};
  if (!state_->alias.empty()) {
    remarks.push_back(words("memory.cells.alias", {{"name", state_->alias}}));
  }
  if (std::cmp_less(place.rows, rows_.size())) {
    remarks.push_back(words("memory.cells.window", {{"shown", place.rows}, {"all", rows_.size()}}));
  } else if (rows_.back() - rows_.front() >= std::ssize(rows_)) {
    remarks.push_back(words("memory.cells.folded"));
  }
  if (shows_empty_cells()) {
    remarks.push_back(words("memory.cells.written_count",
                            {{"number", decimal(written)}, {"all", decimal(elements_)}}));
  }
  std::string text;
  for (const std::string& remark : remarks) {
    const std::string longer = text.empty() ? remark : text + " · " + remark;
    if (canvas.width(longer, kNote) <= strip.w) text = longer;
  }
  canvas.text(strip.left_middle(), text, kNote);
}

std::string ArrayPanel::value(const Cell& cell, std::size_t done) const {
  const auto* write = cell.latest_write(done);
  if (!write && (shows_empty_cells() || cell.first_read.step >= done)) return {};
  const analysis::LaneEvent access = replay_->at(write ? *write : cell.first_read);
  const trace::ElementType& element = state_->array.element;
  const trace::Site& site = trace_->site(access.event());
  if (site.width != element.bytes || !element.members.empty()) return {};
  return analysis::format_value(
      analysis::value_after(*trace_, access),
      element.scalar == trace::Scalar::kBytes ? site.scalar : element.scalar, element.bytes);
}

void ArrayPanel::draw_cell(const Canvas& canvas, Rect rect, std::int64_t element,
                           std::size_t done) const {
  const Cell* cell = state_->cell(element);
  const bool written = cell && cell->latest_write(done);
  const float radius = std::min(4.F, rect.h / 4);
  const float cross = std::min(rect.w, rect.h) * 0.5F;
  if (cell && cell->is_spoiled(done)) {
    canvas.box(rect, Role::kWrong, radius);
    draw_icon(canvas, Icon::kCross, rect.centre(), cross, Role::kInk);
  } else if (cell && cell->misread < done) {
    canvas.outline(rect, {Role::kWrong, std::min(2.F, rect.h / 4)}, radius,
                   written ? Paint(Role::kWritten, 0.3F) : Paint());
    draw_icon(canvas, Icon::kCross, rect.centre(), cross, Role::kWrongText);
  } else if (written) {
    canvas.box(rect, Role::kWritten, radius);
  } else if (shows_empty_cells()) {
    canvas.outline(rect, {Role::kRule, std::min(2.F, rect.h / 5)}, radius);
  } else {
    const bool read = cell && cell->first_read.step < done;
    canvas.box(rect, read ? Paint(Role::kRunning, 0.35F) : Paint(Role::kRaised), radius);
  }
}

/// All of them or none, so that a gap never looks like an empty cell.
void ArrayPanel::draw_values(const Canvas& canvas, const Place& place, std::size_t done) const {
  struct Label {
    Rect rect;
    std::string text;
    bool written;
  };
  if (slot(place, 0, 0).h < kNote.size) return;
  std::vector<Label> labels;
  for (int row = 0; row < place.rows; ++row) {
    for (std::int64_t column = 0; column < columns_; ++column) {
      const Cell* cell = state_->cell(rows_[place.first_row + row] * columns_ + column);
      if (!cell || cell->is_spoiled(done) || cell->misread < done) continue;
      labels.push_back(
          {slot(place, row, column), value(*cell, done), cell->latest_write(done) != nullptr});
      if (canvas.width(labels.back().text, kNote) > labels.back().rect.w - 3) return;
    }
  }
  for (const Label& label : labels) {
    canvas.text(label.rect.centre(), label.text,
                kNote.in(label.written ? Role::kInk : Role::kText).centred());
  }
}

void ArrayPanel::offer_cells(const Canvas& canvas, const Place& place) const {
  const analysis::Array& array = state_->array;
  const std::int64_t pitch = columns_ * array.element.bytes;
  const Lattice lattice{static_cast<int>(columns_), 1, pitch,
                        array.origin + elements_ * array.element.bytes};
  for (int row = 0; row < place.rows; ++row) {
    const trace::Address first(state_->region, array.origin + rows_[place.first_row + row] * pitch);
    offer_cell(canvas, place.cells.row(row, place.rows), *replay_->at(state_->steps[0]).block,
               {first, array.element.bytes}, lattice);
  }
}

void ArrayPanel::draw_cells(const Canvas& canvas, const Place& place, std::size_t done) const {
  const int interval = label_interval(place.cells.h / static_cast<float>(place.rows));
  for (int row = 0; row < place.rows; ++row) {
    const std::int64_t number = rows_[place.first_row + row];
    const float y = slot(place, row, 0).centre().y;
    if (row % interval == 0) {
      canvas.text({place.cells.x - 8, y}, row_label(number), kNote.with(Face::kMono).right());
    }
    for (std::int64_t column = 0; column < columns_; ++column) {
      const std::int64_t element = number * columns_ + column;
      if ((element >= 0 && element < elements_) || state_->cell(element)) {
        draw_cell(canvas, slot(place, row, column), element, done);
      }
    }
  }
  offer_cells(canvas, place);
  draw_values(canvas, place, done);
}

}  // namespace warpwatch::viz
