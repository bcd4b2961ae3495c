#include "analysis/time/access_cost.hpp"

#include <algorithm>
#include <bit>

#include "analysis/checks/costs/sectors.hpp"
#include "analysis/time/figures.hpp"
#include "base/rounding.hpp"

namespace warpwatch::analysis {
namespace {

/// The wide access that this one becomes a part of, or itself.
WarpAccess widened(WarpAccess access, Adjacent run) {
  for (const std::uint32_t width : {16U, 8U}) {
    const std::uint64_t within = access.addresses[trace::first_lane(access.mask)] % width;
    bool fits =
        access.width < width && within <= run.before && width - access.width - within <= run.after;
    for (const int lane : trace::Lanes{fits ? access.mask : 0}) {
      fits &= access.addresses[lane] % width == within;
    }
    if (!fits) continue;
    for (std::uint64_t& address : access.addresses) address -= within;
    access.width = width;
    break;
  }
  return access;
}

/// The most lanes that go to one place, where `place` gives a lane's.
template <typename Place>
int most_alike(const WarpAccess& access, Place place) {
  trace::PerLane<std::uint64_t> places;
  auto end = places.begin();
  for (const int lane : trace::Lanes{access.mask}) *end++ = place(access.addresses[lane]);
  std::sort(places.begin(), end);
  int most = 1;
  for (auto at = places.begin(); end - at > most;) {
    *at == at[most] ? static_cast<void>(++most) : static_cast<void>(++at);
  }
  return most;
}

}  // namespace

void find_lines(const WarpAccess& access, bool counts_turns, std::vector<LineUse>& lines) {
  trace::PerLane<std::uint64_t> sorted;
  auto end = sorted.begin();
  for (const int lane : trace::Lanes{access.mask}) *end++ = access.addresses[lane];
  if (!std::is_sorted(sorted.begin(), end)) std::sort(sorted.begin(), end);
  std::uint32_t alike = 0, in_sector = 0;
  for (auto at = sorted.begin(); at != end; ++at) {
    if (at == sorted.begin() || lines.back().line != *at / kLineBytes) {
      lines.push_back({*at / kLineBytes});
    }
    lines.back().sectors |= 1U << *at % kLineBytes / kSectorBytes;
    alike = at != sorted.begin() && *at == at[-1] ? alike + 1 : 1;
    if (!counts_turns) continue;
    if (at == sorted.begin() || *at / kSectorBytes != at[-1] / kSectorBytes) in_sector = 0;
    lines.back().turns += alike > in_sector ? 1 : 0;
    in_sector = std::max(in_sector, alike);
    lines.back().most_alike = std::max(lines.back().most_alike, alike);
  }
}

SharedCost cost_of_shared(const WarpAccess& access, const PlannedInstruction& code) {
  const WarpAccess wide = widened(access, code.adjacent);
  return {static_cast<double>(access.width) / wide.width, count_passes(wide)};
}

int weigh_shared(const SharedCost& cost, Work& work) {
  const auto& [share, passes] = cost;
  work[Count::kInstructions] -= 1 - share;
  work[Count::kSharedPasses] += share * passes.actual;
  work[Count::kExtraSharedPasses] += share * (passes.actual - passes.best);
  return passes.actual;
}

int weigh_shared_atomic(const WarpAccess& access, const trace::Site& site,
                        const PlannedInstruction& code, double warps, Work& work) {
  // There is an instruction for integers of 32 bits. Others try to swap their sum in until it
  // works.
  if (site.scalar == trace::Scalar::kFloat ||
      (site.width == 8 && site.atomic < trace::AtomicOp::kExchange)) {
    const int trips = most_alike(access, std::identity());
    // Where many lanes of one warp meet, so do those of all warps, and they succeed one at a time.
    const double crowding = std::min(trips * trips / 64.0, 1.0) * warps / 32;
    const int passes =
        static_cast<int>(std::max(kH100.shared_retry_passes * count_passes(access).actual,
                                  crowding * kH100.shared_retry_latency));
    work[Count::kInstructions] += 4 * trips;
    work[Count::kSharedAtomicPasses] += passes * trips;
    work[Count::kExtraSharedAtomicPasses] += passes * (trips - 1);
    return trips * static_cast<int>(kH100.shared_latency + 8);
  }
  const int passes = code.is_combined || code.counts_lanes ? count_passes(access).actual
                                                           : most_alike(access, bank_of);
  work[Count::kSharedAtomicPasses] += passes;
  work[Count::kExtraSharedAtomicPasses] += passes - 1;
  return passes;
}

int weigh_global(const WarpAccess& access, const trace::Site& site, std::span<const LineUse> lines,
                 Work& work) {
  // L1 has the banks of shared memory, and looks up only so many lines in a cycle.
  const PassCount banks = count_passes(access);
  const int passes = std::max(
      banks.actual, divide_up<int>(lines.size(), static_cast<int>(kH100.l1_lines_per_cycle)));
  work[Count::kL1Passes] += passes;
  work[Count::kExtraL1Passes] += passes - banks.best;
  if (site.kind == trace::SiteKind::kLoad) return passes;

  const int least = divide_up<int>(trace::lane_count(access.mask) * access.width, kSectorBytes);
  const int least_lines = divide_up<int>(least, kLineBytes / kSectorBytes);
  int sectors = 0, requests = 0;
  for (const LineUse& use : lines) {
    sectors += std::max<int>(std::popcount(use.sectors), use.turns);
    ++requests;
  }
  const bool is_store = site.kind == trace::SiteKind::kStore;
  work[is_store ? Count::kL2Writes : Count::kL2Atomics] += sectors;
  if (is_store) work[Count::kExtraL2Writes] += std::max(sectors - least, 0);
  work[Count::kL2Requests] += requests;
  work[Count::kExtraL2Requests] += std::max(requests - least_lines, 0);
  return passes;
}

int weigh_constant(const WarpAccess& access, const PlannedInstruction& code, Work& work) {
  if (code.cost.instructions == 0) return 0;
  const int turns = static_cast<int>(lanes_by_address(access).size());
  // One address for the whole warp takes a path of its own, which is twice as quick.
  work[Count::kConstantTurns] += turns == 1 ? 0.5 : turns;
  return turns;
}

}  // namespace warpwatch::analysis
