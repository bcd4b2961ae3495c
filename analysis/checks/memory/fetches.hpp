// Takes the texels of a block's fetches as reads, and looks for those that the block wrote itself.
#pragma once

#include <map>
#include <vector>

#include "analysis/checks/block_state.hpp"

namespace warpwatch::analysis {

class FetchCheck {
 public:
  explicit FetchCheck(const trace::Trace& trace) : trace_(trace) {}

  /// Adds to the block's global accesses, and gives how many. Reports texels that are not there.
  std::size_t fetch(BlockState& block, const trace::BlockLog& log, const trace::WarpEvent& event);
  /// The texture cache knows nothing of its own kernel's stores, so no barrier helps.
  void finish(BlockState& block);

 private:
  bool is_there(BlockState& block, const trace::WarpEvent& event, int lane, trace::Address texel,
                std::uint32_t bytes) const;

  const trace::Trace& trace_;
  /// By region, the entries of the block's global accesses that are fetches.
  std::map<trace::RegionId, std::vector<std::uint32_t>> fetches_;
};

}  // namespace warpwatch::analysis
