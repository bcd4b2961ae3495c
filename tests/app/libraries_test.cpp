// Programs that use cuBLAS, cuRAND and NVTX. The first run installs the libraries' packages.
#include <gmock/gmock.h>

#include "analysis/analysis.hpp"
#include "base/files.hpp"
#include "capture/diagnosis.hpp"
#include "tests/support/command.hpp"
#include "tests/support/paths.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::testing {
namespace {

class Libraries : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (is_on_gpu() && !capture::has_gpu_here()) GTEST_SKIP() << "needs an NVIDIA GPU";
  }

  static bool is_on_gpu() { return GetParam() == "gpu"; }

  trace::Outcome run(const std::string& name, const std::string& argument = "") const {
    return run_warpwatch({"run", checkout_path("tests/programs/libraries/" + name + ".cu"),
                          "--device", GetParam(), "-o", kept_, "--", argument});
  }

  /// The files hold what the programs printed when built with plain nvcc.
  trace::Trace expect_the_h100s_output(const std::string& name) const {
    const trace::Outcome outcome = run(name);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.standard_error;
    EXPECT_EQ(outcome.standard_output,
              read_file(checkout_path("tests/data/libraries-h100/" + name + ".txt")));
    return trace::read_trace(kept_);
  }

  ScratchFolder scratch_;
  std::filesystem::path kept_ = scratch_ / "kept.wwt";
};

TEST_P(Libraries, CublasGivesTheH100sNumbers) {
  const trace::Trace trace = expect_the_h100s_output("blas");
  EXPECT_TRUE(analysis::analyse(trace).coverage.complete());
  EXPECT_TRUE(std::ranges::any_of(trace.operations, [&](const trace::Operation& work) {
    return trace.calls[work.call].name == "cublasSgemm" && work.time.duration() > 0;
  }));
}

TEST_P(Libraries, CurandGivesTheH100sNumbersWithinNamedRanges) {
  const trace::Trace trace = expect_the_h100s_output("random");
  ASSERT_EQ(trace.ranges.size(), 6);
  EXPECT_EQ(trace.ranges[0].name, "all generators");
  EXPECT_EQ(trace.ranges[5].name, "one generator");
  EXPECT_GT(trace.ranges[5].time.duration(), 0);
  EXPECT_GE(trace.ranges[0].time.end, trace.ranges[5].time.end);
}

TEST_P(Libraries, TheBuffersOfACallAreChecked) {
  const trace::Outcome correct = run("mistakes");
  EXPECT_EQ(correct.standard_output, "944\n");
  EXPECT_EQ(correct.exit_code, 0) << correct.standard_error;
  for (const auto& [mistake, words] :
       std::map<std::string, std::string>{{"stream", "[global-race]"},
                                          {"beta", "as its C, with cells that nothing has written"},
                                          {"narrow", "fails with CUBLAS_STATUS_INVALID_VALUE"},
                                          {"wide", "its A over 140 bytes"},
                                          {"host", "for its B that is not to device memory"}}) {
    const trace::Outcome outcome = run("mistakes", mistake);
    EXPECT_EQ(outcome.exit_code, 1) << mistake;
    EXPECT_THAT(outcome.standard_error, ::testing::HasSubstr(words));
  }
}

TEST_P(Libraries, AnyOtherFunctionIsRefusedOrAGapByItsName) {
  const trace::Outcome outcome = run("unserved");
  EXPECT_EQ(outcome.exit_code, is_on_gpu() ? 0 : 2);
  EXPECT_EQ(outcome.standard_output, is_on_gpu() ? "3\n" : "");
  EXPECT_THAT(outcome.standard_error, ::testing::HasSubstr("cublasSswap"));
}

INSTANTIATE_TEST_SUITE_P(On, Libraries, ::testing::Values(WARPWATCH_TESTED_DEVICE),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace warpwatch::testing
