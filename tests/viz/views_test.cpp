// The barrier, divergence, banks and streams views say what the events say.
#include <gmock/gmock.h>

#include "analysis/models/barrier_rounds.hpp"
#include "analysis/models/bursts.hpp"
#include "analysis/models/shared_history.hpp"
#include "analysis/models/warp_steps.hpp"
#include "tests/support/trace_builder.hpp"
#include "tests/viz/scene_checks.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using trace::OperationKind;

TEST(BarrierView, NamesWhoWaitsAndForWhom) {
  TraceBuilder build;
  build.launch({1}, {128}).all_warps().step(2);
  for (const int warp : {2, 0, 3, 1}) build.warp(warp).wait(1000).arrive(3);
  build.all_warps().release(3);
  const trace::Trace trace = build.finish();
  const Picture picture(trace, "barrier");
  EXPECT_EQ(picture.caption("first arrival"),
            "Warp 2 is first, and waits. Nobody passes until warps 0, 1 and 3 arrive too.");
  EXPECT_EQ(picture.caption("last arrival"),
            "Warp 1 arrives last. Now all 4 warps are at the barrier.");
  EXPECT_THAT(picture.caption("end"), HasSubstr("Warp 2 waited longest"));

  for (std::size_t step = 1; step <= picture.view().steps(); ++step) {
    const auto waiting = [&](std::size_t at) {
      return std::ranges::count(picture.view().marks(at).markers, viz::Role::kWaiting,
                                &viz::Marker::role);
    };
    if (waiting(step) < waiting(step - 1)) {
      EXPECT_EQ(waiting(step - 1), 4);
      EXPECT_EQ(waiting(step), 0) << "the barrier opens once for all";
    }
  }
}

TEST(BarrierView, DoesNotPassTwoBarriersOffAsOne) {
  TraceBuilder build;
  build.launch({1}, {64}).warp(0).arrive(3).warp(1).arrive(5);
  build.warp(0).release(3).warp(1).release(5);
  const trace::Trace trace = build.finish();
  EXPECT_THAT(Picture(trace, "barrier").caption("different barriers"), HasSubstr("lines 3 and 5"));
}

TEST(BarrierRounds, DoNotAwaitAWarpThatExited) {
  TraceBuilder build;
  build.launch({1}, {96}).warp(1).exit(2);
  build.barrier(3).barrier(4);
  const trace::Trace trace = build.finish();
  const auto rounds = analysis::find_barrier_rounds(trace, trace.blocks[0]);
  ASSERT_EQ(rounds.size(), 2U);
  EXPECT_THAT(rounds[1].awaited(0), ElementsAre(0, 2));
  EXPECT_GT(rounds[1].opened, rounds[1].last_arrival);
}

/// Two warps swap values twice, and warp 0 may run ahead in the second round.
trace::Trace two_swaps(bool with_barrier) {
  TraceBuilder build;
  const auto cells = build.shared("s", {64});
  const auto mirror = [](int t) { return 63 - t; };
  const auto fresh = [](int t) { return 100 + t; };
  build.launch({1}, {64})
      .all_warps()
      .store(2, cells, own)
      .barrier(3)
      .load(4, cells, mirror)
      .barrier(5);
  if (with_barrier) {
    build.store(6, cells, own, fresh).barrier(7).load(8, cells, mirror);
    return build.finish();
  }
  for (const int warp : {0, 1}) {
    build.warp(warp)
        .store(6, cells, own, fresh)
        .emit({.kind = trace::SiteKind::kSwitchedOff, .line = 7});
    build.load(8, cells, mirror);
  }
  return build.finish();
}

TEST(BarrierView, ShowsAStaleReadBehindASwitchedOffBarrier) {
  const trace::Trace safe = two_swaps(true), racy = two_swaps(false);
  EXPECT_THAT(analysis::shared_histories(safe, safe.blocks[0]).at(0).early_reads, IsEmpty());
  const Picture picture(racy, "barrier");
  EXPECT_EQ(picture.caption("an early read"), "Thread 0 reads s[63] before warp 1 has written it.");
  EXPECT_THAT(picture.caption("end"), HasSubstr("32 reads came too early"));
}

