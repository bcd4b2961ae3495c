#include "capture/emulator/decode/rejoins.hpp"

namespace warpwatch::emulator {

std::vector<ptx::Index> find_rejoins(const ptx::Function&, const ptx::ControlFlow& flow) {
  std::vector<ptx::Index> rejoins;
  for (const ptx::BasicBlock& block : flow.blocks) rejoins.push_back(block.rejoin);
  return rejoins;
}

}  // namespace warpwatch::emulator
