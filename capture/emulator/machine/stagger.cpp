// A GPU promises no order of warps, and the mixed schedule picks orders that show it. Warp 0 tends
// to fill a cell for the others or to collect their results, so it is neither first nor last. Now
// and then one warp lags by more than a global load takes, so that it is still reading a tile when
// the others refill it.
#include "capture/emulator/machine/stagger.hpp"

#include <algorithm>
#include <numeric>

namespace warpwatch::emulator {
namespace {

constexpr Cycles kSpread = 160;
constexpr Cycles kLag = 2 * hardware::kDramLatency;

bool has_straggler(trace::BlockIndex block, std::uint64_t phase, Random& random) {
  return (block == 0 && phase < 4) || random.below(64) == 0;
}

}  // namespace

std::array<Cycles, kWarpSize> stagger(trace::Schedule schedule, std::uint32_t warps,
                                      trace::BlockIndex block, std::uint64_t phase,
                                      Random& random) {
  std::array<Cycles, kWarpSize> delays{};
  if (schedule != trace::Schedule::kMixed || warps < 2) return delays;

  std::array<std::uint32_t, kWarpSize> order{};
  const auto end = order.begin() + warps;
  std::iota(order.begin(), end, 0);
  for (std::uint32_t at = warps - 1; at > 0; --at) {
    std::swap(order[at], order[random.below(at + 1)]);
  }
  if (warps > 2) {
    std::iter_swap(std::find(order.begin(), end, 0), order.begin() + 1 + random.below(warps / 2));
    // The last round of a tree reduction that spans warps reads what warp 1 wrote.
    if (phase < 2) std::iter_swap(std::find(order.begin(), end, 1), end - 1);
  }
  for (std::uint32_t rank = 0; rank < warps; ++rank) {
    delays[order[rank]] = kSpread * rank / (warps - 1);
  }
  if (has_straggler(block, phase, random)) delays[order[warps - 1]] += kLag;
  return delays;
}

}  // namespace warpwatch::emulator
