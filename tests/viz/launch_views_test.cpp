// The sectors, grid and thread views say what the events say.
#include <gmock/gmock.h>

#include "analysis/models/block_schedule.hpp"
#include "analysis/models/occupancy.hpp"
#include "tests/support/trace_builder.hpp"
#include "tests/viz/scene_checks.hpp"

namespace warpwatch::testing {
namespace {

using analysis::Resource;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::string sectors_caption(const PerThread& index) {
  TraceBuilder build;
  const auto in = build.global("in", 1024);
  build.launch({1}, {32}).load(2, in, own).load(3, in, index);
  const trace::Trace trace = build.finish();
  return Picture(trace, "sectors").caption("what moves");
}

TEST(SectorsView, PicksTheWastefulAccessAndSaysWhy) {
  EXPECT_EQ(sectors_caption(own), "4 sectors move, and every byte of them is used.");
  EXPECT_THAT(sectors_caption([](int t) { return t + 1; }),
              HasSubstr("inside a sector: 5 move where 4"));
  EXPECT_EQ(sectors_caption([](int t) { return 8 * t; }),
            "To deliver 128 bytes, 32 sectors move: 1,024 bytes.");
}

TEST(SectorsView, ServesConstantMemoryOneAddressATurn) {
  for (const int addresses : {1, 4, 32}) {
    TraceBuilder build;
    const auto table = build.shared("table", {32});
    build.trace().regions[table].space = trace::Space::kConstant;
    build.launch({1}, {32}).load(2, table, [=](int t) { return t % addresses; });
    const trace::Trace trace = build.finish();
    const Picture picture(trace, "sectors");
    EXPECT_EQ(picture.view().story().cost, addresses);
    EXPECT_EQ(picture.caption("broadcast").empty(), addresses > 1);
  }
}

TEST(Occupancy, NamesTheResourceThatRunsOutFirst) {
  const auto fit = [](std::uint32_t threads, std::uint32_t registers, std::uint64_t shared) {
    trace::Trace trace = TraceBuilder().trace();
    trace.kernels = {{.registers = registers}};
    const auto found =
        analysis::find_occupancy(trace, {.block = {threads}, .dynamic_shared_bytes = shared});
    return std::pair(static_cast<int>(found.blocks), found.limiter);
  };
  EXPECT_EQ(fit(256, 16, 0), std::pair(8, Resource::kThreads));
  EXPECT_EQ(fit(256, 16, 49152), std::pair(4, Resource::kSharedMemory));
  EXPECT_EQ(fit(32, 16, 0), std::pair(32, Resource::kBlockSlots));
  // 33 registers count as 40, so a quarter of an SM holds 12 warps.
  EXPECT_EQ(fit(96, 33, 0), std::pair(16, Resource::kRegisters));
}

/// Launches of 1024 threads a block on two SMs, each given as its blocks' starts; a block takes 100
/// ns.
trace::Trace timed(const std::vector<std::vector<std::int64_t>>& launches) {
  TraceBuilder build;
  for (const auto& starts : launches) {
    build.launch({static_cast<std::uint32_t>(starts.size())}, {1024}, build.stream());
  }
  trace::Trace trace = build.finish();
  trace.device().sm_count = 2;
  for (std::size_t id = 0; id < launches.size(); ++id) {
    auto& spans = trace.launches[id].spans;
    spans.clear();
    for (const std::int64_t start : launches[id]) {
      spans.push_back({{start, start + 100}, static_cast<std::uint32_t>(spans.size() % 2)});
    }
  }
  return trace;
}

TEST(GridView, ShowsWavesAndTheirTail) {
  const trace::Trace trace = timed({{0, 0, 0, 0, 100, 100, 100, 100, 200}});
  const analysis::BlockSchedule schedule(trace, {0});
  EXPECT_EQ(schedule.sms.at(0).slots.size(), 2U);
  EXPECT_EQ(schedule.sms.at(0).waves.at(0).size(), 3U);
  EXPECT_EQ(schedule.sms.at(1).waves.at(0).size(), 2U);
  const Picture picture(trace, "grid");
  EXPECT_EQ(picture.caption("first wave"),
            "Limited by threads, an SM fits 2 blocks, so 4 run and 5 must wait.");
  EXPECT_THAT(picture.caption("end"), HasSubstr("300 ns, in up to 3 waves"));
}

TEST(GridView, SaysWhetherGridsSharedTheGpu) {
  const auto ending = [](std::int64_t second) {
    const trace::Trace trace = timed({{0, 0}, {second, second}});
    return Picture(trace, "grid").caption("end");
  };
  EXPECT_THAT(ending(10), HasSubstr("shared the GPU"));
  EXPECT_THAT(ending(90), HasSubstr("mostly ran one after another"));
  EXPECT_THAT(ending(150), HasSubstr("grids ran one after another"));
}

TEST(GridView, FoldsABlockIntoWarps) {
  TraceBuilder build;
  const auto out = build.global("out", 40);
  build.launch({1}, {6, 4, 2}).warp(0).store(3, out, own).warp(1, 0xff).store(3, out, own);
  const trace::Trace trace = build.finish();
  const Picture picture(trace, "grid");
  EXPECT_EQ(picture.caption("all warps"),
            "48 threads need 2 warps, and the last has 16 lanes left empty.");
  EXPECT_THAT(picture.caption("idle threads"), HasSubstr("8 threads touch no memory"));
  EXPECT_THAT(texts_of(picture.at(2)), HasSubstr("(1 × 4 + 2) × 6 + 1 = \n37"));
}

TEST(GridView, SetsARefusedLaunchAgainstTheLimits) {
  trace::Trace trace = TraceBuilder().launch({1}, {32}).finish();
  trace.blocks.clear();
  trace.launches[0].block = {64, 64};
  trace.calls[trace.launches[0].call].error = "cudaErrorInvalidValue";
  const Picture picture(trace, "grid");
  EXPECT_THAT(picture.view().story().aspects, ElementsAre("grid/limits"));
  EXPECT_THAT(picture.caption("block sides"), HasSubstr("within its own limit"));
  EXPECT_EQ(picture.caption("whole block"),
            "64×64 makes 4,096 threads in one block, and the limit is 1,024.");
  EXPECT_THAT(texts_of(picture.at(picture.view().steps())), HasSubstr("cudaErrorInvalidValue"));
}

TEST(ThreadView, ShowsAThreadBesideItsNeighboursAndNothingOfTheFuture) {
  TraceBuilder build;
  const auto in = build.global("in", 128), out = build.global("out", 64);
  build.launch({1}, {64}).load(3, in, own).load(3, in, [](int t) { return t + 64; });
  build.store(4, out, own, [](int t) { return 10 * t; });
  const trace::Trace trace = build.finish();
  const Picture picture(trace, "thread", {.warp = 1, .lane = 5});
  EXPECT_THAT(picture.caption("next trip"), HasSubstr("loads in[101]"));
  EXPECT_THAT(picture.caption("store"),
              HasSubstr("thread 37 stores 370, and thread 38 stores 380"));
  EXPECT_THAT(texts_of(picture.at(1)),
              AllOf(HasSubstr("\nin[36]\n"), Not(HasSubstr("\nout[37]\n"))));
}

TEST(ThreadView, PicksAThreadThatWorksAndTellsNoLoopWhereThereIsNone) {
  TraceBuilder build;
  const auto in = build.global("in", 128);
  build.launch({1}, {64}).warp(1, 0xff00).load(3, in, own);
  build.access({.kind = trace::SiteKind::kLoad, .line = 3, .ptx_line = 1, .width = 16}, in,
               [](int t) { return t % 32 * 16; });
  const trace::Trace trace = build.finish();
  const Picture picture(trace, "thread");
  EXPECT_THAT(picture.caption("load"), HasSubstr("Thread 42 loads in[42]"));
  EXPECT_EQ(picture.caption("next trip"), "");
  EXPECT_THAT(texts_of(picture.at(2)), AllOf(HasSubstr("\nin[40..43]\n"), HasSubstr("\n0,…\n")));
}

}  // namespace
}  // namespace warpwatch::testing
