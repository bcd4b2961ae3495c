// Runs screened PTX on the interpreter, which tests the screen where there is no GPU.
#include <gmock/gmock.h>

#include <set>

#include "capture/gpu/screen/board.hpp"
#include "capture/gpu/screen/device_code.hpp"
#include "capture/gpu/screen/screen_pass.hpp"
#include "tests/emulator/emulate.hpp"
#include "tests/emulator/one_block.hpp"

namespace warpwatch::testing {
namespace {

namespace screen = gpu::screen;
using ::testing::ElementsAre;

class ScreenedPtx : public ::testing::Test {
 protected:
  std::vector<screen::RawSuspect> suspects_in(const std::string& name) {
    const trace::KernelId kernel =
        std::ranges::find(trace_.kernels, name, &trace::Kernel::name) - trace_.kernels.begin();
    OneBlock device(screened_.text);
    trace::RegionId region = kLogRegion;
    const auto zeros = [&] { return device.zeros(2 * kOutputBytes, region++); };
    const emulator::Extent symbols = zeros(), ranges = zeros(), board = zeros();
    const gpu::ProbeArgument locating{.symbols = symbols.base}, screening{.board = board.base};
    device.run(kernel, {64}, &locating);

    const std::uint64_t stage = *reinterpret_cast<const std::uint64_t*>(symbols.data);
    const screen::Range both[] = {
        {device.output.base, device.output.base + kOutputBytes, zeros().base},
        {stage, stage + 64 * sizeof(int), zeros().base}};
    std::memcpy(ranges.data, both, sizeof both);
    auto& seen = *new (board.data) screen::Board{.ranges = ranges.base,
                                                 .first_range = {0, 1, 2, 2},
                                                 .raised = zeros().base,
                                                 .cell_shift = 2,
                                                 .first_block = 1,
                                                 .slots = 1,
                                                 .cells_in_slot = 64};
    for (const trace::BlockIndex block : {0, 1}) device.run(kernel, {64}, &screening, block);
    return {seen.suspects, seen.suspects + seen.suspect_count};
  }

  /// With the line of each.
  std::set<std::pair<std::uint32_t, std::uint32_t>> suspicions_in(const std::string& name) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> found;
    for (const screen::RawSuspect& suspect : suspects_in(name)) {
      found.emplace(suspect.suspicion, trace_.sites[suspect.site].line.number());
    }
    return found;
  }

 private:
  const trace::Trace trace_ = emulate("tests/programs/capture/screened.cu");
  const OneBlock plain_{trace_.modules[0].ptx};
  const gpu::ProbedPtx screened_ = gpu::add_screen(
      {trace_.modules[0].ptx, plain_.module.ptx, plain_.module.sites, plain_.module.layout},
      gpu::compile_screen(capture::find_toolkit(), {}), false);
};

TEST_F(ScreenedPtx, SuspectsEachFaultAndNotTheCorrectTwin) {
  using ::testing::Contains, ::testing::Key, ::testing::Pair;
  EXPECT_THAT(suspicions_in("correct"), ::testing::IsEmpty());
  EXPECT_THAT(suspicions_in("no_barrier"), Contains(Key(screen::kRace)));
  EXPECT_THAT(suspicions_in("no_warp_sync"), ElementsAre(Pair(screen::kRace, 15)));
  EXPECT_THAT(suspicions_in("unwritten"), ElementsAre(Pair(screen::kUnwritten, 4)));
  EXPECT_THAT(suspicions_in("overrun"), Contains(Pair(screen::kBadAddress, 4)));
}

TEST_F(ScreenedPtx, NamesBothBlocksOfARace) {
  const screen::RawSuspect race = suspects_in("overlap").at(0);
  EXPECT_EQ(race.suspicion, screen::kRace);
  EXPECT_EQ(race.block, 1U);
  EXPECT_EQ(race.other_block, 0U);
}

}  // namespace
}  // namespace warpwatch::testing
