#include "capture/emulator/decode/rejoins.hpp"

namespace warpwatch::emulator {
namespace {

using ptx::Index;

/// The blocks that lanes can reach from `start` without going on from `stop`.
std::vector<bool> reachable(const ptx::ControlFlow& flow, Index start, Index stop) {
  std::vector<bool> seen(flow.blocks.size());
  for (std::vector<Index> open = {start}; !open.empty();) {
    const Index block = open.back();
    open.pop_back();
    if (seen[block]) continue;
    seen[block] = true;
    if (block == stop) continue;
    open.insert(open.end(), flow.blocks[block].successors.begin(),
                flow.blocks[block].successors.end());
  }
  return seen;
}

/// Each block's place in reverse postorder, which has it after all that lead to it, loops aside.
std::vector<Index> flow_order(const ptx::ControlFlow& flow) {
  std::vector<Index> places(flow.blocks.size(), trace::kNone);
  Index next_place = flow.blocks.size();
  for (const Index block : ptx::blocks_in_postorder(flow)) places[block] = --next_place;
  return places;
}

/// The first block that both paths of a branch can reach without coming back to it.
Index first_common_block(const ptx::ControlFlow& flow, const std::vector<Index>& order,
                         Index branch) {
  const std::vector<Index>& paths = flow.blocks[branch].successors;
  const auto one = reachable(flow, paths[0], branch), other = reachable(flow, paths[1], branch);
  // Lanes that leave a loop wait just outside it, though others may yet return from within.
  if (one[branch] != other[branch]) return paths[one[branch] ? 1 : 0];
  Index first = trace::kNone;
  for (Index block = 0; block < flow.blocks.size(); ++block) {
    if (!one[block] || !other[block] || order[block] <= order[branch]) continue;
    if (first == trace::kNone || order[block] < order[first]) first = block;
  }
  return first;
}

bool only_returns(const ptx::Function& function, const ptx::BasicBlock& block) {
  return function.is_kernel && function.instructions[block.first].opcode == ptx::Opcode::kRet;
}

}  // namespace

std::vector<Index> find_rejoins(const ptx::Function& function, const ptx::ControlFlow& flow) {
  constexpr std::size_t kMostBlocksToSearch = 4096;
  std::vector<Index> rejoins;
  if (flow.blocks.empty()) return rejoins;
  const std::vector<Index> order = flow_order(flow);
  for (const ptx::BasicBlock& block : flow.blocks) {
    const bool meets_at_the_end =
        block.rejoin == trace::kNone || only_returns(function, flow.blocks[block.rejoin]);
    const bool may_meet_sooner = meets_at_the_end && block.successors.size() == 2 &&
                                 flow.blocks.size() <= kMostBlocksToSearch;
    rejoins.push_back(may_meet_sooner ? first_common_block(flow, order, rejoins.size())
                                      : block.rejoin);
  }
  return rejoins;
}

}  // namespace warpwatch::emulator
