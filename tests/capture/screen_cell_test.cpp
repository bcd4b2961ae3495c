#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "capture/gpu/screen/cell.hpp"

namespace warpwatch::gpu::screen {
namespace {

struct Visit {
  Visitor by;
  Use use, use_in_grid;
};

bool race(const Visit& a, const Visit& b) {
  if (a.by.block != b.by.block) return (a.use_in_grid | b.use_in_grid) == kWrite;
  const bool is_ordered =
      a.by.barriers != b.by.barriers ||
      (a.by.warp == b.by.warp && (a.by.warp_syncs != b.by.warp_syncs || a.by.lane == b.by.lane));
  return !is_ordered && (a.use | b.use) == kWrite;
}

TEST(ScreenCell, SeesTheFirstRaceThatComparingAllPairsSees) {
  std::mt19937 random(1);
  const auto one_in = [&](std::uint32_t odds) -> std::uint32_t { return random() % odds == 0; };
  int races = 0, clean = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    Cell cell{};
    std::vector<Visit> visits;
    std::uint32_t barriers[2] = {}, warp_syncs[2][2] = {};
    bool has_raced = false;
    while (visits.size() < 6 && !has_raced) {
      const std::uint32_t block = one_in(8), warp = one_in(3);
      barriers[block] += one_in(3);
      warp_syncs[block][warp] += one_in(3);
      const auto use = static_cast<Use>(1 + random() % 3);
      const Visit next{{1 + block, barriers[block], warp, warp_syncs[block][warp], one_in(2)},
                       use,
                       use == kAtomic && one_in(4) != 0 ? kWrite : use};
      has_raced = std::ranges::any_of(visits, [&](const Visit& old) { return race(old, next); });
      ASSERT_EQ(visit(cell, next.by, next.use, next.use_in_grid), has_raced) << trial;
      visits.push_back(next);
    }
    ++(has_raced ? races : clean);
  }
  EXPECT_GT(races, 1000);
  EXPECT_GT(clean, 500);
}

}  // namespace
}  // namespace warpwatch::gpu::screen
