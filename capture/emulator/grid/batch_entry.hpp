// A block of a batch, from its start until its writes are applied.
#pragma once

#include <vector>

#include "capture/emulator/lockstep/conduct.hpp"
#include "capture/emulator/machine/block.hpp"

namespace warpwatch::emulator {

struct BatchEntry {
  trace::BlockIndex index = 0;
  PendingWrites writes;
  /// Whether it ran to its end in lockstep, which gave `conduct`.
  bool is_signed = false;
  Conduct conduct;
  /// In its log, or in that of the block that it repeats.
  std::uint64_t events = 0;

  /// The rest means something only if this is set.
  bool is_interpreted = false;
  Cycles cycles = 0;
  SideEffects side_effects;
  Block::State state = Block::State::kFinished;
  std::vector<trace::Witness> whereabouts;
};

}  // namespace warpwatch::emulator
