// Does a child grid race with a grid that launched it?
//
// A child follows only what its launching thread did before, or waited for at a barrier. So the
// accesses of a grid that launches are kept until its whole family has ended.
#pragma once

#include <map>
#include <vector>

#include "analysis/checks/block_state.hpp"

namespace warpwatch::analysis {

class ChildRaceCheck {
 public:
  ChildRaceCheck(const trace::Trace& trace, Ledger& ledger);

  void begin(const trace::Operation& operation);
  void add(const BlockSummary& block);

 private:
  /// One lane of an access.
  struct Touch {
    std::int64_t offset;
    std::uint32_t block, access;
    int lane;
  };
  struct Launcher {
    std::uint32_t block;
    Point point;
  };
  struct Parent {
    std::vector<BlockSummary> blocks;
    std::size_t accesses = 0;
    /// By the number of the child.
    std::map<std::uint32_t, Launcher> launchers;
    trace::LaunchId first_child = trace::kNone;
    /// Made for the first child, by rising offset.
    std::map<std::pair<trace::RegionId, AccessRole>, std::vector<Touch>> touches;
  };

  void sort_touches(trace::LaunchId id, Parent& parent, trace::LaunchId child) const;
  void compare(const Parent& parent, const Launcher& launcher, const BlockSummary& block,
               const StridedAccess& access);

  const trace::Trace& trace_;
  Ledger& ledger_;
  bool has_launches_;
  trace::LaunchId open_ = trace::kNone;
  std::map<trace::LaunchId, Parent> parents_;
  /// The grids that the open one does not follow as a whole, and where each launched towards it.
  std::vector<std::pair<const Parent*, Launcher>> rivals_;
};

}  // namespace warpwatch::analysis
