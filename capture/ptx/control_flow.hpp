// A function's basic blocks, and where the paths of each branch meet again.
#pragma once

#include <vector>

#include "capture/ptx/module.hpp"

namespace warpwatch::ptx {

struct BasicBlock {
  /// Instructions from `first` up to, not including, `end`.
  Index first = 0, end = 0;
  /// A conditional branch has its target first and then the block that follows.
  std::vector<Index> successors;
  /// The immediate post-dominator, or trace::kNone if paths only meet by leaving the function.
  Index rejoin = trace::kNone;
};

struct ControlFlow {
  /// In the order of the text; the first is the entry.
  std::vector<BasicBlock> blocks;
  /// The block of each instruction.
  std::vector<Index> block_of;
};

ControlFlow find_control_flow(const Function& function);

/// The blocks that the entry leads to, each after all of its successors, loops aside.
std::vector<Index> blocks_in_postorder(const ControlFlow& flow);

/// Whether any instruction can run twice in one call.
bool has_loop(const ControlFlow& flow);

}  // namespace warpwatch::ptx
