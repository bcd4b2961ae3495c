#include "trace/trace.hpp"

#include <algorithm>

namespace warpwatch::trace {

std::vector<Region> unmapped_regions() {
  return {{.space = Space::kGlobal}, {.space = Space::kShared}, {.space = Space::kConstant}};
}

std::uint32_t Site::plane_count() const {
  switch (kind) {
    case SiteKind::kLoad:
    case SiteKind::kStore:
      return value_words();
    case SiteKind::kAtomic:
      return 2 * value_words();
    case SiteKind::kFetch:
      return kFetchPlanes;
    case SiteKind::kLaunch:
    case SiteKind::kWarpSync:
    case SiteKind::kBulkRead:
    case SiteKind::kBulkWrite:
    case SiteKind::kPhaseInit:
    case SiteKind::kPhaseWait:
      return 1;
    case SiteKind::kPhaseArrive:
      return 2;
    case SiteKind::kVote:
      return 3;
    case SiteKind::kShuffle:
      return 4;
    default:
      return 0;
  }
}

bool Trace::is_refused(const Launch& launch) const {
  return !has_started(launch) && calls[launch.call].error != outcome.device_fault;
}

std::uint64_t Trace::blocks_launched() const {
  std::uint64_t count = 0;
  for (const Launch& launch : launches) count += has_started(launch) ? launch.grid.count() : 0;
  return count;
}

std::span<const BlockLog> Trace::logs_of(LaunchId launch) const {
  return std::ranges::equal_range(blocks, launch, {}, &BlockLog::launch);
}

std::optional<TimeSpan> Trace::span_of(const BlockLog& block) const {
  const std::vector<BlockSpan>& spans = launches[block.launch].spans;
  if (block.block < spans.size()) return spans[block.block].time;
  const auto work = std::ranges::find(operations, block.launch, &Operation::launch);
  return work == operations.end() ? std::nullopt : std::optional(work->time);
}

}  // namespace warpwatch::trace
