// Is device memory read, or copied back, that no copy, memset or kernel wrote? Only `cudaMalloc`'s
// memory is followed: variables start with a value, and the host writes pinned and managed memory
// unseen.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "analysis/checks/memory/written_bytes.hpp"
#include "analysis/checks/repeated_block.hpp"

namespace warpwatch::analysis {

class GlobalReadCheck {
 public:
  GlobalReadCheck(const trace::Trace& trace, Ledger& ledger) : trace_(trace), ledger_(ledger) {}

  void begin(const trace::Operation& operation);
  /// Whether the block is the first to read unwritten memory on some line.
  bool add(const BlockSummary& block);
  /// False, and nothing is done, if the block may be such a first one.
  bool add(const RepeatedBlock& block);
  /// A read of a `contended` region may have been handed its value by a block that came later.
  void end(const trace::Launch& launch, bool complete, const std::set<trace::RegionId>& contended);

  bool is_all_written(trace::RegionId region) const;
  /// Whether the latest operation was the first to use it.
  bool is_new(trace::RegionId region) const { return new_regions_.contains(region); }
  void fill(trace::RegionId region) { written_[region].mark(0, trace_.regions[region].bytes); }

 private:
  struct UnprovenRead {
    BlockName block;
    StridedAccess access;
    trace::LaneMask lanes = 0;
    /// Lanes of later reads on this line, for which there was no room.
    std::uint64_t more = 0;
  };

  void check_download(const trace::Operation& copy);
  void check_library_input(const trace::Operation& input);
  bool add(BlockName block, const StridedAccess& access);
  /// Null for memory that is not followed.
  WrittenBytes* written_of(const StridedAccess& access);
  bool suspect(BlockName block, const StridedAccess& access, trace::LaneMask lanes);
  /// Those of `lanes` that the screen, too, saw read what nobody had written.
  trace::LaneMask screened_unwritten(const UnprovenRead& read, trace::LaneMask lanes) const;

  const trace::Trace& trace_;
  Ledger& ledger_;
  std::map<trace::RegionId, WrittenBytes> written_;
  std::map<Line, std::vector<UnprovenRead>> suspects_;
  std::set<Line> lines_shown_;
  std::set<trace::RegionId> downloads_shown_, new_regions_;
  /// Blocks with no log may have written whatever was allocated before this call.
  trace::CallId unseen_until_ = 0;
};

}  // namespace warpwatch::analysis
