// A block that did just what a checked one did, but for where it went in global memory.
//
// The checks within a block would find the same again, so only those across blocks are left. They
// get the original's accesses, shifted, and mostly need no more than the range that those span.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "analysis/checks/block_state.hpp"

namespace warpwatch::analysis {

/// Where a block first went in an array between two barriers. All its other accesses there lie as
/// far from this as the original's do from its own.
struct Anchor {
  std::uint32_t interval = 0;
  trace::RegionId region = 0;
  std::int64_t offset = 0;
};

/// An original's access.
struct AnchoredAccess : StridedAccess {
  std::uint32_t anchor = 0;
  /// Of a store: the lanes whose cells the block stores to again.
  trace::LaneMask overwritten = 0;
  /// It reads only what the block itself has written.
  bool reads_own = false;

  AnchoredAccess shifted(std::int64_t bytes) const {
    AnchoredAccess moved = *this;
    moved.first = {first.region(), first.offset() + bytes};
    return moved;
  }
};

/// The accesses of one line to one array, in one role and width.
struct AccessGroup {
  /// Those of one anchor.
  struct Part {
    std::uint32_t anchor = 0;
    ByteRange bytes;
    std::vector<AnchoredAccess> accesses;
  };

  std::vector<Part> parts;

  const StridedAccess& example() const { return parts[0].accesses[0]; }
};

/// What is kept of a checked block, so that others may repeat it.
struct OriginalBlock {
  /// Whether it was seen whole, shows nothing but costs, and signals to no other block.
  static bool can_be_made_of(const BlockSummary& block);
  /// Null unless there is an anchor for each access, and an access for each anchor.
  static std::unique_ptr<OriginalBlock> make(const BlockSummary& block,
                                             std::span<const Anchor> anchors);

  trace::Tally tally;
  std::vector<Anchor> anchors;
  /// For each anchor, what the first and the last lanes of its accesses span.
  std::vector<ByteRange> outer_bytes;
  /// Footprints may keep these beyond the launch.
  std::vector<std::shared_ptr<const AccessGroup>> groups;

  /// In the order of its log.
  std::vector<AnchoredAccess> accesses;
};

struct RepeatedBlock {
  BlockName name;
  const OriginalBlock& original;
  std::span<const Anchor> anchors;
  /// Gives the bytes that the block has left at an address.
  const std::function<void(trace::Address, std::span<std::uint8_t>)>& read_back;

  std::int64_t shift(std::uint32_t anchor) const {
    return anchors[anchor].offset - original.anchors[anchor].offset;
  }
  /// From the lowest byte of a group's accesses to the highest.
  ByteRange span_of(const AccessGroup& group) const;
  /// Whether each array has one shift, so that its accesses meet as the original's do.
  bool is_rigid() const;

  /// Calls `visit` with each of a group's accesses as this block made it, until that gives false.
  template <typename Visit>
  bool all_of(const AccessGroup& group, Visit visit) const {
    for (const AccessGroup::Part& part : group.parts) {
      for (const AnchoredAccess& access : part.accesses) {
        if (!visit(access.shifted(shift(part.anchor)))) return false;
      }
    }
    return true;
  }

  /// As `BlockSummary::values` has them. One that the block has overwritten is lost, and passes for
  /// no other: a race with it is never taken for two stores of one value.
  trace::Plane values_of(const AnchoredAccess& store) const;
};

}  // namespace warpwatch::analysis
