// `warpwatch explain`, and the note on the first NaN, run as a user would.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/command.hpp"
#include "tests/values/wrong_answers.hpp"

namespace warpwatch::testing {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Explain : public ::testing::Test {
 protected:
  trace::Outcome perform(const std::string& command, std::vector<std::string> options,
                         const std::vector<std::string>& arguments) const {
    options.insert(options.begin(), {command, wrong_answers(), "--device", "emulator", "--json",
                                     folder_ / "answer.json"});
    options.emplace_back("--");
    options.insert(options.end(), arguments.begin(), arguments.end());
    return run_warpwatch(options);
  }
  json answer() const { return json::parse(read_file(folder_ / "answer.json")); }

  std::vector<std::string> cells(const char* field) const {
    std::vector<std::string> names;
    const json all = answer();
    for (const json& each : all[field]) names.push_back(each["cell"]);
    return names;
  }

  json notes_on_nan() const {
    const json report = answer();
    json notes = json::array();
    for (const json& finding : report["findings"]) {
      if (finding["kind"] == "first-nan") notes.push_back(finding);
    }
    return notes;
  }

  ScratchFolder folder_;
};

TEST_F(Explain, LeadsFromAMismatchToTheWrongIndexOfAHalo) {
  const trace::Outcome outcome = perform("explain", {"--cell", "out[447]"}, {"blur"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.standard_error;
  EXPECT_THAT(outcome.standard_output, HasSubstr("t[66] = 447 ← in[447]: thread 0 on line " +
                                                 std::to_string(line_with("// halo"))));
  EXPECT_EQ(answer()["value"], "2233");
  EXPECT_EQ(answer()["writer"], json({{"launch", 1},
                                      {"block", 6},
                                      {"thread", 63},
                                      {"file", "wrong-answers.cu"},
                                      {"line", line_with("// blurred")}}));
  EXPECT_EQ(
      answer()["variables"],
      json::parse(
          R"({"in": "&in[0]", "out": "&out[0]", "n": "512", "slip": "1", "g": "447", "l": "65", "s": "2233"})"));
  EXPECT_THAT(cells("sources"), ElementsAre("in[445]", "in[446]", "in[447]", "in[448]"));
  EXPECT_EQ(answer()["second_run"], "same");

  perform("explain", {"--cell", "out[447]"}, {"blur", "mended"});
  EXPECT_THAT(cells("sources"), ElementsAre("in[445]", "in[446]", "in[447]", "in[448]", "in[449]"));
}

TEST_F(Explain, SaysWhichResultsAnInputReaches) {
  perform("explain", {"--cell", "in[448]"}, {"blur", "mended"});
  EXPECT_THAT(cells("reaches"),
              ElementsAre("out[446]", "out[447]", "out[448]", "out[449]", "out[450]"));
}

TEST_F(Explain, ShowsAStaleTileAsValuesUsedAgain) {
  const auto repeats = [&] {
    const json made_from = answer()["made_from"];
    return std::count_if(made_from.begin(), made_from.end(),
                         [](const json& each) { return each["again"] == true; });
  };
  EXPECT_THAT(perform("explain", {"--cell", "C[0][1]"}, {"product"}).standard_output,
              HasSubstr("ph = 1), used again"));
  EXPECT_EQ(repeats(), 16);
  perform("explain", {"--cell", "C[0][1]"}, {"product", "mended"});
  EXPECT_EQ(repeats(), 0);
  EXPECT_EQ(cells("sources").size(), 96U);
}

TEST_F(Explain, NotesAnOverflowButNotAnInfinityWrittenOnPurpose) {
  EXPECT_EQ(perform("run", {}, {"softmax"}).exit_code, 0);
  ASSERT_EQ(notes_on_nan().size(), 1U);
  EXPECT_EQ(notes_on_nan()[0]["lines"][0], line_with("// overflows"));
  EXPECT_THAT(perform("explain", {"--cell", "y[717]"}, {"softmax"}).standard_output,
              HasSubstr("expf(100) = inf, from x[717]"));

  EXPECT_THAT(perform("run", {}, {"softmax", "mended"}).standard_output, HasSubstr("-inf"));
  EXPECT_THAT(notes_on_nan(), IsEmpty());
}

TEST_F(Explain, StepsAThreadThroughCallsScopesArraysAndStructs) {
  perform("explain", {"--thread", "2000:3", "--launch", "1"}, {"forms"});
  const json steps = answer()["steps"];
  const auto after = [&](const char* code) {
    json variables;
    for (const json& step : steps) {
      if (step["line"] == line_with(code)) variables = step["variables"];
    }
    return variables;
  };
  EXPECT_EQ(after("const int* own")["own"], "&in[64003]");
  EXPECT_EQ(after("int whole"), json({{"half", "64003"}, {"whole", "128006"}}));
  EXPECT_EQ(after("int pair[2]")["pair"], "{64003, 128006}");
  EXPECT_EQ(after("span.first +=")["inner"], "128006");
  EXPECT_EQ(after("out[t] = span")["span"], "{first = 192009, weight = 0.5}");
  EXPECT_FALSE(after("out[t] = span").contains("inner"));
}

TEST_F(Explain, GoesBackALaunchAtATimeInAnyBlockOfALargeGrid) {
  perform("explain", {"--cell", "out[40000]"}, {"forms"});
  EXPECT_EQ(answer()["writer"]["launch"], 2);
  EXPECT_EQ(answer()["sources"], json::parse(R"([{"cell": "in[40000]", "value": "80000"}])"));
  perform("explain", {"--cell", "in[40000]", "--launch", "2", "--before"}, {"forms"});
  EXPECT_EQ(answer()["writer"]["launch"], 1);
  EXPECT_EQ(answer()["writer"]["block"], 1250);
  EXPECT_EQ(answer()["sources"], json::parse(R"([{"cell": "in[40000]", "value": "40000"}])"));
}

TEST_F(Explain, ATraceKeepsWhatWasFetchedAndRunsNothingUnasked) {
  const std::string trace = folder_ / "blur.wwt";
  const std::string first =
      perform("explain", {"--cell", "out[447]", "-o", trace}, {"blur"}).standard_output;
  EXPECT_EQ(run_warpwatch({"explain", trace, "--cell", "out[447]"},
                          {{"WARPWATCH_NVCC", folder_ / "none"}})
                .standard_output,
            first);
  const trace::Outcome other = run_warpwatch({"explain", trace, "--cell", "out[3]"});
  EXPECT_EQ(other.exit_code, 2);
  EXPECT_THAT(other.standard_error, HasSubstr("name a --device"));
}

TEST_F(Explain, RefusesWhatTheProgramDoesNotHave) {
  const auto refusal = [&](std::vector<std::string> options) {
    EXPECT_EQ(perform("explain", std::move(options), {"blur"}).exit_code, 2);
    return answer()["failure"]["message"].get<std::string>();
  };
  EXPECT_THAT(refusal({}), HasSubstr("say what to explain"));
  EXPECT_THAT(refusal({"--cell", "out[512]"}), HasSubstr("from 0 to 511"));
  EXPECT_THAT(refusal({"--cell", "result[1]"}),
              AllOf(HasSubstr("no kernel has an array named 'result'"), HasSubstr("in, out")));
  EXPECT_THAT(refusal({"--cell", "t[3]"}), HasSubstr("--block"));
  EXPECT_THAT(refusal({"--thread", "0:64"}), HasSubstr("there is no thread '64'"));
  EXPECT_THAT(refusal({"--thread", "0:0", "--launch", "2"}), HasSubstr("the program made 1"));
}

}  // namespace
}  // namespace warpwatch::testing
