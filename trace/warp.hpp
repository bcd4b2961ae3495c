// CUDA's units: lanes, warps, blocks and their shapes.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace warpwatch::trace {

inline constexpr int kWarpSize = 32;

/// Bit n stands for lane n.
using LaneMask = std::uint32_t;
inline constexpr LaneMask kAllLanes = 0xffffffff;

template <typename T>
using PerLane = std::array<T, kWarpSize>;

/// A warp's number in its block, worked out from the thread index.
using WarpIndex = std::uint16_t;
/// A block's number in its grid, with x running fastest.
using BlockIndex = std::uint64_t;

constexpr LaneMask lane_bit(int lane) { return LaneMask{1} << lane; }
constexpr bool has_lane(LaneMask mask, int lane) { return (mask & lane_bit(lane)) != 0; }
/// Counting bits is a library call on plain x86-64, and most masks are full.
constexpr int lane_count(LaneMask mask) {
  return mask == kAllLanes ? kWarpSize : std::popcount(mask);
}
constexpr int first_lane(LaneMask mask) { return std::countr_zero(mask); }

/// The lanes of a mask in rising order: `for (int lane : Lanes{event.mask})`.
struct Lanes {
  LaneMask rest;

  constexpr Lanes begin() const { return *this; }
  static constexpr Lanes end() { return {0}; }
  constexpr int operator*() const { return first_lane(rest); }
  constexpr void operator++() { rest &= rest - 1; }
  bool operator==(const Lanes&) const = default;
};

struct Dim3 {
  std::uint32_t x = 1, y = 1, z = 1;

  constexpr std::uint64_t count() const { return std::uint64_t{x} * y * z; }

  /// The coordinates of the thread or block that has this linear number.
  constexpr Dim3 coordinates(std::uint64_t linear) const {
    return {static_cast<std::uint32_t>(linear % x), static_cast<std::uint32_t>(linear / x % y),
            static_cast<std::uint32_t>(linear / x / y)};
  }

  bool operator==(const Dim3&) const = default;
};

constexpr std::uint32_t warps_in(Dim3 block) {
  return static_cast<std::uint32_t>((block.count() + kWarpSize - 1) / kWarpSize);
}

/// The lanes that hold a thread: all of them, except in a partial last warp.
constexpr LaneMask lanes_in(Dim3 block, WarpIndex warp) {
  const std::uint64_t threads = block.count() - std::uint64_t{warp} * kWarpSize;
  return threads >= kWarpSize ? kAllLanes : lane_bit(static_cast<int>(threads)) - 1;
}

}  // namespace warpwatch::trace
