#pragma once

#include <gmock/gmock.h>

#include "app/runs/runner.hpp"
#include "base/disk.hpp"
#include "capture/build/toolkit.hpp"
#include "capture/diagnosis.hpp"
#include "capture/process/child.hpp"
#include "tests/support/invariants.hpp"
#include "tests/support/paths.hpp"

namespace warpwatch {

class Gpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!capture::has_gpu_here()) GTEST_SKIP() << "needs an NVIDIA GPU";
  }

  static trace::Trace run(const std::string& program, player::RunSettings settings = {}) {
    settings.device = player::DeviceChoice::kGpu;
    trace::Trace trace =
        app::obtain_trace(player::open_input(disk(), testing::checkout_path(program)), settings);
    EXPECT_THAT(testing::broken_invariants(trace), ::testing::IsEmpty());
    return trace;
  }

  static std::string output_of_plain_build(const std::string& program) {
    const testing::ScratchFolder folder;
    capture::find_toolkit().run("nvcc", {testing::checkout_path(program)}, folder.path(), {});
    return capture::run_child({.arguments = {folder / "a.out"}}).outcome.standard_output;
  }
};

}  // namespace warpwatch
