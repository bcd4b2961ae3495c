// What the emulator promises beyond giving a GPU's answers.
#include <gmock/gmock.h>

#include <algorithm>

#include "analysis/analysis.hpp"
#include "tests/emulator/emulate.hpp"
#include "tests/support/command.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::HasSubstr;
using trace::Cause;
using trace::FindingKind;

constexpr const char* kScenes = "tests/programs/emulator/scenes.cu";

trace::Trace play(const std::string& scene, trace::Options options = {}) {
  options.arguments = {scene};
  return emulate(kScenes, options);
}

Line line_with(const trace::Trace& trace, std::string_view text) {
  const std::string& source = trace.source.text();
  return 1 + std::ranges::count(source.substr(0, source.find(text)), '\n');
}

std::vector<FindingKind> errors_of(const trace::Trace& trace) {
  std::vector<FindingKind> kinds;
  for (const trace::Finding& finding : analysis::analyse(trace).findings) {
    if (finding.is_error()) kinds.push_back(finding.kind);
  }
  return kinds;
}

bool some_work_overlaps(const trace::Trace& trace, trace::OperationKind one,
                        trace::OperationKind other) {
  return std::ranges::any_of(trace.operations, [&](const trace::Operation& a) {
    return std::ranges::any_of(trace.operations, [&](const trace::Operation& b) {
      return &a != &b && a.kind == one && b.kind == other && a.time.start < b.time.end &&
             b.time.start < a.time.end;
    });
  });
}

TEST(Emulator, FreshMemoryHoldsJunk) {
  EXPECT_EQ(play("junk").outcome.standard_output, "cdcdcdcd");
}

TEST(Emulator, AHostPointerFaultsAndLeavesTheHostAlone) {
  const trace::Trace trace = play("wild");
  EXPECT_EQ(trace.outcome.standard_output, "cudaErrorIllegalAddress 0");
  EXPECT_THAT(errors_of(trace), ::testing::Contains(FindingKind::kOutOfBounds));
}

TEST(Emulator, TheSeedDecidesARaceAndTheCoresDoNot) {
  const ScratchFolder folder;
  const auto run = [&](const char* seed, const char* threads) {
    run_warpwatch(
        {"run", "--seed", seed, checkout_path(kScenes), "-o", folder / "t.wwt", "--", "races"},
        {{"WARPWATCH_THREADS", threads}});
    return trace::read_trace(folder / "t.wwt");
  };
  const trace::Trace alone = run("1", "1");
  ASSERT_FALSE(alone.blocks.empty());
  EXPECT_TRUE(run("1", "5") == alone);
  EXPECT_NE(run("2", "5").outcome.standard_output, alone.outcome.standard_output);
}

TEST(Emulator, AMissingBarrierGivesAWrongAnswer) {
  for (const std::uint64_t seed : {0, 1, 2}) {
    EXPECT_EQ(play("sum", {.seed = seed}).outcome.standard_output, "0 0 ");
  }
}

TEST(Emulator, ADeadlockEndsWithEachWarpsLine) {
  const trace::Trace trace = play("deadlock");
  ASSERT_EQ(trace.observed.size(), 1U);
  EXPECT_EQ(trace.observed[0].cause, Cause::kDeadlock);
  ASSERT_EQ(trace.observed[0].witnesses.size(), 2U);
  EXPECT_EQ(trace.observed[0].witnesses[1].line, line_with(trace, "bar.sync 2"));
}

TEST(Emulator, ARunThatIsStoppedKeepsItsTraceSoFar) {
  capture::Request request = emulation_of(kScenes, {.arguments = {"endless"}});
  request.timeout = std::chrono::seconds(1);
  const trace::Trace trace = capture::run(request, {});
  EXPECT_EQ(trace.outcome.ending, trace::Ending::kTimedOut);
  ASSERT_EQ(trace.observed.size(), 1U);
  EXPECT_EQ(trace.observed[0].cause, Cause::kTimeLimit);
  EXPECT_EQ(trace.observed[0].witnesses.at(0).line, line_with(trace, "void count_for_ever"));
  EXPECT_FALSE(trace.blocks.empty());
}

