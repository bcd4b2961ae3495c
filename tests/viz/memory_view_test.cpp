// The memory view finds the shape of a block's accesses, and says what the values say.
#include <gmock/gmock.h>

#include "analysis/models/merge_tree.hpp"
#include "base/error.hpp"
#include "tests/support/trace_builder.hpp"
#include "tests/viz/scene_checks.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using trace::SiteKind;

int zero(int /*thread*/) { return 0; }

std::string aspect(const trace::Trace& trace) {
  return Picture(trace, "memory").view().story().aspect;
}

/// Sums ones, of which `filled` were stored, over 32 cells.
trace::Trace sum_of_ones(int filled) {
  TraceBuilder build;
  const auto cells = build.shared("s", {32});
  build.launch({1}, {32}).all_warps(trace::lanes_in({static_cast<std::uint32_t>(filled)}, 0));
  build.store(2, cells, own, [](int) { return 1; }).barrier(3);
  for (int gap = 16; gap > 0; gap /= 2) {
    build.all_warps((1U << gap) - 1).load(5, cells, own).load(5, cells, [=](int t) {
      return t + gap;
    });
    build.store(5, cells, own, [=](int) { return 32 / gap; }).barrier(6);
  }
  return build.finish();
}

TEST(MemoryView, ShowsAReductionAsItsTree) {
  const trace::Trace trace = sum_of_ones(32);
  const Picture picture(trace, "memory");
  EXPECT_EQ(picture.view().story().aspect, "memory/tree");
  EXPECT_EQ(picture.caption("round 1"), "Round 1: 16 threads each fold one cell into another.");
  EXPECT_EQ(picture.caption("round 5"), "After 5 rounds, s[0] holds 32, made from 32 values.");
  EXPECT_EQ(picture.view().story().cost, 15);
}

TEST(MemoryView, MarksTheRoundThatReadsAnUnwrittenCell) {
  const trace::Trace trace = sum_of_ones(20);
  EXPECT_EQ(Picture(trace, "memory").caption("round 1"),
            "In round 1, thread 4 reads s[20], which nobody has written.");
}

TEST(MergeTree, IsNotALoopThatOnlyShiftsItsArray) {
  TraceBuilder build;
  const auto cells = build.shared("s", {33});
  build.launch({1}, {32}).store(2, cells, own).barrier(3);
  for (int trip = 0; trip < 6; ++trip) {
    build.load(5, cells, [](int t) { return (t + 1) % 32; })
        .barrier(6)
        .store(7, cells, own)
        .barrier(8);
  }
  const trace::Trace trace = build.finish();
  EXPECT_FALSE(analysis::find_merge_tree(trace, trace.blocks[0]));
}

TEST(MemoryView, ClaimsNoFoldOfShufflesThatTheValuesDoNotProve) {
  TraceBuilder build;
  const auto out = build.global("out", 32);
  build.launch({1}, {32});
  for (const int gap : {1, 2}) build.shuffle(4, trace::kAllLanes, [=](int t) { return t ^ gap; });
  build.store(5, out, own);
  const trace::Trace trace = build.finish();
  const Picture picture(trace, "memory");
  EXPECT_EQ(picture.view().story().aspect, "memory/shuffles");
  EXPECT_THAT(picture.caption("round 2"), HasSubstr("lane 0 takes lane 2's value"));
}

TEST(MemoryView, CountsTheUpdatesThatAPlainAdditionLoses) {
  TraceBuilder build;
  const auto count = build.global("count", 1);
  build.launch({1}, {64});
  for (const int warp : {0, 1}) {
    build.warp(warp).load(3, count, zero).store(3, count, zero, [=](int) { return warp + 1; });
  }
  const trace::Trace trace = build.finish();
  EXPECT_THAT(Picture(trace, "memory").caption("end"), HasSubstr("62 of 64 updates were lost"));
}

