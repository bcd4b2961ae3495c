// What the screen remembers of one cell of memory, and the rule by which that shows a race.
// nvcc compiles this too, as C++17.
//
// Blocks are never ordered, a block's warps are ordered by a barrier, and a warp's lanes by that or
// a __syncwarp(). So at each of these three levels a cell keeps the first to use it since the last
// such ordering, whether any other has, and how they all used it. Whatever else orders two
// accesses is unknown here, and leaves them suspect.
#pragma once

#include <cstdint>

namespace warpwatch::gpu::screen {

/// Uses add up as sets of bits. Several threads race exactly when theirs add up to a write.
enum Use : std::uint32_t { kRead = 1, kAtomic = 2, kWrite = kRead | kAtomic };

inline constexpr std::uint32_t kMostBlocks = (1U << 28) - 1;
/// Counts wrap at these primes, which no loop over a power of two meets. Two accesses that are
/// exactly a round apart look unordered, and are suspected wrongly.
inline constexpr std::uint32_t kBarriersInARound = 2039, kWarpSyncsInARound = 31;

/// Bytes of all zeros are a cell that was written long ago, and of all ones one that never was.
struct alignas(8) Cell {
  std::uint64_t block : 28, barriers : 11, warp : 5, warp_syncs : 5, lane : 5;
  std::uint64_t uses_in_grid : 2, uses_in_block : 2, uses_in_warp : 2;
  std::uint64_t has_other_blocks : 1, has_other_warps : 1, has_other_lanes : 1;
  std::uint64_t is_unwritten : 1;
};
static_assert(sizeof(Cell) == sizeof(std::uint64_t));

/// A thread at some moment.
struct Visitor {
  /// Blocks are numbered from 1 through all launches, so that no cell needs clearing between them.
  std::uint32_t block;
  std::uint32_t barriers, warp, warp_syncs, lane;
};

/// Adds an access to a cell whose last one was in the same launch, or that is all zeros. Gives
/// whether it races. `use_in_grid` differs from `use` for an atomic that only its block sees as
/// one.
constexpr bool visit(Cell& cell, const Visitor& visitor, Use use, Use use_in_grid) {
  if (cell.uses_in_grid == 0) cell.block = visitor.block;
  cell.has_other_blocks |= cell.block != visitor.block;
  cell.uses_in_grid |= use_in_grid;
  if (cell.has_other_blocks) return cell.uses_in_grid == kWrite;

  if (cell.uses_in_block == 0 || cell.barriers != visitor.barriers) {
    cell.barriers = visitor.barriers;
    cell.warp = visitor.warp;
    cell.uses_in_block = cell.has_other_warps = cell.uses_in_warp = 0;
  }
  cell.has_other_warps |= cell.warp != visitor.warp;
  cell.uses_in_block |= use;
  if (cell.has_other_warps) return cell.uses_in_block == kWrite;

  if (cell.uses_in_warp == 0 || cell.warp_syncs != visitor.warp_syncs) {
    cell.warp_syncs = visitor.warp_syncs;
    cell.lane = visitor.lane;
    cell.uses_in_warp = cell.has_other_lanes = 0;
  }
  cell.has_other_lanes |= cell.lane != visitor.lane;
  cell.uses_in_warp |= use;
  return cell.has_other_lanes && cell.uses_in_warp == kWrite;
}

}  // namespace warpwatch::gpu::screen
