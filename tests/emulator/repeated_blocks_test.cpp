// Holds the shortcuts for large launches to a run that interprets and checks every block.
#include <gmock/gmock.h>

#include <format>
#include <random>

#include "analysis/analysis.hpp"
#include "tests/emulator/emulate.hpp"
#include "tests/emulator/random_kernels.hpp"
#include "tests/support/command.hpp"

namespace warpwatch::testing {
namespace {

using trace::FindingKind;

/// Runs a program both ways, expects the same of them, and gives the quick run.
trace::Trace run_both_ways(const std::string& program, trace::Options options) {
  trace::Trace quick = emulate(program, options);
  options.runs_every_launch = true;
  const trace::Trace whole = emulate(program, options);
  EXPECT_EQ(whole.checked.repeated_blocks + whole.checked.repeats, 0);
  EXPECT_EQ(quick.outcome, whole.outcome);

  const analysis::Analysis a = analysis::analyse(quick), b = analysis::analyse(whole);
  EXPECT_TRUE(a.findings == b.findings);
  EXPECT_EQ(a.lines, b.lines);
  EXPECT_EQ(a.coverage.blocks_checked, b.coverage.blocks_checked);
  EXPECT_EQ(a.coverage.gaps, b.coverage.gaps);
  const auto has_same_counts = [](const trace::Launch& one, const trace::Launch& other) {
    return std::ranges::is_permutation(one.counts, other.counts);
  };
  EXPECT_TRUE(std::ranges::equal(quick.launches, whole.launches, has_same_counts));
  return quick;
}

trace::Trace run_scene(const std::string& scene, int block = 0, int slip = 0,
                       trace::Options options = {}) {
  SCOPED_TRACE(std::format("{} {} {}", scene, block, slip));
  options.arguments = {scene, std::to_string(block), std::to_string(slip)};
  return run_both_ways("tests/programs/emulator/large-grids.cu", options);
}

std::vector<FindingKind> faults_of(const trace::Trace& trace) {
  std::vector<FindingKind> kinds;
  for (const trace::Finding& finding : analysis::analyse(trace).findings) {
    if (row_of(finding.kind).severity != trace::Severity::kCost) kinds.push_back(finding.kind);
  }
  return kinds;
}

class CorrectScene : public ::testing::TestWithParam<const char*> {};

TEST_P(CorrectScene, IsMostlyRepeatedAndEndsTheSame) {
  const trace::Trace trace = run_scene(GetParam());
  EXPECT_THAT(faults_of(trace), ::testing::IsEmpty());
  const std::uint64_t of_last_launch = trace.launches.back().grid.count();
  EXPECT_LT(trace.checked.blocks - trace.checked.repeated_blocks,
            trace.checked.blocks / 10 + of_last_launch / 3);
}

INSTANTIATE_TEST_SUITE_P(RepeatedBlocks, CorrectScene,
                         ::testing::Values("scale", "update", "blur", "transpose", "product",
                                           "total", "count", "pick", "tensor", "staged", "halving"),
                         [](const auto& scene) { return scene.param; });

TEST(RepeatedBlocks, LeaveNoSlipOfAnyOneBlockUnfound) {
  // In the order of the program's slips.
  constexpr FindingKind kKinds[] = {FindingKind::kGlobalRace, FindingKind::kSameValueRace,
                                    FindingKind::kOutOfBounds, FindingKind::kUninitializedRead,
                                    FindingKind::kFirstNan};
  std::mt19937 random(1);
  for (int slip = 1; slip <= std::ssize(kKinds); ++slip) {
    const trace::Trace trace =
        run_scene("scale", 4 + random() % 8000, slip,
                  {.seed = random(), .schedule = static_cast<trace::Schedule>(slip % 3)});
    EXPECT_GT(trace.checked.repeated_blocks, 7000);
    const std::vector<trace::Finding>& found = trace.checked.findings;
    EXPECT_EQ(std::ranges::count(found, kKinds[slip - 1], &trace::Finding::kind), 1) << slip;
  }
  for (const char* scene : {"transpose", "staged"}) {
    EXPECT_THAT(faults_of(run_scene(scene, 1 + random() % 1900, 6)),
                ::testing::Contains(FindingKind::kSharedRace));
  }
  EXPECT_THAT(faults_of(run_scene("scale", 1 + random() % 8000, 7)),
              ::testing::Contains(FindingKind::kHang));
}

TEST(RepeatedBlocks, HideNoFaultThatOnlyValuesShow) {
  EXPECT_THAT(faults_of(run_scene("mask", 5001)), ::testing::Contains(FindingKind::kBadWarpMask));
  EXPECT_THAT(faults_of(run_scene("twice", 5001, 1)),
              ::testing::ElementsAre(FindingKind::kGlobalRace));
}

TEST(RepeatedBlocks, LeaveNothingBehindWhenLockstepGivesUp) {
  EXPECT_THAT(faults_of(run_scene("mixed")), ::testing::IsEmpty());
}

TEST(RepeatedBlocks, CountFaultsThatAllOfThemShare) {
  const trace::Trace unwritten = run_scene("unwritten");
  EXPECT_GT(unwritten.checked.repeated_blocks, 3000);
  EXPECT_THAT(faults_of(unwritten), ::testing::Contains(FindingKind::kUninitializedRead));
  EXPECT_THAT(faults_of(run_scene("in-place")), ::testing::Contains(FindingKind::kGlobalRace));
}

TEST(RepeatedBlocks, LeaveTheirReadsForAnotherStreamToClashWith) {
  const trace::Trace trace = run_scene("streams", 5001);
  EXPECT_GT(trace.checked.repeated_blocks, 7000);
  ASSERT_THAT(faults_of(trace), ::testing::ElementsAre(FindingKind::kGlobalRace));
  EXPECT_EQ(analysis::analyse(trace).findings[0].witnesses[0].block, 5001);
}

TEST(RepeatedBlocks, AreTheSameOnAnyCoresAndVectors) {
  const trace::Options options{.arguments = {"blur", "0", "0"}};
  const trace::Trace usual = emulate("tests/programs/emulator/large-grids.cu", options);
  for (const auto& [name, value] : {std::pair("WARPWATCH_THREADS", "7"),
                                    {"WARPWATCH_NO_AVX512", "1"},
                                    {"WARPWATCH_NO_AVX2", "1"}}) {
    setenv(name, value, 1);
    const trace::Trace other = emulate("tests/programs/emulator/large-grids.cu", options);
    unsetenv(name);
    EXPECT_EQ(other.outcome, usual.outcome) << name;
    EXPECT_TRUE(other.checked == usual.checked && other.blocks == usual.blocks) << name;
  }
}

TEST(UncheckedLaunches, GiveTheSameResultsAndStillShowAnOverflow) {
  const trace::Trace steps = run_scene("steps", 6);
  EXPECT_EQ(steps.checked.repeats, 14);
  EXPECT_THAT(faults_of(steps), ::testing::IsEmpty());
  const std::vector<trace::Finding> found = run_scene("steps", 6, 5).checked.findings;
  EXPECT_GT(std::ranges::count(found, FindingKind::kFirstNan, &trace::Finding::kind), 0);
}

TEST(UncheckedLaunches, EndWhereAnArgumentMovesAnAddress) {
  const trace::Trace trace = run_scene("growing");
  EXPECT_EQ(trace.checked.repeats, 0);
  EXPECT_THAT(faults_of(trace), ::testing::Contains(FindingKind::kOutOfBounds));
}

TEST(UncheckedLaunches, MayHaveOtherArraysThatAreAlike) {
  const trace::Trace correct = run_scene("renamed");
  EXPECT_EQ(correct.checked.repeats, 8);
  EXPECT_THAT(faults_of(correct), ::testing::IsEmpty());
  EXPECT_THAT(faults_of(run_scene("renamed", 3, 4)),
              ::testing::Contains(FindingKind::kUninitializedRead));
  EXPECT_THAT(faults_of(run_scene("renamed", 3, 1)), ::testing::Contains(FindingKind::kGlobalRace));
}

TEST(UncheckedLaunches, AreSmallOnlyLateInARunWithOneStream) {
  const trace::Trace apart = run_scene("small", 100);
  EXPECT_EQ(apart.checked.repeats, 43);
  EXPECT_THAT(faults_of(apart), ::testing::IsEmpty());
  EXPECT_THAT(faults_of(run_scene("small", 5)), ::testing::ElementsAre(FindingKind::kGlobalRace));
}

TEST(SkippedLaunches, RepeatTheFaultsOfTheFirst) {
  const trace::Trace trace = run_scene("timed", 700, 6);
  EXPECT_GE(trace.checked.repeats, 3);
  EXPECT_THAT(faults_of(trace),
              ::testing::IsSupersetOf({FindingKind::kSharedRace, FindingKind::kUninitializedRead}));
}

TEST(Lockstep, ComputesWhatTheInterpreterDoesInRandomKernels) {
  const ScratchFolder folder;
  const trace::Trace trace = run_both_ways(folder.write("random.cu", random_program(1, 24)), {});
  EXPECT_THAT(faults_of(trace), ::testing::IsEmpty());
  EXPECT_GT(trace.checked.repeated_blocks, trace.checked.blocks / 2);
}

}  // namespace
}  // namespace warpwatch::testing
