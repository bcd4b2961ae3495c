// A lesson without a race does the same on the emulator as in its recording from an H100.
#include <gmock/gmock.h>

#include <algorithm>

#include "app/runs/runner.hpp"
#include "base/disk.hpp"
#include "tests/emulator/emulate.hpp"
#include "tests/support/invariants.hpp"
#include "trace/ptx/parser.hpp"

namespace warpwatch::testing {
namespace {

using Split = std::tuple<trace::WarpIndex, trace::SiteId, trace::LaneMask, trace::LaneMask>;

std::vector<Split> splits_of(const trace::Trace& trace, const trace::BlockLog& log) {
  std::vector<Split> splits;
  for (const trace::WarpEvent& event : log.events) {
    if (trace.site(event).kind != trace::SiteKind::kBranch) continue;
    splits.emplace_back(event.warp, event.site, event.mask, event.detail);
  }
  std::ranges::sort(splits);
  return splits;
}

class Recording : public ::testing::TestWithParam<const char*> {};

TEST_P(Recording, HasTheSameSitesAddressesAndBranches) {
  const player::Input input = player::open_input(disk(), GetParam());
  const trace::Trace recorded =
      app::obtain_trace(input, {.device = player::DeviceChoice::kRecorded});
  capture::Request request = app::make_request(
      input, {.architecture = std::to_string(ptx::parse(recorded.modules[0].ptx).target)});
  request.device = trace::DeviceKind::kEmulator;
  for (const trace::BlockLog& log : recorded.blocks) request.options.blocks.push_back(log.block);
  std::ranges::sort(request.options.blocks);
  const trace::Trace emulated = capture::run(request, {});
  if (emulated.sites != recorded.sites) {
    GTEST_SKIP() << emulated.toolkit << " compiles this lesson unlike " << recorded.toolkit;
  }

  EXPECT_EQ(emulated.outcome.standard_output, recorded.outcome.standard_output);
  EXPECT_THAT(broken_invariants(emulated), ::testing::IsEmpty());
  ASSERT_FALSE(recorded.blocks.empty());
  for (const trace::BlockLog& real : recorded.blocks) {
    const auto twin = std::ranges::find_if(emulated.blocks, [&](const trace::BlockLog& log) {
      return log.launch == real.launch && log.block == real.block;
    });
    ASSERT_NE(twin, emulated.blocks.end());
    EXPECT_EQ(visits_by_thread(emulated.sites, *twin), visits_by_thread(recorded.sites, real));
    EXPECT_EQ(splits_of(emulated, *twin), splits_of(recorded, real));
  }
}

INSTANTIATE_TEST_SUITE_P(Lessons, Recording,
                         ::testing::Values("private-variables", "warps", "barrier",
                                           "missing-barrier", "second-barrier", "divergence",
                                           "reduction", "coalescing", "banks", "transpose",
                                           "constant-memory"));

}  // namespace
}  // namespace warpwatch::testing
