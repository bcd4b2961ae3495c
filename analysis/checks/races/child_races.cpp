#include "analysis/checks/races/child_races.hpp"

#include <algorithm>

#include "analysis/checks/races/races.hpp"

namespace warpwatch::analysis {
namespace {

/// Their lanes take up to some 200 megabytes.
constexpr std::size_t kMostAccessesOfAParent = 1 << 18;
constexpr std::int64_t kWidestAccess = 16;

}  // namespace

ChildRaceCheck::ChildRaceCheck(const trace::Trace& trace, Ledger& ledger)
    : trace_(trace),
      ledger_(ledger),
      has_launches_(std::ranges::count(trace.sites, trace::SiteKind::kLaunch, &trace::Site::kind) >
                    0) {}

void ChildRaceCheck::begin(const trace::Operation& operation) {
  if (!has_launches_) return;
  if (parents_.contains(open_) && parents_[open_].launchers.empty()) parents_.erase(open_);
  open_ = operation.launch;
  rivals_.clear();
  if (open_ == trace::kNone || trace_.launches[open_].origin.parent == trace::kNone) {
    return parents_.clear();
  }
  for (trace::LaunchId child = open_; trace_.launches[child].origin.parent != trace::kNone;
       child = trace_.launches[child].origin.parent) {
    const trace::LaunchOrigin& origin = trace_.launches[child].origin;
    const auto found = parents_.find(origin.parent);
    if (origin.is_tail || found == parents_.end()) continue;
    Parent& parent = found->second;
    if (parent.first_child == trace::kNone) sort_touches(origin.parent, parent, child);
    const auto launcher = parent.launchers.find(child - parent.first_child);
    if (parent.accesses > kMostAccessesOfAParent || launcher == parent.launchers.end()) {
      ledger_.add(trace::Gap{trace::GapKind::kTooLarge, origin.line});
    } else {
      rivals_.emplace_back(&parent, launcher->second);
    }
  }
}

void ChildRaceCheck::sort_touches(trace::LaunchId id, Parent& parent, trace::LaunchId child) const {
  while (trace_.launches[child - 1].origin.parent == id) --child;
  parent.first_child = child;
  for (std::uint32_t block = 0; block < parent.blocks.size(); ++block) {
    const std::vector<StridedAccess>& accesses = parent.blocks[block].global_accesses;
    for (std::uint32_t at = 0; at < accesses.size(); ++at) {
      std::vector<Touch>& touches =
          parent.touches[{accesses[at].first.region(), accesses[at].role}];
      for (const int lane : trace::Lanes{accesses[at].lanes}) {
        touches.push_back({accesses[at].offset(lane), block, at, lane});
      }
    }
  }
  for (auto& [key, touches] : parent.touches) std::ranges::stable_sort(touches, {}, &Touch::offset);
}

void ChildRaceCheck::add(const BlockSummary& block) {
  if (!has_launches_) return;
  for (const auto& [parent, launcher] : rivals_) {
    for (const StridedAccess& access : block.global_accesses) {
      compare(*parent, launcher, block, access);
    }
  }
  Parent& own = parents_[open_];
  own.accesses += block.global_accesses.size();
  for (const auto& [number, point] : block.launches) {
    own.launchers[number] = {static_cast<std::uint32_t>(own.blocks.size()), point};
  }
  if (own.accesses <= kMostAccessesOfAParent) own.blocks.push_back(block);
}

void ChildRaceCheck::compare(const Parent& parent, const Launcher& launcher,
                             const BlockSummary& block, const StridedAccess& access) {
  for (auto entry = parent.touches.lower_bound({access.first.region(), {}});
       entry != parent.touches.end() && entry->first.first == access.first.region(); ++entry) {
    if (!conflict(access.role, entry->first.second, false)) continue;
    const std::vector<Touch>& touches = entry->second;
    for (const int lane : trace::Lanes{access.lanes}) {
      const std::int64_t offset = access.offset(lane);
      for (auto touch =
               std::ranges::upper_bound(touches, offset - kWidestAccess, {}, &Touch::offset);
           touch != touches.end() && touch->offset < offset + access.width; ++touch) {
        const BlockSummary& its = parent.blocks[touch->block];
        const StridedAccess& other = its.global_accesses[touch->access];
        const bool is_ordered =
            touch->block == launcher.block &&
            its.order.before({other.thread(touch->lane), other.event}, launcher.point);
        if (is_ordered || touch->offset + other.width <= offset) continue;
        // A fence and an atomic may have handed it to the launching thread.
        if (its.uses_signals) {
          return ledger_.add(trace::Gap{trace::GapKind::kUnknownOrder, access.line});
        }
        return ledger_.add(
            {trace::FindingKind::kGlobalRace, trace::Cause::kWithParent, other.line, access.line},
            {}, [&](trace::Finding& finding) {
              finding.witnesses = race_witnesses(witness_of(its.name, other, touch->lane),
                                                 witness_of(block.name, access, lane));
            });
      }
    }
  }
}

}  // namespace warpwatch::analysis
