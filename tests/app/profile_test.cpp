// `warpwatch profile`, and the notes that the time model weighs, as a user meets them.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "tests/support/command.hpp"
#include "tests/support/paths.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

class Profile : public ::testing::Test {
 protected:
  static std::string program(const std::string& name) {
    return checkout_path("tests/programs/timing/" + name + ".cu");
  }
  trace::Outcome perform(const std::string& command, const std::string& input,
                         std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {command, input, "--json", folder_ / "report.json"});
    if (input.ends_with(".cu")) options.insert(options.end(), {"--device", "emulator"});
    return run_warpwatch(options);
  }
  json written() const { return json::parse(read_file(folder_ / "report.json")); }

  ScratchFolder folder_;
};

TEST_F(Profile, CountsEachKernelsWorkAndSaysWhatTilingBought) {
  const trace::Outcome outcome = perform("profile", program("two_products"));
  EXPECT_EQ(outcome.exit_code, 0) << outcome.standard_error;
  EXPECT_THAT(outcome.standard_output,
              AllOf(HasSubstr("Times are modelled"), HasSubstr("scattered addresses on line 9"),
                    HasSubstr("times as fast as naive"),
                    HasSubstr("passes lost to scattered addresses fall")));
  const json report = written(), &naive = report["kernels"][0], &tiled = report["kernels"][1];
  constexpr int kProducts = 96 * 96 * 96, kResultBytes = 96 * 96 * 4;
  EXPECT_EQ(report["time"], "modelled");
  EXPECT_EQ(naive["name"], "naive");
  EXPECT_EQ(naive["limit"], "l1-cache");
  EXPECT_EQ(naive["flops"], 2 * kProducts);
  EXPECT_EQ(naive["global_bytes"], 8 * kProducts + kResultBytes);
  EXPECT_EQ(naive["sms_used"], 9);
  EXPECT_EQ(tiled["launches"], 2);
  EXPECT_EQ(tiled["flops"], 2 * kProducts);
  EXPECT_EQ(tiled["global_bytes"], 8 * kProducts / 16 + kResultBytes);
  EXPECT_GT(naive["microseconds"], 4 * tiled["microseconds"].get<double>());
}

TEST_F(Profile, ComparesAnEditWithAKeptTraceAndNamesIt) {
  const std::string kept = folder_ / "before.wwt";
  perform("profile", program("two_products"), {"-o", kept});
  const json before = written()["kernels"];
  std::string text = read_file(program("two_products"));
  text.replace(text.find("* 32 + threadIdx.x"), 18, "* 32 + threadIdx.y");
  text.replace(text.find("y * 32 + threadIdx.y"), 20, "y * 32 + threadIdx.x");
  const trace::Outcome outcome =
      perform("profile", folder_.write("two_products.cu", text), {"--against", kept});
  EXPECT_THAT(outcome.standard_output,
              AllOf(HasSubstr("this run: Line 7: int row = blockIdx.x * 32 + threadIdx.y"),
                    HasSubstr("times as fast as naive in the other run"),
                    HasSubstr("is about as fast as tiled in the other run"),
                    Not(HasSubstr("Same settings"))));
  EXPECT_EQ(written()["against"], before);

  EXPECT_EQ(perform("profile", kept, {"--against", folder_ / "none.cu"}).exit_code, 2);
  EXPECT_THAT(run_warpwatch({"profile", "barrier", "--against", kept, "-o", kept}).standard_error,
              HasSubstr("would overwrite"));
}

TEST_F(Profile, NoSeedOrScheduleChangesATime) {
  const std::string timer = perform("profile", program("costs")).standard_output;
  EXPECT_EQ(perform("profile", program("costs"), {"--seed", "7"}).standard_output, timer);
  EXPECT_EQ(perform("profile", program("costs"), {"--schedule", "reversed"}).standard_output,
            timer);
}

TEST_F(Profile, WarnsThatAFaultyProgramsTimesMeanLittle) {
  const trace::Outcome outcome =
      perform("profile", "missing-barrier", {"--off", "all", "--device", "emulator"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.standard_output, HasSubstr("the program has errors"));
}

TEST_F(Profile, CostsOfWholeLaunchesComeDearestFirstAndTheirGainsSurviveTheRepair) {
  EXPECT_THAT(perform("run", program("costs")).standard_error,
              HasSubstr("event timers gave modelled times"));
  const json notes = written()["findings"];
  perform("profile", program("costs"), {"--set", "WASTE=0", "--against", program("costs")});
  const json times = written();
  const std::map<std::string, int> kernel_of = {
      {"atomic-contention", 0}, {"underfilled", 1}, {"low-occupancy", 2}, {"spill", 3}};
  ASSERT_EQ(notes.size(), kernel_of.size()) << notes.dump(1);
  double last_saving = 1e9;
  for (const json& note : notes) {
    const int kernel = kernel_of.at(note["kind"]);
    const double before = times["against"][kernel]["microseconds"],
                 after = times["kernels"][kernel]["microseconds"];
    const double promised = note["gain"];
    // The twin with low occupancy gains more, since it does more than double its warps.
    EXPECT_LT(promised, 1 - after / before + 0.1) << note["kind"];
    EXPECT_GT(promised, (1 - after / before) / 2) << note["kind"];
    EXPECT_LE(promised * before, last_saving) << note["kind"];
    last_saving = promised * before;
  }
  perform("run", program("costs"), {"--set", "WASTE=0"});
  EXPECT_EQ(written()["findings"], json::array());
}

TEST_F(Profile, ACostThatIsWorthNothingGetsNoNote) {
  const std::string source = folder_.write("once.cu", R"(
    #define TRIPS 1
    __global__ void spin(float* data) {
      __shared__ float cells[64 * 32];
      cells[threadIdx.x * 32] = threadIdx.x;
      float x = cells[(threadIdx.x ^ data[0] != 0) * 32];
      for (int i = 0; i < TRIPS; ++i) x = x * x + 0.5f;
      data[1 + threadIdx.x] = x;
    }
    int main() {
      float* data;
      cudaMalloc(&data, 65 * sizeof(float));
      cudaMemset(data, 0, sizeof(float));
      spin<<<1, 64>>>(data);
      cudaDeviceSynchronize();
    })");
  EXPECT_THAT(perform("run", source).standard_error, HasSubstr("[bank-conflict]"));
  EXPECT_THAT(perform("run", source, {"--set", "TRIPS=20000"}).standard_error,
              Not(HasSubstr("[bank-conflict]")));
}

TEST_F(Profile, TheBestOverlapThatANoteNamesIsNearWhatTheRepairedLessonTakes) {
  const std::string mended = folder_ / "mended.wwt";
  perform("run", "streams", {"--device", "recorded", "-o", mended});
  const trace::Trace trace = trace::read_trace(mended);
  const auto& work = trace.operations;
  const auto end = [](const trace::Operation& operation) { return operation.time.end; };
  const auto taken =
      static_cast<double>(end(std::ranges::max(work, {}, end)) - work.front().time.start);
  for (const char* fault : {"DEFAULT_CALL=1", "PINNED=0"}) {
    perform("run", "streams", {"--device", "recorded", "--set", fault});
    // On some hosts, copies in both directions slow each other by two fifths.
    const double best = written()["findings"][0]["best"].get<double>();
    EXPECT_LT(best, 1.1 * taken) << fault;
    EXPECT_GT(best, taken / 1.5) << fault;
  }
}

}  // namespace
}  // namespace warpwatch::testing
