// The pictures of phases, stages, fragments, texels and graphs.
#include "base/files.hpp"
#include "tests/support/paths.hpp"
#include "tests/values/onlooker.hpp"

namespace warpwatch::testing {
namespace {

struct Newer : Onlooker {
  Newer(const std::string& program, const std::string& view)
      : Onlooker(checkout_path("tests/programs/" + program + ".cu"),
                 {.device = player::DeviceChoice::kEmulator}) {
    settle(viz::ShowView{view});
  }

  /// Each must be legible, too.
  std::string captions() {
    std::string all;
    for (const viz::Moment& moment : std::vector(view()->story().moments)) {
      go_to(moment.label);
      expect_legible();
      all += caption() + "\n";
    }
    return all;
  }
};

void expect_to_tell(const std::string& program, const std::string& view, const std::string& words) {
  EXPECT_THAT(Newer(program, view).captions(), ::testing::HasSubstr(words));
}

TEST(Phases, WaitForCopiesAsWellAsArrivals) {
  Newer session("gaps/ok-cuda-barrier", "barrier/phases");
  EXPECT_THAT(session.captions(), ::testing::HasSubstr("The one phase has ended"));
  session.settle(viz::Seek{static_cast<double>(*session.view()->story().key_step)});
  EXPECT_THAT(session.caption(), ::testing::HasSubstr("phase 0 also waits for copies"));
}

TEST(Phases, OfAClusterCountAllItsBlocks) {
  Newer session("gaps/ok-cluster-exchange", "barrier/phases");
  EXPECT_THAT(session.captions(), ::testing::HasSubstr("2 phases have ended"));
  EXPECT_THAT(session.texts(), ::testing::HasSubstr("block 1, warp 1"));
}

TEST(Phases, ThatNeverEndGiveTheirCount) {
  expect_to_tell("newer/endless-phase", "barrier/phases", "This phase never ends: it expects");
}

TEST(Stages, ShowACopyBehindTheWork) {
  expect_to_tell("newer/ok-pipelines", "barrier/stages", "the copy hides behind the work");
}

TEST(Stages, ShowAReadBeforeTheWait) {
  expect_to_tell("gaps/pipeline-no-wait", "barrier/stages", "too early");
}

TEST(Fragments, NameEachLaneInEachTileAndFollowAClick) {
  Newer session("gaps/ok-wmma-tile", "memory/fragments");
  session.go_to("product");
  session.expect_legible();
  const auto is_last_lane = [](const viz::Primitive& primitive) {
    const auto* text = std::get_if<viz::Text>(&primitive.shape);
    return text && text->text == "31";
  };
  // Four boxes in each of three tiles, and the lane itself.
  EXPECT_EQ(std::ranges::count_if(session.picture().primitives, is_last_lane), 13);
  session.click_on("31");
  EXPECT_THAT(session.caption(), ::testing::HasSubstr("Lane 31 gets 8 of the 256 sums"));
}

TEST(Texels, ShowWhatAFetchTakes) {
  expect_to_tell("gaps/ok-texture-and-surface", "memory/texels",
                 "(0.50, 0.50), and gets one texel");
}

TEST(Graphs, ShowTheEdgeThatIsMissing) {
  expect_to_tell("gaps/graph-with-race", "streams/graph", "No edge orders");
  EXPECT_THAT(Newer("gaps/ok-captured-graph", "streams/graph").captions(),
              ::testing::Not(::testing::HasSubstr("No edge orders")));
}

TEST(NewerWaits, HaveASwitchThatBringsTheRace) {
  Newer session("gaps/ok-cp-async", "barrier/stages");
  ASSERT_FALSE(session.run()->analysis.has_error());
  const std::string source = read_file(checkout_path("tests/programs/gaps/ok-cp-async.cu"));
  const auto line = std::ranges::count(source.substr(0, source.find("cp.async.wait")), '\n') + 1;
  session.settle(viz::FlipSwitch{static_cast<std::uint32_t>(line)});
  ASSERT_TRUE(session.run()->analysis.has_error());
  EXPECT_EQ(session.run()->analysis.findings[0].cause, trace::Cause::kCopyInFlight);
}

}  // namespace
}  // namespace warpwatch::testing