TEST(DivergenceView, FollowsNestedSplitsToTheirRejoins) {
  TraceBuilder build;
  build.launch({1}, {32}).all_warps().step(2).branch(2, [](int t) { return t >= 16; });
  build.warp(0, 0xffff).step(3).branch(3, [](int t) { return t >= 8; });
  build.warp(0, 0xff)
      .step(4)
      .warp(0, 0xffff)
      .step(5)
      .warp(0, 0xffff0000)
      .step(7)
      .all_warps()
      .step(8);
  const trace::Trace trace = build.finish();
  const analysis::WarpSteps way = analysis::trace_warp(trace, trace.blocks[0], 0);
  ASSERT_EQ(way.splits.size(), 2U);
  EXPECT_EQ(way.steps[way.splits[0].rejoin].line, 8U);
  EXPECT_EQ(way.steps[way.splits[1].rejoin].line, 5U);
  EXPECT_EQ(way.steps[2].depth, 2);

  const Picture picture(trace, "divergence");
  const std::string texts = texts_of(picture.at(picture.view().steps()));
  EXPECT_THAT(texts, HasSubstr("\n120 lane-steps did work\n"));
  EXPECT_THAT(texts, HasSubstr("\n63%\n"));
  EXPECT_THAT(texts, ::testing::Not(HasSubstr("\nelse\n"))) << "no source proves that there is one";
}

TEST(DivergenceView, LanesThatReturnDoNotRejoin) {
  TraceBuilder build;
  build.launch({1}, {32}).all_warps().step(2).branch(2, [](int t) { return t >= 20; });
  build.warp(0, 0xfff00000).exit(2).all_warps().step(3);
  const trace::Trace trace = build.finish();
  EXPECT_EQ(analysis::trace_warp(trace, trace.blocks[0], 0).splits.at(0).rejoin, trace::kNone);
}

TEST(BanksView, ShowsTheWorstAccessUnlessALineIsSelected) {
  TraceBuilder build;
  const auto tile = build.shared("tile", {32, 32});
  build.launch({1}, {32}).all_warps().store(2, tile, own).load(3, tile, [](int t) {
    return 32 * t;
  });
  build.load(4, tile, [](int) { return 5; });
  const trace::Trace trace = build.finish();
  const Picture worst(trace, "banks");
  EXPECT_EQ(worst.view().steps(), 32U);
  EXPECT_THAT(texts_of(worst.at(1)), HasSubstr("\ntile[1][0]\n"));
  EXPECT_THAT(Picture(trace, "banks", {.line = 4}).caption("pass 1"), HasSubstr("no conflict"));
}

TEST(StreamsView, MeasuresOverlapAndSkipsAWarmUp) {
  constexpr std::int64_t kMs = 1'000'000;
  TraceBuilder build;
  const trace::StreamId one = build.stream(), other = build.stream();
  build.enqueue(2, {.kind = OperationKind::kMemset, .time = {0, kMs}});
  build.enqueue(
      3, {.kind = OperationKind::kCopyToDevice, .stream = one, .time = {100 * kMs, 104 * kMs}});
  build.enqueue(
      4, {.kind = OperationKind::kCopyToHost, .stream = other, .time = {101 * kMs, 105 * kMs}});
  const trace::Trace trace = build.finish();
  EXPECT_EQ(analysis::find_bursts(trace).size(), 2U);
  const Picture picture(trace, "streams");
  EXPECT_EQ(picture.caption("2 at once"),
            "Two things at once: a copy to the GPU, a copy to the host.");
  EXPECT_THAT(texts_of(picture.at(0)),
              HasSubstr("\n3.00 ms\nless than the sum\nthe real saving may differ\n"));
}

