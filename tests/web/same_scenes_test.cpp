// The player as WebAssembly draws what it draws here, when both are told the same and take all
// characters to be equally wide.
#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>

#include "app/runs/runner.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "capture/process/child.hpp"
#include "player/inputs/run.hpp"
#include "tests/support/paths.hpp"
#include "trace/trace_file.hpp"
#include "web/host/page.hpp"

namespace warpwatch::testing {
namespace {

using nlohmann::json;

class EvenWidths : public viz::TextMeasure {
  float advance(char32_t /*character*/, viz::Face /*face*/) const override { return 0.5; }
};

/// Where two SVGs first differ by more than the rounding of a coordinate; empty if they do not.
std::string difference(const std::string& ours, const std::string& theirs) {
  const char *a = ours.c_str(), *b = theirs.c_str();
  for (bool is_in_tag = false; *a != 0 || *b != 0;) {
    char *after_a = nullptr, *after_b = nullptr;
    const bool are_numbers = is_in_tag && std::isdigit(*a) != 0 && std::isdigit(*b) != 0;
    if (are_numbers && std::abs(std::strtod(a, &after_a) - std::strtod(b, &after_b)) < 0.03) {
      a = after_a;
      b = after_b;
    } else if (*a == *b) {
      is_in_tag = *a == '<' || (is_in_tag && *a != '>');
      ++a;
      ++b;
    } else {
      return std::string(a).substr(0, 200) + "\nagainst\n" + std::string(b).substr(0, 200);
    }
  }
  return "";
}

class SameScenes : public ::testing::Test {
 protected:
  void SetUp() override {
    const char* node = std::getenv("WARPWATCH_NODE");
    if (!node || !disk().exists(node)) GTEST_SKIP() << "needs Node.js and the web player";
    Bundle files;
    for (const char* folder : {"assets", "kernels"}) {
      files.add_copy(disk(), checkout_path(folder), folder);
    }
    messages_ = json::array({{{"type", "start"},
                              {"theme", "dark"},
                              {"languages", json::array()},
                              {"served", false},
                              {"reducedMotion", true},
                              {"file", folder_.write("files", files.pack())}}});
    page_.emplace(std::move(files), widths_, messages_[0]);
  }

  web::Answer tell(const json& message) {
    messages_.push_back(message);
    return page_->take(
        message, message.contains("file") ? read_file(message["file"].get<std::string>()) : "");
  }

  /// Lets the work end, and gives the state.
  json take_picture(const std::string& name) {
    json state;
    do {
      state = tell({{"type", "frame"}, {"seconds", 1}, {"width", 1920}, {"height", 1080}})
                  .fields.at("state");
    } while (state.at("moving"));
    EXPECT_EQ(state.at("message"), "") << name;
    std::string svg = tell({{"type", "picture"},
                            {"format", "svg"},
                            {"slide", false},
                            {"width", 1920},
                            {"height", 1080}})
                          .bytes;
    EXPECT_THAT(svg, ::testing::HasSubstr("<text")) << name;
    pictures_[messages_.size() - 1] = {name, std::move(svg)};
    return state;
  }

  void expect_the_same_from_the_module() {
    folder_.write("messages.json", messages_.dump());
    const trace::Outcome outcome =
        capture::run_child(
            {.arguments = {std::getenv("WARPWATCH_NODE"), checkout_path("web/tests/replay.ts"),
                           resource_path("page/player.wasm"), folder_.path()}})
            .outcome;
    ASSERT_TRUE(outcome.succeeded()) << outcome.standard_error;
    for (const auto& [index, picture] : pictures_) {
      EXPECT_EQ(difference(picture.second, read_file(folder_ / (std::to_string(index) + ".svg"))),
                "")
          << picture.first;
    }
  }

  ScratchFolder folder_;
  EvenWidths widths_;
  std::optional<web::Page> page_;
  json messages_;
  std::map<std::size_t, std::pair<std::string, std::string>> pictures_;
};

TEST(SceneDifference, IgnoresRoundingAlone) {
  EXPECT_EQ(difference(R"(<a x="1.99">7</a>)", R"(<a x="2">7</a>)"), "");
  EXPECT_NE(difference(R"(<a x="1.9">7</a>)", R"(<a x="2">7</a>)"), "");
  EXPECT_NE(difference("<a>7.01</a>", "<a>7.02</a>"), "");
}

TEST_F(SameScenes, AtEveryPressOfEveryLesson) {
  for (const player::Lesson& lesson : player::load_lessons(disk())) {
    tell({{"type", "link"}, {"address", {{"lesson", lesson.id}}}});
    json before;
    for (json state;
         (state = take_picture(lesson.id + " after " + before.dump()).at("address")) != before;
         before = state) {
      tell({{"type", "key"}, {"key", "PageDown"}, {"modifier", 0}, {"held", false}});
    }
    EXPECT_EQ(before.at("step"), std::to_string(lesson.steps.size())) << lesson.id;
  }
  expect_the_same_from_the_module();
}

TEST_F(SameScenes, AtEveryFindingOfEveryTestCase) {
  for (const char* folder : {"tests/programs/cases", "tests/programs/mistakes"}) {
    for (const std::filesystem::path& file : disk().list(checkout_path(folder))) {
      if (file.extension() != ".cu") continue;
      const player::Run run = make_run(app::LocalCapture(), player::open_input(disk(), file),
                                       {.device = player::DeviceChoice::kEmulator});
      const std::string name = file.stem();
      tell({{"type", "trace"},
            {"name", name},
            {"file", folder_.write(name, trace::serialise(run.trace))}});
      take_picture(name);
      for (std::size_t at = 0; at < run.analysis.findings.size(); ++at) {
        tell({{"type", "link"}, {"address", {{"finding", std::to_string(at)}}}});
        take_picture(name + " finding " + std::to_string(at));
      }
    }
  }
  expect_the_same_from_the_module();
}

}  // namespace
}  // namespace warpwatch::testing
