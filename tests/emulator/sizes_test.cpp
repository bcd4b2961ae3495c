#include <gmock/gmock.h>

#include <format>
#include <random>

#include "analysis/analysis.hpp"
#include "tests/emulator/emulate.hpp"
#include "tests/support/command.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

trace::Trace timing_loop(const std::string& deeds, bool runs_every_launch = false) {
  return emulate("tests/programs/emulator/timing-loop.cu",
                 {.arguments = {deeds}, .runs_every_launch = runs_every_launch});
}

TEST(Repeats, AreCheckedAgainOnlyWherePathsMayDiffer) {
  EXPECT_EQ(timing_loop("....").checked.repeats, 6);
  EXPECT_EQ(timing_loop("ssss").checked.repeats, 6);
  EXPECT_EQ(timing_loop("....", true).checked.repeats, 0);
  // Its input decides where `total` adds, but not where `add` stores.
  for (const char* deeds : {"bbb", "ccc", "xxx", "zzz"}) {
    EXPECT_EQ(timing_loop(deeds).checked.repeats, 2) << deeds;
  }
  EXPECT_EQ(timing_loop("BBB").checked.repeats, 4);
  EXPECT_EQ(timing_loop("ppp").checked.repeats, 1);
}

TEST(Repeats, ChangeNoResultCountOrFinding) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 8; ++trial) {
    std::string deeds;
    while (deeds.size() < 6) deeds += "....bBcsxzp"[random() % 11];
    const trace::Trace quick = timing_loop(deeds), whole = timing_loop(deeds, true);
    EXPECT_EQ(quick.outcome, whole.outcome) << deeds;
    const analysis::Analysis a = analysis::analyse(quick), b = analysis::analyse(whole);
    EXPECT_EQ(a.lines, b.lines) << deeds;
    EXPECT_EQ(a.coverage.blocks_checked, b.coverage.blocks_checked) << deeds;
    EXPECT_TRUE(std::ranges::equal(a.findings, b.findings, {}, &trace::Finding::kind,
                                   &trace::Finding::kind))
        << deeds;
  }
}

TEST(Repeats, AreAGapWhereOtherWorkMayOverlapOne) {
  const analysis::Analysis quick = analysis::analyse(timing_loop("..!"));
  EXPECT_TRUE(quick.has_error() || !quick.coverage.complete());
  EXPECT_THAT(quick.coverage.gaps,
              ::testing::Contains(::testing::Field(&trace::Gap::kind, trace::GapKind::kRepeat)));
  EXPECT_TRUE(analysis::analyse(timing_loop("..!", true)).has_error());
}

trace::Trace totals(std::vector<std::string> defines, std::uint64_t seed = 0) {
  return emulate("tests/programs/emulator/totals.cu",
                 {.defines = std::move(defines), .seed = seed});
}

TEST(BlindAtomics, GiveOnAllCoresWhatTheyGiveOnOne) {
  for (const std::uint64_t seed : {0, 1, 2}) {
    const trace::Trace spread = totals({"STEP=0.5f"}, seed);
    EXPECT_EQ(spread.outcome, totals({"STEP=0.5f", "FENCE"}, seed).outcome);
    EXPECT_THAT(spread.outcome.standard_output, HasSubstr(" 0x1.ep+13 1276800\n"));
    EXPECT_FALSE(analysis::analyse(spread).has_error());
  }
}

TEST(BlindAtomics, RoundAndRaceAlikeOnAnyNumberOfCores) {
  std::vector<trace::Trace> runs;
  for (const char* threads : {"1", "5"}) {
    setenv("WARPWATCH_THREADS", threads, 1);
    runs.push_back(totals({"STEP=1.f/(i+1)", "PEEK"}));
  }
  unsetenv("WARPWATCH_THREADS");
  EXPECT_EQ(runs[0].outcome, runs[1].outcome);
  EXPECT_TRUE(runs[0].blocks == runs[1].blocks);
  EXPECT_EQ(analysis::analyse(runs[0]).findings.at(0).kind, trace::FindingKind::kGlobalRace);
}

TEST(StoredValues, AreKnownLongAfterTheirBlocksHaveEnded) {
  std::mt19937 random(1);
  for (const auto& [cell, swap] : {std::pair("char", 0), {"int", 0}, {"long", 5}, {"short", 16}}) {
    for (int trial = 0; trial < 4; ++trial) {
      const int victim = random() % 20000, change = trial % 2, is_later = trial / 2;
      SCOPED_TRACE(std::format("{} {} {} {}", cell, victim, change, is_later));
      const std::vector<trace::Finding> findings =
          analysis::analyse(
              emulate("tests/programs/emulator/late-store.cu",
                      {.defines = {std::format("CELL={}", cell), std::format("SWAP={}", swap)},
                       .arguments = {std::to_string(victim), std::to_string(change),
                                     std::to_string(is_later)}}))
              .findings;
      ASSERT_EQ(findings.size(), 1U);
      EXPECT_EQ(findings[0].kind,
                change ? trace::FindingKind::kGlobalRace : trace::FindingKind::kSameValueRace);
      EXPECT_EQ(findings[0].witnesses.at(1).block, victim / 96);
      EXPECT_EQ(findings[0].witnesses.at(1).thread, victim % 96 ^ swap);
    }
  }
}

TEST(TimeLimit, CallsOnlyWhatIsStuckALoop) {
  const ScratchFolder folder;
  const auto said_of = [&](const std::string& body) {
    const auto file = folder.write(
        "a.cu", "constexpr int kBlocks = 1 << 30;\n__global__ void k(volatile int* a) { " + body +
                    " }\nint main() { int* a; cudaMalloc(&a, 4); cudaMemset(a, 0, 4); k<<<kBlocks, "
                    "32>>>(a); cudaDeviceSynchronize(); }\n");
    const trace::Outcome outcome =
        run_warpwatch({"run", file, "--device", "emulator", "--timeout", "2"});
    EXPECT_EQ(outcome.exit_code, 1);
    return outcome.standard_error;
  };
  EXPECT_THAT(said_of(""),
              AllOf(HasSubstr("still ending"), HasSubstr("--set kBlocks="), HasSubstr("[hang]")));
  EXPECT_THAT(said_of("for (long i = 0; i >= *a; ++i) {}"),
              AllOf(HasSubstr("[hang]"), Not(HasSubstr("still ending"))));
}

}  // namespace
}  // namespace warpwatch::testing
