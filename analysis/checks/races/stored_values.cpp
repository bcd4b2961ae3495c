#include "analysis/checks/races/stored_values.hpp"

#include <algorithm>
#include <utility>

#include "analysis/checks/strided_access.hpp"

namespace warpwatch::analysis {

void StoredValues::add(std::uint64_t cell, std::span<const std::uint32_t> values,
                       std::uint32_t rewritten) {
  if (cell / kPageCells >= pages_.size()) pages_.resize(cell / kPageCells + 1);
  std::unique_ptr<Page>& page = pages_[cell / kPageCells];
  if (!page) page = std::make_unique<Page>();
  if (rewritten == 0) {
    std::ranges::copy(values, &(*page)[cell % kPageCells]);
    return;
  }
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    std::uint32_t& kept = (*page)[cell % kPageCells + i];
    const bool differs = (rewritten >> i & 1) != 0 && kept != values[i];
    kept = differs ? ~fold_word(kept, values[i]) : values[i];
  }
}

std::uint32_t StoredValues::at(std::uint64_t cell) const {
  const std::uint64_t page = cell / kPageCells;
  return page < pages_.size() && pages_[page] ? (*pages_[page])[cell % kPageCells] : 0;
}

/// Zeros once the region is freed.
StoredValues::Page StoredValues::read_page(std::span<const std::uint8_t> memory,
                                           std::uint64_t page) const {
  Page values{};
  const std::uint64_t bytes = std::uint64_t{kPageCells} * width_;
  if ((page + 1) * bytes > memory.size()) return values;
  fold_cells(memory.subspan(page * bytes, bytes), width_, values.data());
  return values;
}

void StoredValues::drop_copies_of(std::span<const std::uint8_t> memory) {
  for (const std::uint64_t page : std::exchange(full_, {})) {
    if (*pages_[page] != read_page(memory, page)) continue;
    pages_[page].reset();
    dropped_.push_back(page);
  }
}

void StoredValues::recall(std::span<const std::uint8_t> memory) {
  for (const std::uint64_t page : std::exchange(dropped_, {})) {
    pages_[page] = std::make_unique<Page>(read_page(memory, page));
  }
}

}  // namespace warpwatch::analysis
