// What the stores of one line left in each cell, to tell a race from two stores of one value.
//
// That would double a large array's memory, so a page that says no more than the device's memory
// does can be dropped. It must be recalled before anything writes there again.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace warpwatch::analysis {

class StoredValues {
 public:
  static constexpr std::uint32_t kPageCells = 1024;

  explicit StoredValues(std::uint32_t width = 0) : width_(width) {}

  /// The cells lie in one page. Bit n of `rewritten` says that the nth has a value already.
  void add(std::uint64_t cell, std::span<const std::uint32_t> values, std::uint32_t rewritten);
  /// Scrambled if the cell got several values.
  std::uint32_t at(std::uint64_t cell) const;

  /// Every cell of the page has a value now.
  void note_full(std::uint64_t page) { full_.push_back(page); }
  /// `memory` is the whole region.
  void drop_copies_of(std::span<const std::uint8_t> memory);
  bool has_dropped() const { return !dropped_.empty(); }
  void recall(std::span<const std::uint8_t> memory);

 private:
  using Page = std::array<std::uint32_t, kPageCells>;

  Page read_page(std::span<const std::uint8_t> memory, std::uint64_t page) const;

  std::uint32_t width_;
  std::vector<std::unique_ptr<Page>> pages_;
  std::vector<std::uint64_t> full_, dropped_;
};

}  // namespace warpwatch::analysis