TEST(MemoryView, DoesNotPraiseTheAtomicsOfAKernelThatHangs) {
  TraceBuilder build;
  const auto lock = build.global("lock", 1);
  build.launch({1}, {64}).atomic(3, trace::AtomicOp::kCompareAndSwap, lock, zero, zero);
  trace::Trace trace = build.finish();
  trace.observed = {{.kind = trace::FindingKind::kHang, .witnesses = {{.line = 3, .launch = 0}}}};
  EXPECT_THAT(Picture(trace, "memory/queue").caption("end"), HasSubstr("has not ended"));
}

TEST(MemoryView, QueuesAtomicsAndLosesNone) {
  TraceBuilder build;
  const auto count = build.global("count", 1);
  build.launch({1}, {64}).atomic(3, trace::AtomicOp::kAdd, count, zero, [](int) { return 1; });
  const trace::Trace trace = build.finish();
  const Picture picture(trace, "memory");
  EXPECT_THAT(picture.caption("turn 1"), HasSubstr("from 0 to 32"));
  EXPECT_THAT(picture.caption("end"), HasSubstr("All 64 updates counted"));
}

TEST(MemoryView, SaysThatAnAtomicWhichAddsNothingLeavesTheCell) {
  TraceBuilder build;
  const auto count = build.global("count", 1);
  build.launch({1}, {64}).atomic(3, trace::AtomicOp::kAdd, count, zero, zero);
  const trace::Trace trace = build.finish();
  EXPECT_THAT(Picture(trace, "memory").caption("turn 1"), HasSubstr("they leave it at 0"));
}

TEST(MemoryView, CreditsASharedQueueOnlyIfEachBlockSendsOneUpdate) {
  for (const trace::LaneMask senders : {1U, 3U}) {
    TraceBuilder build;
    const auto own_count = build.shared("own", {1}), count = build.global("count", 1);
    const auto one = [](int) { return 1; };
    build.launch({2}, {32});
    for (const int block : {0, 1}) {
      build.block(block).atomic(3, trace::AtomicOp::kAdd, own_count, zero, one);
      build.warp(0, senders).atomic(4, trace::AtomicOp::kAdd, count, zero, one);
    }
    const trace::Trace trace = build.finish();
    EXPECT_THAT(Picture(trace, "memory").caption("end"),
                HasSubstr(senders == 1 ? "only 2 meet" : "All 4 updates counted"));
  }
}

TEST(MemoryView, SeesNoLossWhereThreadsTakeTurns) {
  TraceBuilder build;
  const auto count = build.shared("count", {1});
  build.launch({1}, {4}).thread(0).store(2, count, zero, zero).barrier(3);
  for (int t = 0; t < 4; ++t) {
    build.thread(t)
        .load(4, count, zero)
        .store(4, count, zero, [=](int) { return (t + 1) % 2; })
        .barrier(5);
  }
  EXPECT_EQ(aspect(build.finish()), "memory/cells");
}

TEST(MemoryView, ShowsWhyPaddingCuresAColumn) {
  std::vector<std::string> captions;
  for (const std::uint32_t width : {32, 33}) {
    TraceBuilder build;
    const auto tile = build.shared("tile", {32, width});
    build.launch({1}, {32, 32}).store(3, tile, [=](int t) { return t / 32 * width + t % 32; });
    build.barrier(4).load(5, tile, [=](int t) { return t % 32 * width + t / 32; });
    const trace::Trace trace = build.finish();
    captions.push_back(Picture(trace, "memory").caption("read"));
  }
  EXPECT_THAT(captions, ElementsAre("Warp 0 reads a column, which lies in one bank: 32 passes.",
                                    "Warp 0 reads a column, which lies in 32 banks: one pass."));
}

