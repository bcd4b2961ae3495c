// The buffers of shared memory that a block fills by asynchronous copies, and their use over time.
#pragma once

#include "analysis/models/split_barriers.hpp"

namespace warpwatch::analysis {

/// One filling of a buffer. No log shows a copy land, so it is in flight until it was waited for.
struct StageFill {
  Cycle start = 0;
  std::optional<Cycle> landed, first_use;
  Cycle last_use = 0;
  Line line = 0;
};

struct CopyStage {
  trace::Address first;
  std::uint64_t bytes = 0;
  /// In order.
  std::vector<StageFill> fills;

  /// The latest to have started; null before the first.
  const StageFill* fill_at(Cycle now) const;
};

/// By address. `barriers` are those of the block.
std::vector<CopyStage> find_copy_stages(const trace::Trace& trace, const trace::BlockLog& block,
                                        const SplitBarriers& barriers);

}  // namespace warpwatch::analysis