TEST(Emulator, RefusesWhatItLacksByNameAndLine) {
  EXPECT_THAT([] { play("pair"); },
              ::testing::ThrowsMessage<Error>(HasSubstr("scenes.cu:17: cannot emulate 'atom.")));
  EXPECT_THAT([] { play("ipc"); },
              ::testing::ThrowsMessage<Error>(::testing::ContainsRegex(
                  "scenes.cu:[0-9]+: cannot emulate 'cudaIpcCloseMemHandle'")));
}

TEST(Emulator, ChecksALongBlockBeyondWhatItKeeps) {
  const trace::Trace trace = play("long");
  EXPECT_GT(trace.blocks.at(0).dropped, 0U);
  EXPECT_THAT(errors_of(trace), ::testing::Contains(FindingKind::kSharedRace));
}

TEST(Emulator, KeepsASampleAndTheBlockThatShowsAFinding) {
  const trace::Trace trace = play("large");
  EXPECT_EQ(trace.checked.blocks, 30000U);
  EXPECT_LT(trace.blocks.size(), 3000U);
  for (const trace::BlockIndex block : {0, 12345, 29999}) {
    EXPECT_EQ(std::ranges::count(trace.blocks, block, &trace::BlockLog::block), 1) << block;
  }
}

TEST(Emulator, DealsBlocksInWavesWithinTheOccupancy) {
  const std::vector<trace::BlockSpan> spans = play("waves").launches.at(0).spans;
  ASSERT_EQ(spans.size(), 300U);
  std::ptrdiff_t most = 0;
  for (const trace::BlockSpan& span : spans) {
    most = std::max(most, std::ranges::count_if(spans, [&](const trace::BlockSpan& other) {
                      return other.sm == span.sm && other.time.start <= span.time.start &&
                             span.time.start < other.time.end;
                    }));
  }
  EXPECT_EQ(most, 2);
  EXPECT_LT(spans[263].time.start, spans[0].time.end);
  EXPECT_GT(spans[264].time.start, spans[263].time.start + spans[0].time.duration() / 2);
}

TEST(Emulator, OnlyPinnedCopiesOverlapAndOneAtATimeEachWay) {
  using enum trace::OperationKind;
  const trace::Trace pinned = play("pinned"), pageable = play("pageable");
  EXPECT_TRUE(some_work_overlaps(pinned, kCopyToDevice, kKernel));
  EXPECT_TRUE(some_work_overlaps(pinned, kCopyToHost, kKernel));
  EXPECT_FALSE(some_work_overlaps(pinned, kCopyToDevice, kCopyToDevice));
  EXPECT_FALSE(some_work_overlaps(pageable, kCopyToDevice, kKernel));
  EXPECT_FALSE(some_work_overlaps(pageable, kCopyToHost, kKernel));
}

TEST(Emulator, AnEarlyReadIsStaleAndOnlyARealClashIsReported) {
  const trace::Trace trace = play("stale");
  EXPECT_EQ(trace.outcome.standard_output, "40 1 33");
  ASSERT_EQ(trace.observed.size(), 1U);
  EXPECT_EQ(trace.observed[0].witnesses.at(0).line, line_with(trace, "and writes this"));

  const trace::Trace neighbour = play("neighbour");
  EXPECT_EQ(neighbour.outcome.standard_output, "3");
  EXPECT_TRUE(neighbour.observed.empty());
}

TEST(Emulator, AHostThatWaitsInItsOwnWayLetsTheWorkRun) {
  const trace::Trace spin = play("spin");
  EXPECT_EQ(spin.outcome.standard_output, "9");
  EXPECT_TRUE(spin.observed.empty());
  EXPECT_EQ(play("callback").outcome.standard_output, "called");
}

}  // namespace
}  // namespace warpwatch::testing
