// Which warp of a block is due first, and when the next one is.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "capture/emulator/hardware.hpp"

namespace warpwatch::emulator {

/// A tournament: each node holds the earlier of its two children, and the leaves are the warps.
class WarpQueue {
 public:
  void reset(std::uint32_t warps) {
    leaves_ = std::bit_ceil(warps);
    nodes_.fill(kCannotRun);
  }

  void put(std::uint32_t warp, Cycles due) { set(warp, due * kMostWarps + warp); }
  void remove(std::uint32_t warp) { set(warp, kCannotRun); }

  /// Of warps that are due together, the lowest.
  std::uint32_t first() const { return nodes_[1] % kMostWarps; }
  /// Far in the future if there is no second.
  Cycles second_due() const {
    std::uint64_t second = kCannotRun;
    for (std::uint32_t at = leaves_ + first(); at > 1; at /= 2) {
      second = std::min(second, nodes_[at ^ 1]);
    }
    return second / kMostWarps;
  }

 private:
  static constexpr std::uint64_t kMostWarps = 32, kCannotRun = ~std::uint64_t{0};

  void set(std::uint32_t warp, std::uint64_t key) {
    std::uint32_t at = leaves_ + warp;
    for (nodes_[at] = key; at > 1; at /= 2) nodes_[at / 2] = key = std::min(key, nodes_[at ^ 1]);
  }

  std::uint32_t leaves_ = 1;
  /// A warp's clock and index in one number.
  std::array<std::uint64_t, 2 * kMostWarps> nodes_{};
};

}  // namespace warpwatch::emulator
