// The blocks of a cluster: which they are, and how they address their shared memory.
#pragma once

#include <cstdint>
#include <vector>

#include "trace/memory.hpp"
#include "trace/warp.hpp"

namespace warpwatch::trace {

inline constexpr std::uint32_t kLargestPortableCluster = 8, kLargestCluster = 16;

/// On a GPU, a block's shared addresses have its rank in the cluster above their 24 low bits.
inline constexpr std::int64_t kBytesPerRank = 1 << 24;

constexpr std::int64_t without_cluster_rank(std::int64_t shared_address) {
  const bool has_rank = shared_address > 0 && shared_address < kLargestCluster * kBytesPerRank;
  return has_rank ? shared_address % kBytesPerRank : shared_address;
}

/// A grid as its clusters divide it. Clusters, and ranks within one, count with x running fastest.
struct Clusters {
  Dim3 grid, shape;

  constexpr Dim3 count() const { return {grid.x / shape.x, grid.y / shape.y, grid.z / shape.z}; }
  constexpr std::uint64_t cluster_of(BlockIndex block) const {
    const Dim3 at = grid.coordinates(block);
    return (std::uint64_t{at.z / shape.z} * count().y + at.y / shape.y) * count().x +
           at.x / shape.x;
  }
  constexpr std::uint32_t rank_of(BlockIndex block) const {
    const Dim3 at = grid.coordinates(block);
    return (at.z % shape.z * shape.y + at.y % shape.y) * shape.x + at.x % shape.x;
  }
  /// The block that has this rank in the cluster of `member`.
  constexpr BlockIndex block_at(BlockIndex member, std::uint32_t rank) const {
    const auto distance = [&](std::uint32_t of) {
      const Dim3 at = shape.coordinates(of);
      return (std::uint64_t{at.z} * grid.y + at.y) * grid.x + at.x;
    };
    return member - distance(rank_of(member)) + distance(rank);
  }
};

/// The region by which other blocks reach a shared array of the block with this rank.
Region peer_region(const std::vector<Region>& regions, RegionId array, std::uint32_t rank);

/// Its id, which is the next free one if the regions do not have it yet.
RegionId find_peer_region(const std::vector<Region>& regions, RegionId array, std::uint32_t rank);

}  // namespace warpwatch::trace
