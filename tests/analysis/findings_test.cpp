// What a compiled program cannot be made to show on demand: sampling, clocks, many threads.
#include "viz/text/findings.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "analysis/checks/checker.hpp"
#include "analysis/verdict.hpp"
#include "base/disk.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/trace_builder.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::analysis {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::IsEmpty;
using testing::TraceBuilder;
using trace::AtomicOp;
using trace::FindingKind;

int own(int thread) { return thread; }
testing::PerThread always(int value) {
  return [value](int) { return value; };
}

trace::Trace mirror(bool with_barrier, std::uint32_t blocks = 1) {
  TraceBuilder build;
  const auto stage = build.shared("stage", {128});
  build.launch({blocks}, {128}).store(10, stage, own);
  if (with_barrier) build.barrier(10);
  return build.load(11, stage, [](int t) { return 127 - t; }).finish();
}

TEST(Findings, ARaceIsOneSentenceInTheProgramsNamesAndLeadsToItsEvent) {
  const trace::Trace trace = mirror(false);
  const auto findings = analyse(trace).findings;
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].count, 128);
  EXPECT_EQ(viz::describe(viz::Catalog(disk()), trace, findings[0]).message,
            "thread 0 (warp 0) reads stage[127] on line 11, and nothing makes it wait for "
            "thread 127 (warp 3) to write it on line 10");
  const auto place = locate(trace, findings[0].witnesses[1]);
  ASSERT_TRUE(place);
  const trace::WarpEvent& event = trace.blocks[place->block].events[place->event];
  EXPECT_EQ(std::pair(event.line, event.warp), std::pair(10U, trace::WarpIndex{3}));
}

TEST(Findings, EveryKindAndCauseHasWords) {
  const trace::Trace trace = mirror(false);
  const viz::Catalog text(disk());
  trace::Finding finding = analyse(trace).findings.at(0);
  for (int kind = 0; kind <= static_cast<int>(FindingKind::kSameValueRace); ++kind) {
    for (int cause = 0; cause <= static_cast<int>(trace::Cause::kSynchronisingCall); ++cause) {
      finding.kind = static_cast<FindingKind>(kind);
      finding.cause = static_cast<trace::Cause>(cause);
      const viz::FindingText words = viz::describe(text, trace, finding);
      EXPECT_FALSE(words.title.empty() || words.message.empty() || words.fix.empty());
    }
  }
}

TEST(Findings, AFaultOnAGpuIsNamed) {
  TraceBuilder build;
  trace::Trace trace = build.launch({1}, {32}).finish();
  trace.outcome.device_fault = "cudaErrorIllegalInstruction";
  EXPECT_THAT(viz::describe(viz::Catalog(disk()), trace, analyse(trace).findings.at(0)).message,
              ::testing::HasSubstr("with cudaErrorIllegalInstruction"));
}

TEST(Sampling, AReadThatAnUnloggedBlockCouldServeIsNotChecked) {
  for (const std::uint32_t writers : {1, 2}) {
    TraceBuilder build;
    const auto cells = build.global("cells", 64, false);
    build.launch({writers}, {32}).store(5, cells, own);
    const Analysis analysis = analyse(build.launch({1}, {64}).load(9, cells, own).finish());
    EXPECT_EQ(analysis.has_error(), writers == 1);
    if (writers == 2) {
      EXPECT_THAT(analysis.coverage.gaps,
                  ElementsAre(FieldsAre(trace::GapKind::kUnloggedWriter, 9, "")));
    }
  }
}

