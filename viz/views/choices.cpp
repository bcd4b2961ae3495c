#include "viz/views/choices.hpp"

#include <algorithm>
#include <compare>
#include <set>
#include <tuple>
#include <utility>

#include "analysis/checks/costs/banks.hpp"
#include "analysis/checks/costs/sectors.hpp"
#include "analysis/models/warp_steps.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

/// Once there is a choice, no more blocks are begun after this many accesses in a launch, or in
/// all.
constexpr std::size_t kLaunchBudget = 50'000, kRunBudget = 300'000;

int waste_of(const analysis::WarpAccess& access, trace::Space space) {
  if (space == trace::Space::kConstant) {
    return static_cast<int>(analysis::lanes_by_address(access).size()) - 1;
  }
  if (space == trace::Space::kShared) {
    const analysis::PassCount passes = analysis::count_passes(access);
    return passes.actual - passes.best;
  }
  const analysis::SectorCount sectors = analysis::count_sectors(access);
  return sectors.actual - sectors.best;
}

class AccessSearch {
 public:
  AccessSearch(const Subject& subject, trace::Space space) : subject_(subject), space_(space) {}

  /// Returns how many accesses it weighed.
  std::size_t search(const trace::BlockLog& block) {
    std::size_t weighed = 0;
    // A loop that repeats an access repeats its cost.
    std::vector<const trace::WarpEvent*> latest(block.addresses.size());
    for (trace::EventIndex index = 0; index < block.events.size(); ++index) {
      const trace::WarpEvent& event = block.events[index];
      if (!is_wanted(event)) continue;
      const trace::WarpEvent* before = std::exchange(latest[event.addresses], &event);
      if (before && before->site == event.site && before->mask == event.mask &&
          before->line == event.line && before->warp <= event.warp) {
        continue;
      }
      ++weighed;
      weigh(block, index);
    }
    return weighed;
  }

  std::optional<AccessChoice> best;

 private:
  /// Atomics on shared memory queue by another rule than that of the banks.
  bool is_wanted(const trace::WarpEvent& event) const {
    const trace::Site& site = subject_.trace.site(event);
    return site.is_access() && subject_.selection.warp.value_or(event.warp) == event.warp &&
           (site.kind != trace::SiteKind::kAtomic || space_ != trace::Space::kShared);
  }

  void weigh(const trace::BlockLog& block, trace::EventIndex index) {
    const trace::WarpEvent& event = block.events[index];
    const auto access = analysis::warp_access(subject_.trace, block, event, space_);
    if (access.mask == 0) return;
    const AccessChoice next{{&block, index, trace::first_lane(access.mask)},
                            event.line == subject_.selection.line,
                            waste_of(access, space_)};
    const int lanes = trace::lane_count(access.mask);
    // One ldmatrix or stmatrix is an event for each of its matrices, and they waste alike.
    const trace::Matrix& matrix = subject_.trace.site(event).matrix;
    const int pieces =
        matrix.role == trace::MatrixRole::kEightByEight ? std::max<int>(matrix.m / 8, 1) : 1;
    const std::tuple score(next.on_selected_line, pieces * next.waste, lanes > 1, access.is_load,
                           lanes);
    // Of equals, the lowest warp of the first block, whichever ran first.
    const bool is_lower =
        best && best->access.block == &block && event.warp < best->access.event().warp;
    if (best && (score < best_score_ || (score == best_score_ && !is_lower))) return;
    best = next;
    best_score_ = score;
  }

  const Subject& subject_;
  trace::Space space_;
  std::tuple<bool, int, bool, bool, int> best_score_;
};

/// What one warp's branches came to.
struct Disagreement {
  bool on_selected_line = false, splits = false;
  /// Threads that were masked off, summed over its events.
  std::uint64_t sat_out = 0;

  auto operator<=>(const Disagreement&) const = default;
};

std::vector<Disagreement> disagreements(const Subject& subject, const trace::BlockLog& block) {
  const trace::Dim3 shape = subject.trace.launches[block.launch].block;
  std::vector<Disagreement> warps(trace::warps_in(shape));
  for (const trace::WarpEvent& event : block.events) {
    Disagreement& own = warps[event.warp];
    if (analysis::diverges(subject.trace, event)) {
      own.splits = true;
      own.on_selected_line |= event.line == subject.selection.line;
    }
    if (own.splits) {
      own.sat_out += trace::lane_count(trace::lanes_in(shape, event.warp) & ~event.mask);
    }
  }
  return warps;
}

}  // namespace

std::optional<AccessChoice> dearest_access(const Subject& subject,
                                           const std::vector<const trace::BlockLog*>& blocks,
                                           trace::Space space) {
  AccessSearch search(subject, space);
  std::size_t spent = 0, spent_before_launch = 0;
  trace::LaunchId launch = trace::kNone;
  for (const trace::BlockLog* block : blocks) {
    if (std::exchange(launch, block->launch) != block->launch) spent_before_launch = spent;
    if (search.best && (spent > kRunBudget || spent - spent_before_launch > kLaunchBudget)) {
      continue;
    }
    spent += search.search(*block);
  }
  return search.best;
}

WarpChoice most_divergent_warp(const Subject& subject,
                               const std::vector<const trace::BlockLog*>& blocks) {
  const std::optional<trace::WarpIndex> wanted = subject.selection.warp;
  WarpChoice best{blocks.front(), wanted.value_or(0)};
  Disagreement most;
  for (const trace::BlockLog* block : blocks) {
    const std::vector<Disagreement> warps = disagreements(subject, *block);
    for (trace::WarpIndex warp = 0; warp < warps.size(); ++warp) {
      if (wanted.value_or(warp) != warp || warps[warp] <= most) continue;
      best = {block, warp};
      most = warps[warp];
    }
  }
  return best;
}

std::optional<int> typical_thread(const Subject& subject, const trace::BlockLog& block) {
  std::vector<trace::LaneMask> busy(trace::warps_in(subject.trace.launches[block.launch].block));
  for (const trace::WarpEvent& event : block.events) {
    if (subject.trace.site(event).is_access()) busy[event.warp] |= event.mask;
  }
  for (trace::WarpIndex warp = 0; warp < busy.size(); ++warp) {
    if (busy[warp] == 0 || subject.selection.warp.value_or(warp) != warp) continue;
    const std::vector<int> lanes = lanes_of(busy[warp]);
    return warp * trace::kWarpSize + lanes[std::min<std::size_t>(2, lanes.size() - 1)];
  }
  return {};
}

const trace::BlockLog* first_block_with(
    const Subject& subject, const std::vector<const trace::BlockLog*>& blocks,
    const std::function<bool(const trace::BlockLog&, const trace::WarpEvent&)>& is_wanted) {
  const auto has_one = [&](const trace::BlockLog& block) {
    return std::ranges::any_of(
        block.events, [&](const trace::WarpEvent& event) { return is_wanted(block, event); });
  };
  for (const trace::Finding* finding : findings_in_turn(subject)) {
    if (!finding->is_error() || finding->witnesses.empty()) continue;
    const trace::Witness& witness = finding->witnesses[0];
    const auto own = std::ranges::find_if(blocks, [&](const trace::BlockLog* block) {
      return block->launch == witness.launch && block->block == witness.block;
    });
    if (own != blocks.end() && has_one(**own)) return *own;
  }
  std::set<trace::KernelId> tried;
  for (const trace::BlockLog* block : blocks) {
    if (tried.insert(subject.trace.launches[block->launch].kernel).second && has_one(*block)) {
      return block;
    }
  }
  return nullptr;
}

}  // namespace warpwatch::viz
