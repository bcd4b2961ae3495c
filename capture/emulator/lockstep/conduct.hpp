// What a block did in lockstep, besides its stores: enough to tell whether another did the same.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/checks/repeated_block.hpp"
#include "capture/emulator/machine/launch.hpp"

namespace warpwatch::emulator {

/// One thread's atomic on global memory, which waits for its block's turn.
struct HeldAtomic {
  const Op* op = nullptr;
  Extent extent;
  std::uint64_t offset = 0;
  Inputs operands{};
  /// 1 unless it works on floats.
  std::uint8_t float_bytes = 1;
};

struct Conduct {
  /// A hash of each thread's path and addresses, those of global memory counted from `anchors`.
  std::uint64_t signature = 0;
  std::vector<analysis::Anchor> anchors;
  std::vector<HeldAtomic> atomics;

  void sign(std::uint64_t fact) { signature = mix(signature + fact + 1); }
};

}  // namespace warpwatch::emulator