TEST(Sampling, TheScreenSettlesSuchARead) {
  TraceBuilder build;
  const auto cells = build.global("cells", 64, false);
  build.launch({2}, {32}).store(5, cells, own);
  trace::Trace trace = build.launch({1}, {64}).load(9, cells, own).finish();
  trace.screening.launches = 2;
  const Analysis cleared = analyse(trace);
  EXPECT_TRUE(cleared.coverage.screened());
  EXPECT_THAT(cleared.findings, ::testing::IsEmpty());
  EXPECT_THAT(cleared.coverage.gaps, ::testing::IsEmpty());

  trace.screening.suspects = {
      {.suspicion = trace::Suspicion::kUnwritten, .launch = 1, .line = 9, .address = {cells, 160}}};
  const Analysis shown = analyse(trace);
  EXPECT_EQ(shown.findings.at(0).kind, FindingKind::kUninitializedRead);
  EXPECT_EQ(shown.findings.at(0).witnesses[0].cell, "cells[40]");
  EXPECT_THAT(shown.coverage.gaps, ::testing::IsEmpty());

  // No log has a read of that cell.
  trace.screening.suspects[0].address = {cells, 4000};
  const Analysis unshown = analyse(trace);
  EXPECT_FALSE(unshown.has_error());
  EXPECT_THAT(unshown.coverage.gaps, ElementsAre(FieldsAre(trace::GapKind::kSuspect, 9, "")));
}

TEST(Sampling, AnOrderThatAnUnloggedBlockCouldSupplyIsNotChecked) {
  for (const std::uint32_t blocks : {2, 3}) {
    TraceBuilder build;
    const auto data = build.global("data", 1), flags = build.global("flags", 2);
    build.launch({blocks}, {1}).store(3, data, own).fence(4);
    build.atomic(5, AtomicOp::kExchange, flags, always(0), always(1));
    build.block(1).atomic(7, AtomicOp::kAdd, flags, always(1), always(0)).load(8, data, own);
    const Analysis analysis = analyse(build.finish());
    EXPECT_EQ(analysis.has_error(), blocks == 2);
    EXPECT_EQ(analysis.coverage.gaps.size(), blocks == 3 ? 1 : 0);
  }
}

TEST(SignalOrder, AreOrderedByValueWhateverTheOrderOfBlocksAndClocks) {
  TraceBuilder build;
  const auto partial = build.global("partial", 3, false), tickets = build.global("tickets", 1);
  build.launch({3}, {1});
  for (const int block : {2, 0, 1}) {
    build.block(block).wait(block == 1 ? 0 : 1000).store(3, partial, always(block)).fence(4);
    build.atomic(5, AtomicOp::kAdd, tickets, own, always(1));
  }
  build.fence(6);
  for (const int block : {0, 2}) build.load(7, partial, always(block));
  EXPECT_THAT(analyse(build.finish()).findings, IsEmpty());
}

TEST(SignalOrder, RecordedOnAnH100AreOrderedByTheirValuesAlone) {
  for (const char* name :
       {"tests/data/ok-hand-offs-h100.wwt", "tests/data/ok-libraries-h100.wwt"}) {
    const Analysis analysis = analyse(trace::read_trace(testing::checkout_path(name)));
    EXPECT_FALSE(analysis.has_error()) << name;
    EXPECT_TRUE(analysis.coverage.complete()) << name;
  }
}

TEST(WarpMasks, AValueFromALaneThatExitsCountsOnlyIfItIsStored) {
  for (const int storer : {0, 19}) {
    TraceBuilder build;
    const auto out = build.global("out", 32);
    // A GPU may log the exit after the shuffle that waits for it.
    build.launch({1}, {32}).warp(0, 0xfffff).shuffle(5, trace::kAllLanes, [](int t) {
      return t + 1;
    });
    build.warp(0, 0xfff00000).exit(3).thread(storer).store(6, out, own);
    EXPECT_EQ(analyse(build.finish()).has_error(), storer == 19);
  }
}

TEST(Streams, OrderOnlyWhatAnEventOrTheDefaultStreamOrders) {
  const auto races = [](bool waits, bool non_blocking, bool default_stream) {
    TraceBuilder build;
    const auto cells = build.global("cells", 32);
    const auto first = build.stream(non_blocking), second = build.stream();
    build.launch({1}, {32}, first).store(3, cells, own);
    build.call({.kind = trace::CallKind::kRecordEvent, .stream = first, .event = 0});
    if (waits) {
      build.call({.kind = trace::CallKind::kStreamWaitEvent, .stream = second, .event = 0});
    }
    build.launch({1}, {32}, default_stream ? trace::kDefaultStream : second).load(8, cells, own);
    return analyse(build.finish()).has_error();
  };
  EXPECT_TRUE(races(false, false, false));
  EXPECT_FALSE(races(true, false, false));
  EXPECT_FALSE(races(false, false, true));
  EXPECT_TRUE(races(false, true, true));
}

