// Gives a function's registers their places in a frame.
#pragma once

#include <vector>

#include "capture/emulator/machine/program.hpp"
#include "trace/ptx/control_flow.hpp"

namespace warpwatch::emulator {

/// The slots a value of this type takes.
inline std::uint32_t slots_for(ptx::Type type) { return (ptx::size_of(type) + 3) / 4; }

struct SlotAssignment {
  /// Parallel to ptx::Function::registers.
  std::vector<Slot> slots;
  Slot end = 0;
};

/// PTX has a new register for nearly every value. Those that live within one basic block take
/// turns here, which keeps a block's warps in the CPU's cache.
SlotAssignment assign_slots(const ptx::Function& function, const ptx::ControlFlow& flow, Slot first,
                            bool may_take_turns);

}  // namespace warpwatch::emulator
