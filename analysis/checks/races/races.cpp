#include "analysis/checks/races/races.hpp"

#include <algorithm>
#include <utility>

namespace warpwatch::analysis {
namespace {

using trace::Cause;
using trace::Lanes;

/// A cell is as wide as the narrowest access, so that accesses share whole cells or nothing.
int cell_shift(std::span<const PlacedAccess> accesses) {
  std::uint64_t bits = 0;
  for (const PlacedAccess& placed : accesses) {
    bits |= placed.access->width | placed.access->first.offset();
  }
  return std::countr_zero(bits);
}

/// Calls `visit(lane, cell)` until it gives true.
template <typename Visit>
bool any_cell(const StridedAccess& access, int shift, Visit visit) {
  const std::int64_t step = access.step >> shift;
  const std::int64_t origin =
      (access.first.offset() >> shift) - trace::first_lane(access.lanes) * step;
  const int cells = access.width >> shift;
  for (const int lane : Lanes{access.lanes}) {
    for (int part = 0; part < cells; ++part) {
      if (visit(lane, origin + lane * step + part)) return true;
    }
  }
  return false;
}

bool same_thread(const AccessLane& a, const AccessLane& b) {
  return a.block == b.block && a.access->warp == b.access->warp && a.lane == b.lane;
}

Cause cause_of(Ordering ordering) {
  switch (ordering) {
    case Ordering::kByVolatileFlag:
      return Cause::kVolatileFlag;
    case Ordering::kLacksFence:
      return Cause::kMissingFence;
    case Ordering::kTooNarrow:
      return Cause::kNarrowScope;
    default:
      return Cause::kMissingAcquire;
  }
}

Cause distance_between(const AccessLane& a, const AccessLane& b) {
  if (a.block != b.block) return Cause::kBetweenBlocks;
  return a.access->warp == b.access->warp ? Cause::kWithinWarp : Cause::kBetweenWarps;
}

}  // namespace

std::vector<trace::Witness> race_witnesses(trace::Witness earlier, trace::Witness later) {
  if (earlier.action == trace::Action::kRead) {
    // Which came first tells a read that is too early from a write that is.
    return {std::move(earlier), std::move(later)};
  }
  return {std::move(later), std::move(earlier)};
}

/// Most arrays are taken in rows, a cell for each thread. Then whole rows can be compared.
bool RaceFinder::are_private_rows(std::span<const PlacedAccess> accesses) {
  rows_.clear();
  for (const PlacedAccess& placed : accesses) {
    const StridedAccess& access = *placed.access;
    if (!is_row(access, access.width) || access.width != accesses[0].access->width) return false;
    const std::int64_t begin = access.first.offset();
    rows_.push_back(
        {begin, begin + std::int64_t{access.width} * trace::lane_count(access.lanes),
         begin - std::int64_t{access.width} * access.thread(trace::first_lane(access.lanes))});
  }
  std::ranges::sort(rows_, {}, &Row::begin);
  Row furthest;
  for (const Row& row : rows_) {
    if (row.begin < furthest.end && row.origin != furthest.origin) return false;
    if (row.end > furthest.end) furthest = row;
  }
  return true;
}

bool RaceFinder::may_race(std::span<const PlacedAccess> accesses) {
  if (are_private_rows(accesses)) return false;
  const int shift = cell_shift(accesses);
  cells_.clear();
  for (const bool loads : {false, true}) {
    for (const PlacedAccess& placed : accesses) {
      const StridedAccess& access = *placed.access;
      if (is_load(access.role) != loads) continue;
      const bool shared = any_cell(access, shift, [&](int lane, std::int64_t cell) {
        std::uint32_t& writer = cells_[cell];
        const std::uint32_t self = access.thread(lane) + 1;
        if (writer != 0) return writer != self;
        if (!loads) writer = self;
        return false;
      });
      if (shared) return true;
    }
  }
  return false;
}

void RaceFinder::find(std::span<const PlacedAccess> accesses, trace::FindingKind kind,
                      const OrderTest& order, Ledger& ledger) {
  kind_ = kind;
  order_ = &order;
  ledger_ = &ledger;
  cells_.clear();
  groups_.assign(1, {});
  entries_.assign(1, {});
  const int shift = cell_shift(accesses);
  for (const PlacedAccess& placed : accesses) {
    const StridedAccess& access = *placed.access;
    any_cell(access, shift, [&](int lane, std::int64_t cell) {
      const AccessLane later{placed, lane};
      if (cell << shift == access.offset(lane)) raced_with_.clear();
      std::uint32_t& first = cells_[cell];
      std::uint32_t own = 0;
      for (std::uint32_t at = first; at != 0; at = groups_[at].next) {
        if (groups_[at].line == access.line && groups_[at].role == access.role) own = at;
        if (conflict(groups_[at].role, access.role, false)) compare(first, groups_[at], later);
      }
      if (own == 0) {
        groups_.push_back({.line = access.line, .role = access.role, .next = first});
        first = own = groups_.size() - 1;
      }
      remember(groups_[own], later);
      return false;
    });
  }
}

Ordering RaceFinder::ordering(const AccessLane& earlier, const AccessLane& later) const {
  return same_thread(earlier, later) ? Ordering::kOrdered : (*order_)(earlier, later);
}

void RaceFinder::compare(std::uint32_t cell, const Group& group, const AccessLane& access) {
  const bool both_store = is_store(group.role) && is_store(access.access->role);
  const bool only_across_blocks = !conflict(group.role, access.access->role, true);
  bool noted = false;
  for (std::uint32_t at = group.first; at != 0; at = entries_[at].next) {
    const Entry& entry = entries_[at];
    if (only_across_blocks && entry.placed.block == access.block) continue;
    for (const int lane : Lanes{entry.lanes}) {
      const AccessLane earlier{entry.placed, lane};
      const bool same_value = both_store && !entry.overwrote &&
                              earlier.access->width == access.access->width &&
                              earlier.value() == access.value();
      if (same_value && noted) continue;
      const Ordering order = ordering(earlier, access);
      if (order == Ordering::kOrdered) continue;
      report(cell, earlier, access, order, same_value);
      if (holds(order)) continue;
      if (!same_value || group.one_value) return;
      noted = true;
    }
  }
}

bool RaceFinder::has_read(std::uint32_t cell, const AccessLane& access) const {
  for (std::uint32_t group = cell; group != 0; group = groups_[group].next) {
    if (!is_load(groups_[group].role)) continue;
    // A read that feeds this store is recent.
    int tries = kMostWarps;
    for (auto at = groups_[group].first; at != 0 && tries-- > 0; at = entries_[at].next) {
      const Entry& entry = entries_[at];
      if (trace::has_lane(entry.lanes, access.lane) &&
          same_thread({entry.placed, access.lane}, access)) {
        return true;
      }
    }
  }
  return false;
}

void RaceFinder::report(std::uint32_t cell, const AccessLane& earlier, const AccessLane& later,
                        Ordering order, bool same_value) {
  if (order == Ordering::kUnknown) {
    ledger_->add(trace::Gap{trace::GapKind::kUnknownOrder, later.access->line});
    return;
  }
  const bool is_update = is_store(earlier.access->role) && is_store(later.access->role) &&
                         earlier.access->line == later.access->line && has_read(cell, later);
  Topic topic{kind_, distance_between(earlier, later), earlier.access->line, later.access->line};
  const bool both_synchronise =
      synchronises(earlier.access->role) && synchronises(later.access->role);
  if (both_synchronise) {
    topic.cause = Cause::kNarrowScope;
  } else if (order != Ordering::kUnordered) {
    topic.cause = cause_of(order);
  } else if (is_update) {
    topic.cause = Cause::kLostUpdate;
  }
  if (same_value && !is_update) topic.kind = trace::FindingKind::kSameValueRace;
  if (holds(order)) topic.kind = trace::FindingKind::kToleratedRace;

  const bool counted = std::ranges::count(raced_with_, earlier.access->line) > 0;
  if (!counted && topic.kind == kind_) raced_with_.push_back(earlier.access->line);
  ledger_->add(topic, {counted ? 0U : 1U}, [&](trace::Finding& finding) {
    finding.witnesses =
        race_witnesses(witness_of(earlier.block->name, *earlier.access, earlier.lane),
                       witness_of(later.block->name, *later.access, later.lane));
  });
}

void RaceFinder::remember(Group& group, const AccessLane& access) {
  const bool stores = is_store(group.role);
  if (stores) {
    group.one_value &= group.first == 0 || group.value == access.value();
    group.value = access.value();
  }
  if (entries_[group.first].placed.access == access.access) {
    entries_[group.first].lanes |= trace::lane_bit(access.lane);
    return;
  }
  Entry entry{access, trace::lane_bit(access.lane)};
  std::uint32_t place = 0;
  while (group.first != 0) {
    Entry& old = entries_[group.first];
    for (const int lane : Lanes{old.lanes}) {
      const AccessLane earlier{old.placed, lane};
      if (!holds(ordering(earlier, access))) break;
      old.lanes &= ~trace::lane_bit(lane);
      entry.overwrote |= stores && same_thread(earlier, access) &&
                         (old.overwrote || earlier.value() != access.value());
    }
    if (old.lanes != 0) break;
    place = std::exchange(group.first, old.next);
  }
  if (place == 0) {
    place = entries_.size();
    entries_.emplace_back();
  }
  entry.next = std::exchange(group.first, place);
  entries_[place] = entry;
}

}  // namespace warpwatch::analysis