TEST(Checker, GivesTheSameOnAnyNumberOfThreadsAndKeepsTheFirstBlockToShowAFinding) {
  constexpr std::uint32_t kBlocks = 600;
  TraceBuilder build;
  const auto cells = build.global("cells", kBlocks);
  build.launch({kBlocks}, {1});
  for (std::uint32_t block = 0; block < kBlocks; ++block) {
    build.block(block).store(3, cells, always(static_cast<int>(block)));
    if (block >= 400) build.load(4, cells, always(7));
  }
  trace::Trace trace = build.finish();
  const auto check = [&](std::uint32_t threads) {
    std::vector<trace::BlockIndex> kept;
    Checker checker(trace, [&](const trace::BlockLog& log) { kept.push_back(log.block); });
    checker.begin(0);
    checker.end();
    checker.begin(1);
    std::vector<std::jthread> workers;
    for (std::uint32_t first = 0; first < threads; ++first) {
      workers.emplace_back([&, first] {
        BlockChecker block_checker(trace);
        for (std::uint32_t turn = first; turn < kBlocks; turn += threads) {
          trace::BlockLog log = trace.blocks[turn];
          block_checker.read(log);
          checker.submit(turn, block_checker, log, turn == 0);
        }
      });
    }
    workers.clear();
    checker.end();
    EXPECT_THAT(kept, ElementsAre(0, 400));
    EXPECT_TRUE(checker.left_blocks_out());
    return checker.tally();
  };
  trace.checked = check(1);
  EXPECT_EQ(check(5), trace.checked);

  trace.blocks.resize(1);
  const Analysis reopened = analyse(trace::deserialise(trace::serialise(trace)));
  EXPECT_TRUE(reopened.coverage.complete());
  ASSERT_EQ(reopened.findings.size(), 1);
  EXPECT_EQ(reopened.findings[0].count, 200);
}

TEST(Verdicts, DoNotCallAProgramWrongForRunningOutOfTime) {
  trace::Trace trace = mirror(true);
  trace.outcome.ending = trace::Ending::kTimedOut;
  EXPECT_EQ(judge(trace, analyse(trace), {}), Verdict::kNotChecked);
  trace.observed = {
      {.kind = FindingKind::kHang, .cause = trace::Cause::kDeadlock, .witnesses = {{}}}};
  EXPECT_EQ(judge(trace, analyse(trace), {}), Verdict::kWrong);
}

TEST(Verdicts, NeverCallMatchingOutputSafe) {
  const auto verdict = [](const trace::Trace& trace, const Yardstick& yardstick = {}) {
    return judge(trace, analyse(trace), yardstick);
  };
  trace::Trace clean = mirror(true), racy = mirror(false);
  clean.outcome.standard_output = racy.outcome.standard_output = "42\n";
  EXPECT_EQ(verdict(clean), Verdict::kNoRaceFound);
  EXPECT_EQ(verdict(racy), Verdict::kUndefinedBehaviour);
  EXPECT_EQ(verdict(racy, {.checks_itself = true}), Verdict::kRightByLuck);
  EXPECT_EQ(verdict(racy, {.clean_run = &clean}), Verdict::kRightByLuck);
  racy.outcome.standard_output = "41\n";
  EXPECT_EQ(verdict(racy, {.clean_run = &clean}), Verdict::kWrong);
  clean.blocks.clear();
  EXPECT_EQ(verdict(clean, {.checks_itself = true}), Verdict::kNotChecked);

  TraceBuilder build;
  const auto tile = build.shared("tile", {32, 32});
  const auto slow = build.launch({1}, {32}).store(3, tile, [](int t) { return 32 * t; }).finish();
  EXPECT_EQ(verdict(slow), Verdict::kNoRaceFound);
  EXPECT_EQ(verdict(slow, {.checks_itself = true}), Verdict::kCorrectButSlow);
  trace::Trace unseen = slow;
  unseen.kernels[0].unlogged = {{.line = 2, .name = "cp.async", .effects = trace::kAnyEffects}};
  EXPECT_EQ(verdict(unseen, {.checks_itself = true}), Verdict::kNotChecked);
}

}  // namespace
}  // namespace warpwatch::analysis
