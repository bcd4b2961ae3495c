// What all the blocks of one launch have in common.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "capture/emulator/hardware.hpp"
#include "capture/emulator/machine/child_launches.hpp"
#include "capture/emulator/machine/heap.hpp"
#include "capture/emulator/machine/memory.hpp"
#include "capture/emulator/machine/program.hpp"
#include "capture/emulator/machine/texture_unit.hpp"

namespace warpwatch::emulator {

/// Scrambles all bits (the last step of SplitMix64). All of the emulator's chance comes from here.
constexpr std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

class Random {
 public:
  explicit Random(std::uint64_t seed = 0) : state_(mix(seed)) {}
  std::uint64_t below(std::uint64_t limit) { return mix(state_ += 0x9e3779b97f4a7c15) % limit; }

 private:
  std::uint64_t state_;
};

struct LaunchContext {
  trace::LaunchId id = 0;
  const DecodedKernel* program = nullptr;
  trace::Dim3 grid, block;
  std::uint32_t dynamic_shared_bytes = 0;
  std::vector<std::uint8_t> arguments;
  /// For a cooperative launch, the address of the counter on which its grid synchronises.
  std::uint64_t grid_workspace = 0;
  trace::Dim3 cluster;
  /// For each rank of a cluster, the regions by which others reach its shared arrays.
  std::vector<trace::RegionId> peer_regions;

  const DeviceMemory* memory = nullptr;
  Heap* heap = nullptr;
  ChildLaunches* children = nullptr;
  /// Bit n is set for its own device and for each peer.
  std::uint64_t devices = 1;
  /// Those objects count that were there at the call.
  const BoundTextures* textures = nullptr;
  trace::CallId call = 0;
  trace::DeviceId device = 0;
  std::uint64_t seed = 0;
  /// With the seed, it picks the order of the warps.
  std::uint64_t order = 0;
  trace::Schedule schedule = trace::Schedule::kMixed;
  /// Set from outside to end the launch where it stands.
  const std::atomic<bool>* stop = nullptr;

  /// The most that fit on an SM, and how many share one in this launch.
  std::uint32_t occupancy = 1, blocks_per_sm = 1;
  /// Cycles from one instruction of a warp to its next, as the SM's warps take turns.
  Cycles issue_interval = 1;
  /// Each warp's `threadIdx`: x, y and z.
  std::vector<std::array<Register, 3>> thread_indices;

  bool reaches(const Allocation& allocation) const {
    return allocation.kind != trace::RegionKind::kDevice || (devices >> allocation.device & 1) != 0;
  }

  /// Works out the last three from the shape and the occupancy.
  void complete();
};

}  // namespace warpwatch::emulator
