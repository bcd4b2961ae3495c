#include "capture/gpu/probe_pass.hpp"

#include <gtest/gtest.h>

#include "capture/build/assembler.hpp"
#include "capture/gpu/screen/device_code.hpp"
#include "capture/gpu/screen/screen_pass.hpp"
#include "tests/capture/compiled.hpp"

namespace warpwatch::gpu {
namespace {

capture::Assembled assemble(const testing::Compiled& compiled, const std::string& ptx,
                            std::uint32_t architecture = 90) {
  return capture::assemble(capture::find_toolkit(), ptx, architecture, compiled.program.folder, {});
}

ProbedPtx probe(const testing::Compiled& compiled, const ProbeOptions& options = {}) {
  return add_probes({compiled.program.ptx, compiled.module, compiled.sites, compiled.layout},
                    options);
}

class ProbedProgram : public ::testing::TestWithParam<std::tuple<const char*, bool>> {
 protected:
  static capture::Request request() {
    const auto [name, as_written] = GetParam();
    capture::Request request =
        testing::request_for(testing::checkout_path("tests/programs/capture") / name);
    request.options.as_written = as_written;
    return request;
  }
};

TEST_P(ProbedProgram, AssemblesAndTakesOneMoreParameter) {
  const testing::Compiled compiled(request());
  for (const ProbeOptions& options :
       {ProbeOptions{.named_blocks = {1, 5}}, ProbeOptions{.probes = trace::Probes::kBlocks},
        ProbeOptions{.is_doomed = true}}) {
    const ProbedPtx probed = probe(compiled, options);
    EXPECT_EQ(assemble(compiled, probed.text, 90).kernels.size(), compiled.layout.kernels.size());

    const ptx::Module module = ptx::parse(probed.text);
    for (std::size_t at = 0; at < module.functions.size(); ++at) {
      if (!module.functions[at].has_body) continue;
      EXPECT_EQ(module.functions[at].parameters.size(),
                compiled.module.functions[at].parameters.size() + 1);
    }
  }
}

TEST_P(ProbedProgram, AssemblesWithTheScreen) {
  const testing::Compiled compiled(request());
  const ProbedPtx screened =
      add_screen({compiled.program.ptx, compiled.module, compiled.sites, compiled.layout},
                 compile_screen(capture::find_toolkit(), {}), false);
  EXPECT_EQ(assemble(compiled, screened.text).kernels.size(), compiled.layout.kernels.size());
  for (const KernelPlan& plan : screened.plans) EXPECT_GT(plan.narrowest_access, 0U);
}

INSTANTIATE_TEST_SUITE_P(Capture, ProbedProgram,
                         ::testing::Combine(::testing::Values("calls.cu", "forms.cu"),
                                            ::testing::Bool()));

TEST(ProbePass, KeepsALegalLaunchLegalAndCanKeepOccupancy) {
  testing::Compiled compiled(testing::request_for(testing::checkout_path("bench/matmul.cu")));
  trace::Kernel& kernel = compiled.layout.kernels.at(0);
  const auto registers = [&](const std::string& ptx) {
    return assemble(compiled, ptx).kernels.at(kernel.mangled_name).registers;
  };
  kernel.registers = registers(compiled.program.ptx);
  ASSERT_LE(kernel.registers, 32U);
  EXPECT_LE(registers(probe(compiled).text), 64U);
  EXPECT_LE(registers(probe(compiled, {.keep_occupancy = true}).text), 32U);
}

TEST(ProbePass, BoundsTheLogOfAKernelOnlyIfItHasNoLoop) {
  const auto bound = [](const char* program) {
    return probe(testing::Compiled(testing::request_for(testing::checkout_path(program))))
        .plans.at(0)
        .row_bound;
  };
  // Entry, one step and exit take a row each, and four accesses three each.
  EXPECT_EQ(bound("tests/programs/cases/missing-barrier-mirror.cu"), 15U);
  EXPECT_EQ(bound("bench/dot.cu"), 0U);
}

}  // namespace
}  // namespace warpwatch::gpu
