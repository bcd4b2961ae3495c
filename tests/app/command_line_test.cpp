#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "base/files.hpp"
#include "capture/diagnosis.hpp"
#include "tests/support/command.hpp"
#include "tests/support/paths.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using testing::run_warpwatch;

TEST(CommandLine, RunPassesTheOutputOnAndReportRepeatsTheVerdict) {
  const testing::ScratchFolder folder;
  const auto on = run_warpwatch({"run", "barrier"});
  EXPECT_EQ(on.exit_code, 0);
  EXPECT_EQ(on.standard_output, "All 256 outputs match.\n");

  const auto off = run_warpwatch({"run", "barrier", "--off", "all", "--set", "N=64", "-o",
                                  folder / "a.wwt", "--json", folder / "run.json"});
  EXPECT_EQ(off.exit_code, 1);
  EXPECT_THAT(off.standard_error, HasSubstr("[shared-race]"));
  EXPECT_EQ(run_warpwatch({"report", folder / "a.wwt", "--json", folder / "report.json"}).exit_code,
            1);
  EXPECT_EQ(read_file(folder / "report.json"), read_file(folder / "run.json"));
}

TEST(CommandLine, ArgumentsAndDefinitionsReachTheProgramAsTheyAre) {
  const testing::ScratchFolder folder;
  const auto source = folder.write("a $b.cu",
                                   "#include <cstdio>\nint main(int, char** v) { std::printf(\"%s "
                                   "%s\", v[1], TEXT); return 3; }");
  const auto run =
      run_warpwatch({"run", source, "--device", "emulator", "-DTEXT=\"$(x),`y`\"", "--", "--off"});
  EXPECT_EQ(run.standard_output, "--off $(x),`y`");
  EXPECT_EQ(run.exit_code, 1);
}

TEST(CommandLine, WhatCannotBeDoneNamesItsCauseAndExitsTwo) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"run"}, "INPUT"},
      {{"run", "no-such-lesson"}, "no-such-lesson"},
      {{"run", "missing.cu"}, "missing.cu"},
      {{"run", "barrier", "--off", "3"}, "lines with one: 13"},
      {{"run", "barrier", "--set", "M=1"}, "named M"},
      {{"run", "barrier", "--device", "tpu"}, "'tpu'"},
      {{"run", "barrier", "--blocks", "5-2"}, "rising"},
      {{"run", "barrier", "--device", "recorded", "--set", "N=96"}, "no recording"},
      {{"run", "barrier", "--device", "recorded", "--seed", "1"}, "emulator"},
      {{"report", testing::checkout_path("LICENSE")}, "not a Warpwatch trace"},
      {{"export", "barrier", "-o", "a.png", "--size", "0x0"}, "width"}};
  for (const auto& [arguments, cause] : cases) {
    const auto run = run_warpwatch(arguments);
    EXPECT_EQ(run.exit_code, 2) << cause;
    EXPECT_THAT(run.standard_error, HasSubstr(cause));
  }
}

TEST(CommandLine, ANamedGpuNeverFallsBack) {
  if (capture::has_gpu_here()) GTEST_SKIP() << "needs a machine with no GPU";
  const auto run = run_warpwatch({"run", "barrier", "--device", "gpu"});
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_EQ(run.standard_output, "");
}

TEST(CommandLine, WithoutAToolkitRecordingsPlayAndDoctorSaysWhatIsMissing) {
  const std::map<std::string, std::string> no_nvcc = {{"WARPWATCH_NVCC", "/nowhere/nvcc"}};
  EXPECT_EQ(run_warpwatch({"run", "banks"}, no_nvcc).exit_code, 0);
  EXPECT_THAT(run_warpwatch({"doctor"}, no_nvcc).standard_output,
              HasSubstr("not usable: WARPWATCH_NVCC"));
  EXPECT_THAT(run_warpwatch({"doctor"}).standard_output, HasSubstr("nvcc release 13."));
}

TEST(CommandLine, LessonsListsControlsAsJson) {
  const testing::ScratchFolder folder;
  ASSERT_EQ(run_warpwatch({"lessons", "--json", folder / "lessons.json"}).exit_code, 0);
  std::string json = read_file(folder / "lessons.json");
  std::erase_if(json, [](char c) { return c == ' ' || c == '\n'; });
  EXPECT_THAT(json,
              HasSubstr(R"("id":"barrier","knobs":{"N":["32","64","128","256"]},"switches":[13])"));
}

TEST(CommandLine, NeedsNoGraphicsLibrary) {
  const auto loaded = run_warpwatch({}, {{"LD_TRACE_LOADED_OBJECTS", "1"}}).standard_output;
  EXPECT_THAT(loaded, HasSubstr("libzstd"));
  EXPECT_THAT(loaded, Not(::testing::ContainsRegex("libE?GL|libX11|libcuda")));
}

TEST(StoredTraces, AFormatOneTraceFromAnH100StillOpensWhole) {
  const trace::Trace trace = trace::read_trace(testing::checkout_path("tests/data/format-1.wwt"));
  EXPECT_EQ(trace.device().name, "NVIDIA H100 80GB HBM3");
  EXPECT_EQ(trace.outcome.standard_output, "128 of 256 outputs are wrong.\n");
  EXPECT_FALSE(trace.source.switches.at(0).on);
  EXPECT_EQ(trace.regions[trace.kernels.at(0).shared.at(0)].name, "s");
  const trace::BlockLog& block = trace.blocks.at(0);
  const auto store = std::ranges::find_if(block.events, [&](const trace::WarpEvent& event) {
    return trace.site(event).kind == trace::SiteKind::kStore;
  });
  ASSERT_NE(store, block.events.end());
  EXPECT_EQ(block.value(trace.site(*store), *store, 5), 505U);
}

}  // namespace
}  // namespace warpwatch
