#include "analysis/checks/races/cluster_memory.hpp"

#include "analysis/checks/memory/written_bytes.hpp"
#include "trace/clusters.hpp"

namespace warpwatch::analysis {
namespace {

trace::Clusters clusters_of(const trace::Trace& trace, BlockName block) {
  return {trace.launches[block.launch].grid, trace.launches[block.launch].cluster};
}

}  // namespace

Home home_of(const trace::Trace& trace, BlockName block, trace::Address address) {
  const trace::Region& region = trace.region(address);
  if (region.space != trace::Space::kShared) return {address.region()};
  if (region.original == trace::kNone) return {address.region(), block.block};
  return {region.original, clusters_of(trace, block).block_at(block.block, region.rank)};
}

bool cluster_orders(const trace::Trace& trace, const AccessLane& earlier, const AccessLane& later) {
  if (!earlier.block->is_in_cluster) return false;
  const trace::Clusters clusters = clusters_of(trace, earlier.block->name);
  return clusters.cluster_of(earlier.block->name.block) ==
             clusters.cluster_of(later.block->name.block) &&
         later.block->order.cluster_waits(later.point()) >
             earlier.block->order.cluster_arrivals(earlier.point());
}

void check_lifetime(Home home, const BlockSummary* owner, std::span<const PlacedAccess> accesses,
                    Ledger& ledger) {
  for (const PlacedAccess& placed : accesses) {
    if (placed.block == owner) continue;
    const AccessLane access{placed, trace::first_lane(placed.access->lanes)};
    const BlockOrder& order = placed.block->order;
    const bool is_early = order.cluster_waits(access.point()) == 0;
    const bool is_late =
        owner && !owner->cut &&
        owner->order.most_cluster_waits() <= order.cluster_arrivals(access.point());
    if (!is_early && !is_late) continue;
    const BlockName name = placed.block->name;
    ledger.add(trace::Finding{
        .kind = trace::FindingKind::kSharedRace,
        .cause = is_early ? trace::Cause::kOwnerNotStarted : trace::Cause::kOwnerGone,
        .witnesses = {witness_of(name, *placed.access, access.lane),
                      {.action = is_early ? trace::Action::kRun : trace::Action::kExit,
                       .blamed = false,
                       .launch = name.launch,
                       .block = home.block}}});
  }
}

void check_unwritten(const trace::Trace& trace, std::span<const PlacedAccess> accesses,
                     Ledger& ledger) {
  WrittenBytes written;
  for (const auto& [access, block] : accesses) {
    if (is_store(access->role)) written.mark(*access, access->width);
  }
  for (const auto& [access, block] : accesses) {
    trace::LaneMask lanes = access->in_library ? 0 : written.unwritten(*access, access->width);
    if (lanes != 0) lanes = without_padding(trace, block->name.launch, *access, lanes, written);
    if (lanes == 0) continue;
    ledger.add(
        trace::Finding{.kind = trace::FindingKind::kUninitializedRead,
                       .witnesses = {witness_of(block->name, *access, trace::first_lane(lanes))},
                       .count = static_cast<std::uint64_t>(trace::lane_count(lanes))});
  }
}

}  // namespace warpwatch::analysis
