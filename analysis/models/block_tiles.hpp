// The parts of its arrays that one block works on, from one barrier to the next.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "analysis/models/lane_event.hpp"
#include "analysis/models/row_width.hpp"

namespace warpwatch::analysis {

/// Rows and columns, both ends included.
struct Bounds {
  std::int64_t top = INT64_MAX, left = INT64_MAX, bottom = -1, right = -1;

  bool empty() const { return bottom < 0; }
  std::int64_t rows() const { return bottom - top + 1; }
  std::int64_t columns() const { return right - left + 1; }
  void add(std::int64_t element, std::int64_t width);
};

/// What one step does to one array: the last access to each element that it reads and writes.
struct TileUse {
  std::map<std::int64_t, LaneEvent> read, written;
  /// Of a shared array: the index of the global one that most of it is copied from, and the
  /// elements that are copies of that one's halo.
  std::uint32_t copied_from = trace::kNone;
  std::set<std::int64_t> halo;
};

/// The accesses between two barriers. Stores to global memory are a step of their own.
struct TileStep {
  /// By index of BlockTiles::matrices.
  std::map<std::uint32_t, TileUse> uses;
  LaneEvent first, last;
};

struct BlockTiles {
  const trace::BlockLog* block = nullptr;
  /// In the order of their first accesses.
  std::vector<Matrix> matrices;
  std::vector<TileStep> steps;
  /// Whether the block goes on after these.
  bool is_cut = false;
  /// The input, if any, that is read in a thin rim around the cells of the block's own results.
  std::uint32_t with_halo = trace::kNone;
  std::set<std::int64_t> halo;
};

BlockTiles find_block_tiles(const trace::Trace& trace, const trace::BlockLog& block,
                            const RowWidths& chosen);

}  // namespace warpwatch::analysis
