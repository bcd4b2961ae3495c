#include "analysis/checks/races/locks.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace warpwatch::analysis {

Locks::Locks(const BlockSummary& block) : order_(&block.order) {
  std::map<std::uint64_t, const SyncAccess*> taken;
  for (const SyncAccess& access : block.sync_accesses) {
    const auto cell = std::bit_cast<std::uint64_t>(access.address);
    if (access.takes) {
      taken[cell] = &access;
    } else if (const auto take = taken.find(cell);
               take != taken.end() && access.writes && access.left == 0) {
      if (order_->before(take->second->point, access.point)) {
        sections_.push_back({take->second, &access});
      }
      taken.erase(take);
    }
  }
  std::ranges::stable_sort(sections_, {},
                           [](const Section& each) { return each.take->point.event; });
  trace::EventIndex reach = 0;
  for (Section& section : sections_) {
    section.reach = reach = std::max(reach, section.release->point.event);
  }
}

std::vector<Locks::Section> Locks::around(Point point) const {
  std::vector<Section> found;
  auto section = std::ranges::lower_bound(
      sections_, point.event, {}, [](const Section& each) { return each.take->point.event; });
  while (section != sections_.begin() && (--section)->reach > point.event) {
    if (order_->before(section->take->point, point) &&
        order_->before(point, section->release->point)) {
      found.push_back(*section);
    }
  }
  return found;
}

Ordering Locks::guards(const Section& section, const AccessLane& access, trace::Scope scope) const {
  const SyncAccess &take = *section.take, &release = *section.release;
  const auto acquires = [&](trace::Scope among) {
    return take.acquires || order_->fenced_before(take.point, access.point(), among);
  };
  const auto releases = [&](trace::Scope among) {
    return release.releases || order_->fenced_before(access.point(), release.point, among);
  };
  if (scope > trace::Scope::kBlock && (is_of_block(take.role) || is_of_block(release.role))) {
    return Ordering::kTooNarrow;
  }
  if (!releases(scope)) {
    return releases(trace::Scope::kBlock) ? Ordering::kTooNarrow : Ordering::kLacksFence;
  }
  if (acquires(scope)) return Ordering::kOrdered;
  return acquires(trace::Scope::kBlock) ? Ordering::kTooNarrow : Ordering::kLacksAcquire;
}

}  // namespace warpwatch::analysis
