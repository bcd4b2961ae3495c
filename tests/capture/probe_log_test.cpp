#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "capture/gpu/decoder.hpp"
#include "capture/gpu/log_budget.hpp"

namespace warpwatch::gpu {
namespace {

using ::testing::ElementsAre;
using trace::Space;

/// One warp's log of records that take a row each.
class WarpLog {
 public:
  static constexpr int kCapacity = 8;

  WarpLog& pass(trace::LaneMask lanes, std::uint32_t clock, trace::SiteId site = 0) {
    for (const int lane : trace::Lanes{lanes}) {
      raw_.rows[kCapacity - raw_.summaries[lane].room--][lane] = {site, clock};
      ++raw_.summaries[lane].records;
    }
    return *this;
  }
  WarpLog& overflow(int lane, std::uint32_t dropped) {
    raw_.summaries[lane].records += dropped;
    return *this;
  }
  DecodedBlock decode() const { return decode_log(raw_, {{.line = 3}}, {32}, {}); }

 private:
  RawBlock raw_{.capacity = kCapacity,
                .summaries = std::vector(32, ThreadSummary{.room = kCapacity}),
                .rows = std::vector<Row>(kCapacity)};
};

std::vector<std::pair<std::uint64_t, trace::LaneMask>> clocks_and_masks(const DecodedBlock& block) {
  std::vector<std::pair<std::uint64_t, trace::LaneMask>> found;
  for (const trace::WarpEvent& event : block.log.events) {
    found.emplace_back(event.clock, event.mask);
  }
  return found;
}

TEST(Decoder, RegroupsDivergentLanesAcrossAWrapOfTheClock) {
  using ::testing::Pair;
  const DecodedBlock block =
      WarpLog().pass(~0U, 0xfffffff0).pass(~0xfU, 0xfffffffa).pass(0xf, 4).pass(~0U, 14).decode();
  EXPECT_THAT(clocks_and_masks(block),
              ElementsAre(Pair(0, ~0U), Pair(10, ~0xfU), Pair(20, 0xf), Pair(30, ~0U)));
  EXPECT_EQ(block.stray_records, 0U);
}

TEST(Decoder, CountsRecordsThatNameNoSite) {
  EXPECT_EQ(WarpLog().pass(~0U, 0).pass(0x3, 5, 7).decode().stray_records, 2U);
}

TEST(Decoder, EndsTheBlockWhereTheFirstLogFilled) {
  const DecodedBlock block =
      WarpLog().pass(~0U, 0).pass(1, 5).pass(~1U, 9).overflow(0, 100).decode();
  EXPECT_EQ(block.log.events.size(), 2U);
  EXPECT_EQ(block.log.dropped, 131U);
  EXPECT_EQ(block.stray_records, 0U);
}

TEST(AddressMap, PutsAnOverrunDownToTheNearestRegion) {
  AddressMap map;
  map.add(5, Space::kShared, 0, 128);
  map.add(6, Space::kShared, 256, 128);
  EXPECT_EQ(map.find_nearest(Space::kShared, 128), trace::Address(5, 128));
  EXPECT_EQ(map.find_nearest(Space::kShared, 252), trace::Address(6, -4));
  EXPECT_EQ(map.find_nearest(Space::kShared, std::uint64_t{0} - 4), trace::Address(5, -4));
  EXPECT_EQ(map.find(Space::kShared, 128).region(), trace::unmapped_region(Space::kShared));
  EXPECT_EQ(map.find_nearest(Space::kGlobal, 4).region(), trace::unmapped_region(Space::kGlobal));

  map.add(7, Space::kShared, 64, 256);
  EXPECT_EQ(map.find(Space::kShared, 300), trace::Address(7, 236));
}

RC_GTEST_PROP(LogBudget, ASpreadRunsFromTheFirstBlockToTheLast, ()) {
  const auto blocks =
      *rc::gen::inRange<std::uint64_t>(2, std::uint64_t{1} << *rc::gen::inRange(2, 30));
  const auto slots = *rc::gen::inRange<std::uint32_t>(2, std::min<std::uint64_t>(blocks, 2048) + 1);
  const std::uint64_t spread = spread_for(blocks, slots);
  RC_ASSERT(block_in_slot(spread, slots - 1) == blocks - 1);
  for (std::uint32_t slot = 1; slot < slots; ++slot) {
    const std::uint64_t gap = block_in_slot(spread, slot) - block_in_slot(spread, slot - 1);
    RC_ASSERT(gap - (blocks - 1) / (slots - 1) <= 1U);
  }
}

RC_GTEST_PROP(LogBudget, LogsNeverOutgrowTheirRoom, ()) {
  const auto room =
      *rc::gen::inRange<std::uint64_t>(512, std::uint64_t{1} << *rc::gen::inRange(10, 32));
  const KernelPlan plan{.row_bound = *rc::gen::element(0U, 9U, 100000U)};
  const auto wanted = *rc::gen::inRange<std::uint64_t>(1, 100000);
  const LogShape shape = shape_logs(plan, {*rc::gen::inRange(1U, 1025U)}, wanted, room);
  RC_ASSERT(shape.bytes() <= room);
  RC_ASSERT(shape.slots <= wanted);
}

TEST(LogBudget, KeepsAllThatFitsAndElseBothEnds) {
  const std::vector<std::uint64_t> sizes(5, 10);
  EXPECT_THAT(slots_to_keep(sizes, 50), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(slots_to_keep(sizes, 39), ElementsAre(0, 2, 4));
  EXPECT_THAT(slots_to_keep(sizes, 9), ElementsAre());
}

TEST(Arena, ReusesWhatComesBack) {
  Arena arena(100);
  const std::uint64_t first = arena.take(60);
  EXPECT_EQ(arena.take(30), 60U);
  EXPECT_EQ(arena.largest_gap(), 10U);
  arena.give_back(first);
  EXPECT_EQ(arena.take(60), 0U);
}

}  // namespace
}  // namespace warpwatch::gpu
