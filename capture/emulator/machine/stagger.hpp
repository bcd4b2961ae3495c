// How far warps drift apart when they set off together, at a block's start or from a barrier.
#pragma once

#include <array>

#include "capture/emulator/machine/launch.hpp"

namespace warpwatch::emulator {

/// For each warp, the cycles that it is held back. `phase` counts the block's barriers so far.
std::array<Cycles, kWarpSize> stagger(trace::Schedule schedule, std::uint32_t warps,
                                      trace::BlockIndex block, std::uint64_t phase, Random& random);

}  // namespace warpwatch::emulator
