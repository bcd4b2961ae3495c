// Each mistake of tests/programs/mistakes/ is one finding that names the line to change, and its
// repair has none.
#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "capture/diagnosis.hpp"
#include "tests/support/command.hpp"
#include "tests/support/paths.hpp"

namespace warpwatch::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

struct Case {
  std::string name, kind, says;
};

const Case kCases[] = {
    {"copyTooLong", "runtime-error", "copies 8000 bytes from dOut, which has 4000"},
    {"wrongDirection", "runtime-error", "its destination dIn is on the device"},
    {"addressOfPointer", "runtime-error", "the address of the variable that holds dIn"},
    {"freedTwice", "runtime-error", "is given dIn, which cudaFree freed"},
    {"symbolTooLong", "runtime-error", "writes 32 bytes to weights, which has 16"},
    {"eventNotRecorded", "runtime-error", "an event that it cannot use"},
    {"noMemory", "runtime-error", "failed with cudaErrorMemoryAllocation"},
    {"gridRoundedDown", "unwritten-result", "768 threads for 1000 elements"},
    {"axesSwapped", "unwritten-result", "32 x 64 threads for 60 x 20 elements, as if"},
    {"downloadInElements", "lost-result", "only 250 of the 1000 elements of dOut"},
    {"uploadForDownload", "lost-result", "wrote to dOut, and those results never come back"},
    {"mallocInElements", "out-of-bounds", "1000 bytes for dShort, where 1000 elements take 4000"},
    {"mallocTooFew", "out-of-bounds", "600 elements for dShort, and the kernel works on 1000"},
    {"uploadInElements", "uninitialized-read", "fills 1000 bytes of dIn"},
    {"downloadForUpload", "uninitialized-read", "copies from dIn when it is still empty"},
    {"noMemset", "uninitialized-read", "cudaMalloc does not clear it"},
    {"noSharedBytes", "out-of-bounds", "stage no bytes"},
    {"hostPointer", "out-of-bounds", "passes for out does not come from cudaMalloc"},
    {"shallowCopy", "out-of-bounds", "copies the pointer series[0].items"},
    {"widthForPitch", "uninitialized-read", "hold 50 bytes but lie 512 apart"},
    {"wrappedIndex", "out-of-bounds", "the index 2200000000 of cells does not fit an int"},
    {"devicePointerOnHost", "crash", "dOut comes from cudaMalloc"},
    {"devicePointerInThrust", "crash", "dIn comes from cudaMalloc"},
    {"nullFile", "crash", "FILE*"},
    {"divisionByZero", "crash", "by zero"},
    {"failedAssert", "crash", "aborts"},
    {"stackOverflow", "crash", "runs out of stack"},
    {"twoExternArrays", "aliased-shared", "cost and price are one and the same memory"},
    {"barrierInBranch", "fragile-barrier", "thread 32 (warp 1) skips it"},
    {"launchWithoutStream", "no-overlap", "is in the default stream"},
    {"relaxedLock", "global-race", "has no fence"},
    {"unrolledWarp", "shared-race", "nothing decides which comes first"}};

/// On a machine with a GPU, that runs the program, and the emulator explains what it cannot.
class Mistake : public ::testing::TestWithParam<Case> {
 protected:
  json report(const char* language, bool fixed) const {
    std::vector<std::string> arguments = {"run",    program_,           "--lang", language,
                                          "--json", folder_ / "r.json", "--",     GetParam().name};
    if (fixed) arguments.emplace_back("fixed");
    const trace::Outcome outcome = run_warpwatch(arguments);
    EXPECT_LE(outcome.exit_code, fixed ? 0 : 1) << outcome.standard_error;
    return json::parse(read_file(folder_ / "r.json"));
  }

  std::ptrdiff_t marked_line() const {
    const std::string text = read_file(program_);
    return 1 + std::ranges::count(text.substr(0, text.find("// cause: " + GetParam().name + "\n")),
                                  '\n');
  }

  const std::string program_ = checkout_path("tests/programs/mistakes/mistakes.cu");
  const ScratchFolder folder_;
};

TEST_P(Mistake, IsOneFindingAtTheLineToChangeAndItsRepairHasNone) {
  EXPECT_EQ(report("en", true).at("findings"), json::array());

  const json english = report("en", false), &findings = english.at("findings");
  if (capture::has_gpu_here() && findings.empty() && english.at("verdict") == "not-checked") {
    GTEST_SKIP() << "this GPU names a gap: " << english.at("coverage").at("gaps");
  }
  ASSERT_EQ(findings.size(), 1U) << findings.dump(2);
  const json& finding = findings[0];
  EXPECT_EQ(finding.at("kind"), GetParam().kind);
  EXPECT_THAT(finding.at("message").get<std::string>(), HasSubstr(GetParam().says));
  EXPECT_EQ(finding.value("cause", finding.at("places").at(0)).at("line"), marked_line());

  const json chinese = report("zh", false).at("findings").at(0);
  EXPECT_NE(chinese.at("message"), finding.at("message"));
  EXPECT_NE(chinese.at("fix"), finding.at("fix"));
}

INSTANTIATE_TEST_SUITE_P(, Mistake, ::testing::ValuesIn(kCases),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace warpwatch::testing