TEST(MemoryView, LeadsFromAnEarlyReadToTheLateWrite) {
  TraceBuilder build;
  const auto cells = build.shared("s", {64});
  const auto out = build.global("out", 64);
  build.launch({1}, {64});
  for (const int warp : {0, 1}) {
    build.warp(warp)
        .store(3, cells, own)
        .load(5, cells, [](int t) { return 63 - t; })
        .store(5, out, own);
  }
  const trace::Trace trace = build.finish();
  const Picture picture(trace, "memory");
  EXPECT_EQ(picture.caption("the read"), "Thread 0 reads s[63] before warp 1's write has landed.");
  EXPECT_EQ(picture.caption("the late write"),
            "Only now does warp 1 write 64 to s[63]: too late for warp 0.");
  EXPECT_THAT(picture.caption("end"), HasSubstr("32 reads went wrong"));
}

TEST(MemoryView, SeesAValueOverwrittenPastASwitchedOffBarrier) {
  TraceBuilder build;
  const auto cells = build.shared("s", {64});
  const auto mirrored = [](int t) { return 63 - t; };
  build.launch({1}, {64}).store(3, cells, own).barrier(4);
  build.warp(0).load(5, cells, mirrored).emit({.kind = SiteKind::kSwitchedOff, .line = 6});
  build.store(3, cells, own, [](int t) { return 100 + t; });
  build.warp(1).load(5, cells, mirrored);
  const trace::Trace trace = build.finish();
  EXPECT_EQ(Picture(trace, "memory").caption("the read"),
            "Thread 32 reads s[31] and gets 131, which warp 0 meant for later.");
}

TEST(MemoryView, FollowsAValueIntoTheNextLaunch) {
  TraceBuilder build;
  const auto data = build.global("data", 64);
  build.launch({2}, {32}).store(3, data, own).block(1).store(3, data, [](int t) { return 32 + t; });
  build.launch({2}, {32}).load(8, data, [](int t) { return 32 + t; });
  const trace::Trace trace = build.finish();
  EXPECT_EQ(Picture(trace, "memory").caption("the read"),
            "In the next launch, block 0 reads data[32] and gets the 1 that block 1 wrote.");
}

TEST(MemoryView, GivesTheAspectAskedForOrElseItsOwn) {
  const trace::Trace trace = sum_of_ones(32);
  EXPECT_EQ(Picture(trace, "memory/cells").view().story().aspect, "memory/cells");
  EXPECT_EQ(Picture(trace, "memory/queue").view().story().aspect, "memory/tree");
  EXPECT_THROW(Picture(trace, "memory/nothing"), Error);
}

TEST(MemoryView, ShowsAScanWhoseIdleThreadsStoreTheirOwnValues) {
  TraceBuilder build;
  const auto cells = build.shared("s", {32});
  build.launch({1}, {32}).store(2, cells, own, [](int) { return 1; }).barrier(3);
  for (int gap = 1; gap < 32; gap *= 2) {
    build.all_warps(trace::kAllLanes << gap).load(5, cells, [=](int t) { return t - gap; });
    build.barrier(6).load(7, cells, own);
    build.store(7, cells, own, [=](int t) { return std::min(t + 1, 2 * gap); }).barrier(8);
  }
  const trace::Trace trace = build.finish();
  EXPECT_EQ(Picture(trace, "memory").caption("round 5"),
            "After 5 rounds, s[31] holds 32, made from 32 values.");
}

TEST(MemoryView, GivesBothNamesOfABufferThatTwoLaunchesSwap) {
  TraceBuilder build;
  build.global("old", 32);
  const auto fresh = build.global("fresh", 32);
  build.launch({1}, {32}).store(3, fresh, own);
  build.launch({1}, {32}).load(3, fresh, own);
  trace::Trace trace = build.finish();
  std::swap(trace.launches[1].arguments[0], trace.launches[1].arguments[1]);
  const Picture picture(trace, "memory");
  EXPECT_THAT(picture.caption("the read"), HasSubstr("reads old[0]"));
  EXPECT_THAT(texts_of(picture.at(0)), HasSubstr("\nold[ ]\nglobal · fresh to the other launch"));
}

}  // namespace
}  // namespace warpwatch::testing
