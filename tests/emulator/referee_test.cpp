// The programs of tests/programs/referee must print what they printed on an H100.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "analysis/analysis.hpp"
#include "tests/emulator/emulate.hpp"
#include "tests/support/command.hpp"
#include "tests/support/invariants.hpp"

namespace warpwatch::testing {
namespace {

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<double> numbers_after_tilde(const std::string& line) {
  std::vector<double> numbers;
  std::istringstream stream(line.substr(line.find('~') + 1));
  for (std::string word; stream >> word;) numbers.push_back(std::strtod(word.c_str(), nullptr));
  return numbers;
}

/// The first two numbers are the relative and the absolute error allowed.
void expect_within_error(const std::string& line, const std::string& hardware) {
  const std::vector<double> got = numbers_after_tilde(line), want = numbers_after_tilde(hardware);
  ASSERT_EQ(got.size(), want.size()) << line;
  for (std::size_t at = 2; at < want.size(); ++at) {
    const bool is_same = got[at] == want[at] || (std::isnan(got[at]) && std::isnan(want[at]));
    const bool is_close = std::isfinite(want[at]) &&
                          std::abs(got[at] - want[at]) <= want[0] * std::abs(want[at]) + want[1];
    EXPECT_TRUE(is_same || is_close) << got[at] << " for " << want[at] << " in " << hardware;
  }
}

void expect_as_on_h100(const trace::Outcome& outcome, const std::string& name) {
  const auto want = lines_of(read_file(checkout_path("tests/data/referee-h100/" + name + ".txt")));
  const auto got = lines_of(outcome.standard_output);
  ASSERT_EQ(got.size(), want.size()) << outcome.standard_output << outcome.standard_error;
  for (std::size_t at = 0; at < want.size(); ++at) {
    if (want[at].find(": ~") == std::string::npos) {
      EXPECT_EQ(got[at], want[at]);
    } else {
      expect_within_error(got[at], want[at]);
    }
  }
}

void referee(const std::string& name, const trace::Options& options = {}) {
  const trace::Trace trace = emulate("tests/programs/referee/" + name + ".cu", options);
  EXPECT_TRUE(trace.outcome.succeeded());
  EXPECT_THAT(broken_invariants(trace), ::testing::IsEmpty());
  expect_as_on_h100(trace.outcome, name);
}

TEST(Referee, InstructionFormsWithAndWithoutWideVectors) {
  referee("instructions");
  expect_as_on_h100(run_warpwatch({"run", "--device", "emulator",
                                   checkout_path("tests/programs/referee/instructions.cu")},
                                  {{"WARPWATCH_NO_AVX2", "1"}}),
                    "instructions");
}

TEST(Referee, FeaturesUnderEverySchedule) {
  referee("features");
  referee("features", {.seed = 7});
  referee("features", {.schedule = trace::Schedule::kInOrder});
  referee("features", {.schedule = trace::Schedule::kReversed});
}

TEST(Referee, FeaturesAsWritten) { referee("features", {.as_written = true}); }
TEST(Referee, Libraries) { referee("libraries"); }
TEST(Referee, Rejoins) { referee("rejoins"); }
TEST(Referee, NewerInstructions) { referee("newer-instructions"); }
TEST(Referee, Matrices) { referee("matrices"); }
TEST(Referee, Textures) { referee("textures"); }
TEST(Referee, Graphs) { referee("graphs"); }
TEST(Referee, DeviceLaunches) { referee("device-launches"); }

TEST(Referee, BankPassesOfMatrices) {
  constexpr int kRepeats = 64;
  const trace::Trace trace = emulate("tests/programs/referee/matrix-passes.cu");
  const analysis::Analysis analysis = analysis::analyse(trace);
  std::string passes;
  for (const trace::Launch& launch : trace.launches) {
    const trace::Kernel& kernel = trace.kernels[launch.kernel];
    const auto line = std::ranges::find(analysis.lines, kernel.line, &trace::LineCounters::line);
    ASSERT_NE(line, analysis.lines.end()) << kernel.name;
    passes += kernel.name + " " + std::to_string(line->shared_passes / kRepeats) + "\n";
  }
  expect_as_on_h100({.standard_output = passes}, "matrix-passes");
}

TEST(Referee, RuntimeCallsAndAStickyError) {
  // As plain nvcc builds it, which the program prints.
  referee("runtime", {.architecture = "75"});
  const trace::Outcome outcome =
      emulate("tests/programs/referee/runtime.cu", {.arguments = {"a"}, .architecture = "75"})
          .outcome;
  expect_as_on_h100(outcome, "runtime-after-assert");
  EXPECT_THAT(outcome.standard_error,
              ::testing::HasSubstr("void fault(char, int *): block: [0,0,0], thread: [0,0,0] "
                                   "Assertion `how != 'a'` failed."));
}

}  // namespace
}  // namespace warpwatch::testing
