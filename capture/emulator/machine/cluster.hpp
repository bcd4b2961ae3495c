// What the blocks of a cluster have in common. A block outside any has one to itself.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "trace/warp.hpp"

namespace warpwatch::emulator {

class Cluster {
 public:
  void reset(std::uint32_t blocks, std::uint32_t threads_per_block, std::size_t shared_bytes,
             std::uint8_t fill) {
    members_.resize(blocks);
    for (Member& member : members_) {
      member.shared.resize(shared_bytes / sizeof(CacheLine) + 1);
      std::memset(member.shared.data(), fill, shared_bytes);
      member.arrived = {};
    }
    missing_ = live_ = blocks * threads_per_block;
  }

  /// It outlives its block, so that a late access does no harm here.
  std::uint8_t* shared_memory(std::uint32_t rank) {
    return reinterpret_cast<std::uint8_t*>(members_[rank].shared.data());
  }

  // The cluster's barrier, which waits for all threads that have not exited.
  void arrive(std::uint32_t rank, trace::WarpIndex warp, trace::LaneMask lanes) {
    trace::LaneMask& arrived = members_[rank].arrived[warp];
    missing_ -= trace::lane_count(lanes & ~arrived);
    arrived |= lanes;
    if (missing_ > 0) return;
    for (Member& member : members_) member.arrived = {};
    missing_ = live_;
  }
  void exit(std::uint32_t rank, trace::WarpIndex warp, trace::LaneMask lanes) {
    live_ -= trace::lane_count(lanes);
    arrive(rank, warp, lanes);
  }
  /// The lanes that have arrived, and whose phase has not ended.
  trace::LaneMask held(std::uint32_t rank, trace::WarpIndex warp) const {
    return members_[rank].arrived[warp];
  }

 private:
  struct alignas(64) CacheLine : std::array<std::uint8_t, 64> {};
  struct Member {
    std::vector<CacheLine> shared;
    std::array<trace::LaneMask, trace::kWarpSize> arrived{};
  };

  std::vector<Member> members_;
  std::uint32_t live_ = 0, missing_ = 0;
};

}  // namespace warpwatch::emulator
