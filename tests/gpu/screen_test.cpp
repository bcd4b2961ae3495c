// These need an NVIDIA GPU, and skip without one.
#include <gmock/gmock.h>

#include <random>

#include "analysis/verdict.hpp"
#include "tests/gpu/gpu_fixture.hpp"

namespace warpwatch {
namespace {

using ::testing::Contains;
using ::testing::Field;
using ::testing::IsEmpty;
using trace::FindingKind;

struct Needle {
  std::string fault;
  FindingKind kind;
  /// What the line of its first witness has.
  std::string code;
};

class GpuNeedle : public Gpu, public ::testing::WithParamInterface<Needle> {};

TEST_P(GpuNeedle, IsFoundInOneBlockOfAHundredThousand) {
  const auto& [fault, kind, code] = GetParam();
  std::mt19937 random(fault[0] + fault.size());
  const trace::BlockIndex bad = 1 + random() % 99'998;
  const trace::Trace trace =
      run("tests/programs/capture/needle.cu", {.arguments = {fault, std::to_string(bad)}});
  const analysis::Analysis analysis = analysis::analyse(trace);
  const auto found = std::ranges::find(analysis.findings, kind, &trace::Finding::kind);
  ASSERT_NE(found, analysis.findings.end());
  EXPECT_THAT(found->witnesses, Contains(Field(&trace::Witness::block, bad)));
  EXPECT_THAT(trace.source.text_of(found->witnesses[0].line), ::testing::HasSubstr(code));
  EXPECT_TRUE(analysis::locate(trace, found->witnesses[0]).has_value());
  EXPECT_EQ(trace.device().kind, trace::DeviceKind::kGpu);
}

INSTANTIATE_TEST_SUITE_P(
    All, GpuNeedle,
    ::testing::Values(Needle{"barrier", FindingKind::kSharedRace, "cells[at]"},
                      Needle{"lanes", FindingKind::kSharedRace, "t ^ 1"},
                      Needle{"blocks", FindingKind::kGlobalRace, "out[i"},
                      Needle{"shared", FindingKind::kUninitializedRead, "cells[at]"},
                      Needle{"global", FindingKind::kUninitializedRead, "= in[i]"},
                      Needle{"overrun", FindingKind::kOutOfBounds, "= beside"},
                      Needle{"wild", FindingKind::kOutOfBounds, "= beside"}),
    [](const auto& named) { return named.param.fault; });

TEST_F(Gpu, ClearsEveryBlockOfACorrectProgram) {
  for (const char* program :
       {"tests/programs/capture/needle.cu", "bench/dot.cu", "bench/matmul.cu", "bench/blur.cu"}) {
    const trace::Trace trace = run(program, {.arguments = {"none", "0"}});
    const analysis::Analysis analysis = analysis::analyse(trace);
    EXPECT_TRUE(analysis.coverage.sampled() && analysis.coverage.screened()) << program;
    EXPECT_THAT(trace.screening.suspects, IsEmpty()) << program;
    EXPECT_EQ(analysis::judge(trace, analysis), analysis::Verdict::kNoRaceFound) << program;
  }
}

TEST_F(Gpu, NamesTheLineOfAFaultWithNoEmulator) {
  const trace::Trace trace = run("tests/programs/cases/reduce-non-power-of-two.cu");
  EXPECT_NE(trace.outcome.device_fault, "");
  const trace::Finding finding = analysis::analyse(trace).findings.at(0);
  EXPECT_EQ(finding.kind, FindingKind::kOutOfBounds);
  EXPECT_EQ(finding.witnesses[0].line, 14U);
}

}  // namespace
}  // namespace warpwatch
