// Some of a block's threads.
#pragma once

#include <array>
#include <cstdint>

#include "capture/emulator/machine/launch.hpp"

namespace warpwatch::emulator {

class ThreadSet {
 public:
  using Masks = std::array<LaneMask, kWarpSize>;

  ThreadSet() = default;
  explicit ThreadSet(const Masks& masks, std::uint32_t first_warp = 0,
                     std::uint32_t end_warp = kWarpSize) {
    for (std::uint32_t warp = first_warp; warp < end_warp; ++warp) {
      if (masks[warp] == 0) continue;
      if (is_empty()) first_ = warp;
      end_ = warp + 1;
      masks_[warp] = masks[warp];
      hash_ += mix(std::uint64_t{warp} << 32 | masks[warp]);
    }
  }

  LaneMask operator[](std::uint32_t warp) const { return masks_[warp]; }
  /// No warp outside these has a thread in it.
  std::uint32_t first_warp() const { return first_; }
  std::uint32_t end_warp() const { return end_; }
  bool is_empty() const { return end_ == 0; }
  std::uint64_t hash() const { return hash_; }

  ThreadSet of_warp(std::uint32_t warp) const { return ThreadSet(masks_, warp, warp + 1); }
  ThreadSet without(const ThreadSet& other) const {
    Masks rest;
    for (std::uint32_t warp = first_; warp < end_; ++warp) rest[warp] = masks_[warp] & ~other[warp];
    return ThreadSet(rest, first_, end_);
  }
  /// By 64-bit hash, as blocks are compared.
  bool operator==(const ThreadSet& other) const { return hash_ == other.hash_; }

 private:
  Masks masks_{};
  std::uint32_t first_ = 0, end_ = 0;
  std::uint64_t hash_ = 0;
};

}  // namespace warpwatch::emulator
