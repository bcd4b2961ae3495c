// What `ptxas` makes of one PTX instruction on an H100, and what that costs a warp.
#pragma once

#include "trace/ptx/module.hpp"
#include "trace/site.hpp"

namespace warpwatch::analysis {

struct InstructionCost {
  float instructions = 1;
  /// Cycles of one scheduler's pipes.
  float floats = 0, integers = 0, doubles = 0, special = 0, tensor = 0;
  /// Until its result can be used. That of an access depends on its addresses.
  std::uint32_t latency = 4;
  /// For each lane.
  std::uint32_t flops = 0;
  /// It has a branch to a slower way, which no other instruction passes.
  bool branches = false;
};

inline constexpr InstructionCost kFree{.instructions = 0, .latency = 0};

/// The rates are those of the CUDA Programming Guide's table of throughputs for sm_90.
InstructionCost cost_of(const ptx::Instruction& instruction);
InstructionCost cost_of(const trace::Matrix& product);

/// Whether `ptxas` makes one instruction of the two, given that only `user` needs the result.
bool folds_into(const ptx::Instruction& maker, const ptx::Instruction& user);

}  // namespace warpwatch::analysis
