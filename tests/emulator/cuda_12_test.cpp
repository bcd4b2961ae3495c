#include <gmock/gmock.h>

#include <cstdlib>

#include "analysis/analysis.hpp"
#include "capture/prepare.hpp"
#include "tests/emulator/emulate.hpp"

namespace warpwatch::testing {
namespace {

class Cuda12 : public ::testing::Test {
 protected:
  void SetUp() override {
    const char* nvcc = std::getenv("WARPWATCH_NVCC_12");
    if (!nvcc || !disk().exists(nvcc)) GTEST_SKIP() << "needs the nvcc of CUDA 12";
    setenv("WARPWATCH_NVCC", nvcc, 1);
  }
  void TearDown() override { unsetenv("WARPWATCH_NVCC"); }
};

TEST_F(Cuda12, HasItsOwnFunctionsOnTheEmulator) {
  const trace::Trace trace = emulate("tests/programs/emulator/cuda-12.cu");
  EXPECT_THAT(trace.toolkit, ::testing::StartsWith("nvcc 12."));
  EXPECT_EQ(trace.outcome.standard_output,
            "32 9 1 132 65536 5120 233472 1 232448 32 1\n2 7 1 1 5\n");
  EXPECT_THAT(trace.source.text_of(trace.calls[trace.launches.back().call].line),
              ::testing::HasSubstr("add<<<1, 32>>>"));
  EXPECT_FALSE(analysis::analyse(trace).has_error());
}

TEST_F(Cuda12, FindsARaceAtItsLines) {
  const char* racy = "tests/programs/cases/missing-barrier-mirror.cu";
  const analysis::Analysis older = analysis::analyse(emulate(racy));
  unsetenv("WARPWATCH_NVCC");
  const analysis::Analysis newer = analysis::analyse(emulate(racy));
  ASSERT_TRUE(older.has_error());
  EXPECT_EQ(older.findings[0].kind, newer.findings[0].kind);
  EXPECT_EQ(analysis::lines_of(older.findings[0]), analysis::lines_of(newer.findings[0]));
}

TEST_F(Cuda12, AssemblesProbesForVolta) {
  for (const char* program : {"kernels/barrier.cu", "kernels/histogram.cu"}) {
    capture::Request request = emulation_of(program);
    request.device = trace::DeviceKind::kGpu;
    for (const trace::Probes probes : {trace::Probes::kAll, trace::Probes::kScreen}) {
      request.options.probes = probes;
      EXPECT_TRUE(capture::prepare(capture::find_toolkit(), request, {}, 70).probed) << program;
    }
  }
}

}  // namespace
}  // namespace warpwatch::testing