TEST(Views, SayWhyTheyHaveNothingToShow) {
  TraceBuilder build;
  build.launch({1}, {32}).all_warps().step(2);
  trace::Trace trace = build.finish();
  EXPECT_THAT(texts_of(Picture(trace, "barrier").at(0)), HasSubstr("never call __syncthreads()"));
  trace.source.files[0].text = "__global__ void kernel() {\n}  // no __shared__ here";
  EXPECT_THAT(texts_of(Picture(trace, "banks").at(0)), HasSubstr("Only shared memory has banks"));
  trace.source.files[0].text = "__global__ void kernel() {\n__shared__ int flag;\nflag = 1;\n}";
  EXPECT_THAT(texts_of(Picture(trace, "banks").at(0)), HasSubstr("\nRun as written\n"));
  trace.blocks.clear();
  trace.options.probes = trace::Probes::kOff;
  EXPECT_THAT(texts_of(Picture(trace, "divergence").at(0)), HasSubstr("without probes"));
}

TEST(DivergenceView, PicksTheWarpThatLosesMostAndBlamesNoLaneThatHasNoThread) {
  TraceBuilder build;
  build.launch({1}, {48}).step(2).branch(2, [](int t) { return t % 32 > 0; });
  for (int trip = 0; trip < 5; ++trip) build.warp(1, 1).step(3 + trip);
  build.all_warps().step(9);
  const trace::Trace trace = build.finish();
  const Picture picture(trace, "divergence");
  EXPECT_EQ(picture.view().story().shown.warp, 1);
  EXPECT_EQ(picture.caption("line 3"), "One lane runs line 3 while the other 15 sit out.");
  EXPECT_THAT(picture.caption("end"), HasSubstr("only 16 of its 32 lanes"));
}

TEST(BanksView, CountsTheLanesOfAWideBroadcastOnce) {
  TraceBuilder build;
  const auto cells = build.shared("s", {4}, {"double", 8, trace::Scalar::kFloat});
  build.launch({1}, {32}).load(2, cells, [](int) { return 0; });
  const trace::Trace trace = build.finish();
  const viz::Scene scene = Picture(trace, "banks").at(1);
  EXPECT_THAT(texts_of(scene), HasSubstr("\n×32\n"));
  EXPECT_THAT(layout_faults(scene), IsEmpty());
}

TEST(Verdict, QuotesTheLastLineAsATerminalWouldShowIt) {
  trace::Trace trace;
  trace.outcome.standard_output = "first\n10%\r\t\x1b[1;32mall\tdone\x1b[0m\n";
  EXPECT_EQ(viz::make_banner(default_look().words, trace, {}, {}).detail,
            "“all done”\nOnly races and faults were checked.");
}

TEST(Verdict, IsGreenOnlyForAnAnswerKnownToBeRight) {
  const trace::Trace trace;
  const analysis::Analysis doubtful{
      .findings = {{.kind = trace::FindingKind::kAliasedShared, .witnesses = {{}}}}};
  EXPECT_EQ(viz::make_banner(default_look().words, trace, {}, {}).role, viz::Role::kMasked);
  EXPECT_EQ(viz::make_banner(default_look().words, trace, {}, {.checks_itself = true}).role,
            viz::Role::kWritten);
  EXPECT_EQ(viz::make_banner(default_look().words, trace, doubtful, {}).role, viz::Role::kWaiting);
}

TEST(Verdict, SaysOnceThatTheTimeRanOut) {
  trace::Trace trace;
  trace.outcome.ending = trace::Ending::kTimedOut;
  EXPECT_EQ(viz::make_banner(default_look().words, trace, analysis::analyse(trace), {}).detail,
            "The program had not ended when the time ran out.");
}

TEST(StreamsView, HoldsARunAgainstItsOwnWorkOnlyIfThatOverlapped) {
  TraceBuilder build;
  build.enqueue(2, {.kind = OperationKind::kCopyToDevice, .time = {0, 1000}, .bytes = 4096});
  build.enqueue(3, {.kind = OperationKind::kCopyToHost, .time = {1500, 2500}});
  const trace::Trace trace = build.finish();
  const std::string texts = texts_of(Picture(trace, "streams").at(0));
  EXPECT_THAT(texts, HasSubstr("\nin 0 · 4,096 bytes\n"));
  EXPECT_THAT(texts, ::testing::Not(HasSubstr("Added up")));
}

}  // namespace
}  // namespace warpwatch::testing
