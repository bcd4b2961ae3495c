// These need an NVIDIA GPU, and skip without one.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "analysis/analysis.hpp"
#include "analysis/time/profile.hpp"
#include "app/runs/runner.hpp"
#include "app/runs/timed_run.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "tests/gpu/gpu_fixture.hpp"
#include "tests/support/paths.hpp"

namespace warpwatch {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using trace::SiteKind;
using trace::Trace;

std::vector<trace::WarpEvent> events_at(const Trace& trace, const trace::BlockLog& block,
                                        SiteKind kind, Line line) {
  std::vector<trace::WarpEvent> found;
  std::ranges::copy_if(block.events, std::back_inserter(found), [&](const trace::WarpEvent& event) {
    return trace.site(event).kind == kind && event.line == line && event.warp == 0;
  });
  return found;
}

struct Case {
  std::string program;
  bool is_race_free = true;
  bool as_written = false;
};

class GpuProgram : public Gpu, public ::testing::WithParamInterface<Case> {};

TEST_P(GpuProgram, IsTracedAndPrintsWhatItPrintsUnprobed) {
  const auto& [program, is_race_free, as_written] = GetParam();
  const Trace trace = run(program, {.as_written = as_written});
  ASSERT_THAT(trace.launches, ::testing::Not(IsEmpty()));
  std::set<trace::KernelId> seen;
  for (const trace::Operation& operation : trace.operations) {
    EXPECT_GT(operation.time.duration(), 0);
    EXPECT_GT(trace.calls[operation.call].line, 0U);
    if (operation.launch == trace::kNone) continue;
    const trace::Launch& launch = trace.launches[operation.launch];
    EXPECT_EQ(launch.spans.size(), launch.grid.count());
    // Later launches of a kernel may fall outside the budget.
    if (!seen.insert(launch.kernel).second) continue;
    EXPECT_GT(std::ranges::count(trace.blocks, operation.launch, &trace::BlockLog::launch), 0);
  }
  if (is_race_free) {
    EXPECT_EQ(trace.outcome.standard_output, output_of_plain_build(program));
  }
}

INSTANTIATE_TEST_SUITE_P(
    All, GpuProgram,
    ::testing::Values(Case{"kernels/barrier.cu"}, Case{"kernels/divergence.cu"},
                      Case{"kernels/banks.cu"}, Case{"kernels/streams.cu"}, Case{"bench/dot.cu"},
                      Case{"bench/matmul.cu"}, Case{"bench/dot.cu", true, true},
                      Case{"tests/programs/capture/calls.cu"},
                      Case{"tests/programs/capture/calls.cu", true, true},
                      Case{"tests/programs/capture/forms.cu"},
                      Case{"tests/programs/capture/forms.cu", true, true},
                      Case{"tests/programs/capture/endings.cu"},
                      Case{"tests/programs/cases/ok-early-return.cu"},
                      Case{"tests/programs/cases/ok-padded-tile-broadcast.cu"},
                      Case{"tests/programs/cases/streams-pageable-memory.cu"},
                      Case{"tests/programs/cases/too-many-threads.cu"},
                      Case{"tests/programs/cases/transpose-column-access.cu"},
                      Case{"tests/programs/cases/barrier-across-blocks.cu", false},
                      Case{"tests/programs/cases/barrier-in-branch.cu", false},
                      Case{"tests/programs/cases/early-return-before-load.cu", false},
                      Case{"tests/programs/cases/missing-barrier-mirror.cu", false},
                      Case{"tests/programs/cases/read-before-async-copy-ends.cu", false},
                      Case{"tests/programs/cases/shuffle-mask-omits-callers.cu", false}),
    [](const auto& named) {
      std::string name = std::filesystem::path(named.param.program).stem();
      std::ranges::replace(name, '-', '_');
      return name + (named.param.as_written ? "_as_written" : "");
    });

TEST_F(Gpu, RecordsAddressesAndValuesOfEveryWidth) {
  const Trace trace = run("tests/programs/capture/forms.cu");
  const trace::BlockLog& block = trace.blocks.at(0);
  const auto store = events_at(trace, block, SiteKind::kStore, 20).at(0);
  EXPECT_EQ(trace.region(block.address(store, 3)).name, "shorts");
  EXPECT_EQ(block.address(store, 3).offset(), 6);
  EXPECT_EQ(block.value(trace.site(store), store, 3), static_cast<std::uint16_t>(-103));

  const auto quad = events_at(trace, block, SiteKind::kLoad, 21).at(0);
  EXPECT_EQ(block.address(quad, 2),
            trace::Address(trace.launches[0].arguments[1].target.region(), 32));
  EXPECT_EQ(std::bit_cast<float>(block.planes[quad.planes + 3][2]), 4.0F);

  const auto guarded = events_at(trace, block, SiteKind::kLoad, 25).at(0);
  EXPECT_EQ(guarded.mask, 0xffU);
  EXPECT_EQ(block.value(trace.site(guarded), guarded, 7), 108U);
}

TEST_F(Gpu, RecordsWhatAtomicsAndShufflesDid) {
  const Trace trace = run("tests/programs/capture/forms.cu");
  const trace::BlockLog& atomics = trace.blocks.at(1);
  const auto add = events_at(trace, atomics, SiteKind::kAtomic, 37).at(0);
  EXPECT_EQ(atomics.new_value(trace.site(add), add, 9), atomics.value(trace.site(add), add, 9) + 9);
  const auto reduction = events_at(trace, atomics, SiteKind::kAtomic, 47).at(0);
  EXPECT_EQ(atomics.new_value(trace.site(reduction), reduction, 0), 63U << 8);

  const trace::BlockLog& shuffles = trace.blocks.at(3);
  const auto down = events_at(trace, shuffles, SiteKind::kShuffle, 52).at(0);
  EXPECT_EQ(shuffles.plane(down, trace::WarpPlane::kSourceLane)[4], 7U);
  EXPECT_EQ(shuffles.plane(down, trace::WarpPlane::kSourceLane)[31], 31U);
  EXPECT_EQ(shuffles.plane(down, trace::WarpPlane::kResult)[4], 7U);
}

TEST_F(Gpu, ResolvesGenericAddressesInsideCalls) {
  const Trace trace = run("tests/programs/capture/calls.cu");
  const trace::BlockLog& block = trace.blocks.at(0);
  std::map<int, trace::Space> spaces;
  for (const auto& event : events_at(trace, block, SiteKind::kStore, 17)) {
    for (const int lane : trace::Lanes{event.mask & 0x1f}) {
      spaces[lane] = trace.region(block.address(event, lane)).space;
    }
  }
  // Lane 2's cell is local, which is not traced.
  EXPECT_THAT(spaces, ElementsAre(std::pair(0, trace::Space::kShared),
                                  std::pair(4, trace::Space::kGlobal)));
  const auto weights = events_at(trace, block, SiteKind::kLoad, 29).at(0);
  EXPECT_EQ(trace.region(block.address(weights, 3)).name, "weights");
  EXPECT_EQ(block.address(weights, 3).offset(), 12);
}

TEST_F(Gpu, SamplesALargeGridFromEndToEndOrAsAsked) {
  const Trace sampled = run("bench/dot.cu");
  EXPECT_LT(sampled.blocks.size(), 512U);
  EXPECT_EQ(sampled.blocks.front().block, 0U);
  EXPECT_EQ(sampled.blocks.back().block, 511U);

  const Trace chosen = run("bench/dot.cu", {.blocks = {7, 300, 9999}});
  ASSERT_EQ(chosen.blocks.size(), 2U);
  EXPECT_EQ(chosen.blocks[1].block, 300U);
  const auto result = events_at(chosen, chosen.blocks[1], SiteKind::kStore, 19).at(0);
  EXPECT_EQ(chosen.blocks[1].address(result, 0).offset(), 1200);

  const Trace spans = run("bench/dot.cu", {.probes = trace::Probes::kBlocks});
  EXPECT_THAT(spans.blocks, IsEmpty());
  std::set<std::uint32_t> sms;
  for (const trace::BlockSpan& span : spans.launches.at(0).spans) sms.insert(span.sm);
  EXPECT_GT(sms.size(), 1U);
}

TEST_F(Gpu, CutsAFullLogShortAndSaysSo) {
  const Trace trace = run("tests/programs/capture/endings.cu", {.arguments = {"flood"}});
  EXPECT_THAT(trace.outcome.standard_output, HasSubstr("100000\n"));
  EXPECT_GT(trace.blocks.at(0).dropped, 0U);
  EXPECT_TRUE(analysis::analyse(trace).coverage.screened());
}

TEST_F(Gpu, KeepsTheLogsThroughACrashAResetAndAFault) {
  const std::string program = "tests/programs/capture/endings.cu";
  const Trace aborted = run(program, {.arguments = {"abort"}});
  EXPECT_EQ(aborted.outcome.ending, trace::Ending::kSignalled);
  EXPECT_EQ(aborted.blocks.size(), 1U);
  EXPECT_EQ(run(program, {.arguments = {"unwaited"}}).blocks.size(), 1U);
  EXPECT_EQ(run(program, {.arguments = {"reset"}}).blocks.size(), 2U);
  const Trace faulted = run(program, {.arguments = {"fault"}});
  EXPECT_EQ(faulted.outcome.device_fault, "cudaErrorIllegalAddress");
  EXPECT_EQ(analysis::analyse(faulted).findings.at(0).cause, trace::Cause::kNotDeviceMemory);
}

TEST_F(Gpu, FaultsOnlyWhereThePlainProgramDoes) {
  const std::string program = "tests/programs/cases/reduce-non-power-of-two.cu";
  EXPECT_EQ(run(program).outcome.standard_output, output_of_plain_build(program));
}

TEST_F(Gpu, PlacesARaceInTheHeadersThatMakeIt) {
  const auto races_with = [](source::Edits edits) {
    const Trace trace =
        run("tests/programs/headers/src/main.cu",
            {.edits = std::move(edits),
             .include_folders = {testing::checkout_path("tests/programs/headers/include")}});
    std::vector<std::string> places;
    for (const trace::Finding& finding : analysis::analyse(trace).findings) {
      if (finding.kind != trace::FindingKind::kSharedRace) continue;
      for (const Line line : analysis::lines_of(finding)) {
        places.push_back(trace.source.spell(line));
      }
    }
    return places;
  };
  EXPECT_THAT(races_with({}), IsEmpty());
  EXPECT_THAT(races_with({.off = {{8, "reverse.cuh"}}}),
              ElementsAre("reverse.cuh:9", "../include/tile.cuh:5"));
}

TEST_F(Gpu, FollowsGraphsAndTexturesAndLeavesTheirResults) {
  for (const std::string name : {"graphs", "textures"}) {
    const Trace trace = run("tests/programs/referee/" + name + ".cu");
    EXPECT_EQ(trace.outcome.standard_output,
              read_file(testing::checkout_path("tests/data/referee-h100/" + name + ".txt")));
    const analysis::Analysis analysis = analysis::analyse(trace);
    EXPECT_GT(analysis.coverage.blocks_checked, 10U) << name;
    for (const trace::Finding& finding : analysis.findings) {
      EXPECT_TRUE(!finding.is_error() || finding.kind == trace::FindingKind::kRuntimeError ||
                  finding.kind == trace::FindingKind::kLaunchError)
          << name;
    }
  }
}

TEST_F(Gpu, RunsChildGridsWithANamedGap) {
  const Trace trace = run("tests/programs/referee/device-launches.cu");
  EXPECT_EQ(trace.outcome.standard_output,
            read_file(testing::checkout_path("tests/data/referee-h100/device-launches.txt")));
  EXPECT_THAT(analysis::analyse(trace).coverage.gaps,
              ::testing::Contains(::testing::Field(&trace::Gap::name, HasSubstr("cuda"))));
}

TEST_F(Gpu, PutsAWaitAfterTheArrivalsOfAFullBlock) {
  const Trace trace = run("tests/programs/newer/ok-crowded-phase.cu");
  for (const trace::Finding& finding : analysis::analyse(trace).findings) {
    EXPECT_FALSE(finding.is_error());
  }
}

TEST_F(Gpu, ProfilesKernelsThatOutrunTheirLogs) {
  const Trace trace = app::obtain_timed_trace(
      player::open_input(disk(), testing::checkout_path("tests/programs/timing/families.cu")),
      {.device = player::DeviceChoice::kGpu, .arguments = {"products"}}, {});
  const analysis::Profile profile = analysis::make_profile(trace);
  EXPECT_TRUE(profile.is_measured);
  ASSERT_EQ(profile.kernels.size(), 6U);
  for (const auto& kernel : profile.kernels) EXPECT_TRUE(kernel.is_known()) << kernel.name;
}

TEST_F(Gpu, TimesOutOnAHangAndShowsWhereTheHostAndTheThreadsWait) {
  const Trace trace =
      run("tests/programs/cases/hang-lock-never-released.cu", {.timeout = std::chrono::seconds(8)});
  EXPECT_EQ(trace.outcome.ending, trace::Ending::kTimedOut);
  EXPECT_EQ(trace.calls.back().line, 27U);
  const trace::Finding hang = analysis::analyse(trace).findings.at(0);
  EXPECT_EQ(hang.kind, trace::FindingKind::kHang);
  EXPECT_TRUE(hang.witnesses[0].is_thread());
  EXPECT_THAT(trace.source.text_of(hang.witnesses[0].line), ::testing::HasSubstr("atomicCAS"));
}

TEST_F(Gpu, ProbesLeaveStreamsFreeToOverlap) {
  const Trace trace = run("kernels/streams.cu");
  const auto& operations = trace.operations;
  ASSERT_EQ(operations.size(), 12U);
  EXPECT_TRUE(operations[3].pinned);
  EXPECT_EQ(trace.calls[operations[1].call].line, 25U);
  EXPECT_LT(operations[9].time.start, operations[8].time.end);
}

}  // namespace
}  // namespace warpwatch
