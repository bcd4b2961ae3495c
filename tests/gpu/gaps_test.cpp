// Programs at and beyond the edge of what the probes and hooks follow. These need a GPU of sm_90.
#include <gmock/gmock.h>

#include "app/runs/runner.hpp"
#include "base/disk.hpp"
#include "capture/build/toolkit.hpp"
#include "capture/diagnosis.hpp"
#include "capture/gpu/driver.hpp"
#include "capture/process/child.hpp"
#include "tests/support/gap_programs.hpp"
#include "tests/support/paths.hpp"

namespace warpwatch {
namespace {

class GapOnGpu : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!capture::has_gpu_here() || gpu::find_gpu().architecture != 90) {
      GTEST_SKIP() << "needs an NVIDIA GPU of sm_90";
    }
  }

  static std::string output_for_sm_90(const std::string& name) {
    const testing::ScratchFolder folder;
    capture::find_toolkit().run(
        "nvcc", {"-gencode=arch=compute_90a,code=sm_90a", testing::gap_program(name)},
        folder.path(), {});
    return capture::run_child({.arguments = {folder / "a.out"}}).outcome.standard_output;
  }
};

TEST_P(GapOnGpu, IsNeitherFalselyAccusedNorCleared) {
  const std::string& name = GetParam();
  const trace::Trace trace =
      app::obtain_trace(player::open_input(disk(), testing::gap_program(name)),
                        {.device = player::DeviceChoice::kGpu});
  testing::expect_as_marked(trace);
  if (!name.starts_with("ok-")) return;
  EXPECT_THAT(trace.outcome.standard_output, ::testing::StartsWith("got "));
  EXPECT_EQ(trace.outcome.standard_output, output_for_sm_90(name));
}

INSTANTIATE_TEST_SUITE_P(
    All, GapOnGpu,
    ::testing::Values("barrier-only-for-old-gpus", "cluster-launch-race", "cp-async-no-wait",
                      "early-start-no-wait", "graph-with-race", "heap-race", "mbarrier-too-late",
                      "ok-3d-and-peer-copies", "ok-captured-graph", "ok-cluster-exchange",
                      "ok-cluster-launch", "ok-cp-async", "ok-cuda-barrier", "ok-driver-calls",
                      "ok-group-memcpy-async", "ok-matrix-moves", "ok-mbarrier",
                      "ok-mma-in-registers", "ok-same-on-every-gpu", "ok-texture-and-surface",
                      "ok-vector-atomic", "ok-wmma-next-launch", "ok-wmma-tile",
                      "pipeline-no-barrier", "pipeline-no-wait", "texture-of-own-output",
                      "wmma-and-plain-faults"),
    [](const auto& test) { return testing::as_test_name(test.param); });

}  // namespace
}  // namespace warpwatch
