// What `ptxas` sees in a function beyond its single instructions.
#pragma once

#include <set>
#include <vector>

#include "trace/ptx/control_flow.hpp"
#include "trace/ptx/module.hpp"

namespace warpwatch::analysis {

struct RegisterUse {
  std::set<ptx::Index> reads, writes;
};
std::vector<RegisterUse> find_register_uses(const ptx::Function& function);

/// For each register, whether it may differ between the lanes of a warp.
std::vector<bool> find_varying(const ptx::Function& function, const std::vector<RegisterUse>& uses);

/// A loop that goes round until another thread, or the clock, lets it end. How often that is
/// depends on the order of warps, so it says nothing of the time.
struct WaitingLoop {
  std::set<ptx::Index> blocks;
  bool watches_clock = false;
};

std::vector<WaitingLoop> find_waiting_loops(const ptx::Function& function,
                                            const ptx::ControlFlow& flow,
                                            const std::vector<RegisterUse>& uses);

/// The bytes next to a shared access that its neighbours in the code also move. Where the
/// addresses are aligned, `ptxas` makes one wide access of them.
struct Adjacent {
  std::uint8_t before = 0, after = 0;
};
/// For each instruction.
std::vector<Adjacent> find_adjacent(const ptx::Function& function, const ptx::ControlFlow& flow,
                                    const std::vector<RegisterUse>& uses);

/// The first operand in brackets; null if there is none.
const ptx::Operand* address_operand(const ptx::Instruction& instruction);

}  // namespace warpwatch::analysis
