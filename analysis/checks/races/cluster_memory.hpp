// Shared memory that the other blocks of a cluster reach too.
#pragma once

#include <compare>
#include <span>

#include "analysis/checks/races/races.hpp"
#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// One block's copy of a shared array, or an array of global memory.
struct Home {
  static constexpr trace::BlockIndex kEveryBlock = ~trace::BlockIndex{0};

  trace::RegionId region = 0;
  trace::BlockIndex block = kEveryBlock;

  auto operator<=>(const Home&) const = default;
};

/// Where an access of this block goes.
Home home_of(const trace::Trace& trace, BlockName block, trace::Address address);

/// Whether the barrier of a cluster that has both orders them.
bool cluster_orders(const trace::Trace& trace, const AccessLane& earlier, const AccessLane& later);

/// Finds the accesses to another block's memory that may come before its start or after its end.
/// `owner` is null if that block has no log.
void check_lifetime(Home home, const BlockSummary* owner, std::span<const PlacedAccess> accesses,
                    Ledger& ledger);

/// Takes all the accesses that there were to one home.
void check_unwritten(const trace::Trace& trace, std::span<const PlacedAccess> accesses,
                     Ledger& ledger);

}  // namespace warpwatch::analysis
