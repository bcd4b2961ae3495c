// All the instructions that a kernel can run, each at a line of the user's.
#pragma once

#include <vector>

#include "trace/ptx/module.hpp"
#include "trace/unlogged.hpp"

namespace warpwatch::ptx {

struct PlacedInstruction {
  const Instruction* instruction = nullptr;
  /// In a library's function that was not inlined, the line of its first call. 0 if there is none.
  Line line = 0;
};

/// The kernel's own instructions, and then those of the functions that it can reach.
std::vector<PlacedInstruction> code_of(const Module& module, Index kernel);

/// Those of them that do something which no log shows.
std::vector<trace::Unlogged> find_unlogged(const Module& module, Index kernel,
                                           bool in_format_1 = false);

bool uses_heap(const Module& module, Index kernel);

}  // namespace warpwatch::ptx
