// What a teacher needs in the hall, for slides, and for lessons of their own.
#include <gmock/gmock.h>

#include "app/desktop/host.hpp"
#include "app/desktop/step_keeper.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "player/player.hpp"
#include "tests/support/command.hpp"
#include "tests/viz/scene_checks.hpp"
#include "tests/window/desktop.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Stage : public ::testing::Test {
 protected:
  void open(const std::string& input) {
    player_.open(input);
    player_.wait();
  }
  void press(const viz::Action& action) {
    player_.apply(action);
    player_.wait();
    session_.playback().finish();
  }
  viz::Scene picture() const { return player_.scene(1280, 720); }

  /// Whether a veil lies over the place.
  bool is_dimmed(viz::Point place) const {
    return std::ranges::any_of(picture().primitives, [&](const viz::Primitive& primitive) {
      const auto* box = std::get_if<viz::Box>(&primitive.shape);
      return box && box->fill.a > 0 && box->fill.a < 255 && primitive.clip.contains(place);
    });
  }

  std::string exported(const std::string& name, std::vector<std::string> options) const {
    options.insert(options.end(), {"--size", "641x361", "-o", folder_ / name});
    options.insert(options.begin(), "export");
    const trace::Outcome outcome = run_warpwatch(options, headless_environment());
    EXPECT_TRUE(outcome.succeeded()) << outcome.standard_error;
    return read_file(folder_ / name);
  }

  ScratchFolder folder_;
  app::DesktopHost host_;
  player::Player player_{host_};
  player::Session& session_ = player_.session();
};

TEST_F(Stage, LargerTextKeepsEveryLessonsControlsAndTheBarriersArray) {
  for (const player::Lesson& lesson : player::load_lessons(disk())) {
    player_.settings().text_percent = 100;
    open(lesson.id);
    press(viz::Transport::kNextMoment);
    for (int presses = 0; presses < 3; ++presses) {
      press(viz::Appearance::kLargerText);
      const viz::Scene scene = picture();
      const bool has_control = std::ranges::any_of(scene.hotspots, [](const viz::Hotspot& hotspot) {
        return viz::holds<viz::FlipSwitch, viz::SetKnob>(hotspot.action);
      });
      EXPECT_EQ(has_control, !lesson.switches.empty() || !lesson.knobs.empty())
          << lesson.id << presses;
      if (lesson.id != "barrier") continue;
      EXPECT_THAT(texts_of(scene), HasSubstr("Shared s[")) << presses;
    }
  }
}

TEST_F(Stage, TheSpotlightLeavesTheSelectionAndTheCaption) {
  open("barrier");
  press(viz::Transport::kNextMoment);
  const viz::Scene scene = picture();
  const viz::Hotspot warp = *std::ranges::find_if(scene.hotspots, [](const viz::Hotspot& hotspot) {
    const auto* select = std::get_if<viz::Select>(&hotspot.action);
    return select && select->selection.warp && !select->view.empty() && !select->step;
  });
  press(viz::Select{std::get<viz::Select>(warp.action).selection});
  press(viz::Hide::kAllButSelection);
  EXPECT_FALSE(is_dimmed(warp.rect.centre()));
  EXPECT_FALSE(is_dimmed(viz::caption_area(scene).centre()));
  EXPECT_TRUE(is_dimmed({1500, 850}));
  press(viz::Dismiss{});
  EXPECT_FALSE(is_dimmed({1500, 850}));
}

TEST_F(Stage, AQuestionShowsBeforeItsRunHasEnded) {
  player_.open("barrier");
  EXPECT_THAT(texts_of(picture()), HasSubstr(player_.lecture()->present().choices[0]));
}

TEST_F(Stage, ALessonGoesOnAfterAnEdit) {
  open("transpose");
  press(viz::Transport::kNextMoment);
  player::Input edited = session_.input();
  edited.lesson.reset();
  edited.text += "// mine\n";
  session_.revise(edited, [](player::RunSettings& settings) {
    settings.device = player::DeviceChoice::kEmulator;
  });
  player_.wait();
  EXPECT_THAT(texts_of(picture()), HasSubstr("lesson step 2"));
  press(viz::Transport::kEnd);
  press(viz::Transport::kNextMoment);
  EXPECT_TRUE(session_.input().lesson);
}

TEST_F(Stage, ALessonPrintsInTheReadersLanguage) {
  session_.set_language("zh");
  for (const player::Lesson& lesson : player::load_lessons(disk())) {
    open(lesson.id);
    EXPECT_THAT(session_.frame().verdict.detail,
                Not(::testing::ContainsRegex("“[^”]*[a-z][a-z] [a-z][a-z]")))
        << lesson.id;
  }
}

TEST_F(Stage, AKeptStepComesBackAsItWas) {
  const std::string own = folder_.write("own.cu", read_file(checkout_path("kernels/barrier.cu")));
  for (const std::string& input : {own, std::string("barrier")}) {
    open(input);
    press(viz::RunCommand::kFlip);
    if (input == own) press(viz::SetOrder{trace::Schedule::kReversed});
    session_.point_at({.thread = "0:40"}, "thread");
    player_.wait();
    press(viz::Transport::kNextMoment);
    const viz::Frame kept = session_.frame();
    const player::RunSettings settings = session_.run()->settings;
    const std::string toml = folder_ / (input == own ? "own.toml" : "barrier.toml");
    EXPECT_THAT(app::keep_step(session_, folder_.path()), HasSubstr(toml));
    ASSERT_TRUE(run_warpwatch({"record", toml, "--device", "emulator"}).succeeded());

    player_.open(toml, {}, player::load_lesson(disk(), toml).steps.size() - 1);
    player_.wait();
    const viz::Frame again = session_.frame();
    EXPECT_EQ(again.error + again.notice, "");
    EXPECT_TRUE(again.trace->device().recorded);
    EXPECT_EQ(std::tie(again.view_name, again.selection), std::tie(kept.view_name, kept.selection));
    EXPECT_EQ(again.cursor.position, kept.cursor.position);
    EXPECT_EQ(session_.run()->settings.edits.off, settings.edits.off);
    EXPECT_EQ(again.trace->options.schedule, settings.schedule.value_or(trace::Schedule::kMixed));
  }
}

TEST_F(Stage, ASlideHasTheCodeAndNoButtonsAndNeedsNoFont) {
  const std::string svg = exported("a.svg", {"barrier", "--slide"});
  EXPECT_THAT(svg, AllOf(HasSubstr("barrier.cu"), HasSubstr("No race found"),
                         HasSubstr("<use xlink:href")));
  EXPECT_THAT(svg, Not(::testing::ContainsRegex(">(Export|Compare|Divergence|start)<")));
}

TEST_F(Stage, APdfHasAPageForEachMomentAndAnMp4Plays) {
  const std::string one = exported("one.pdf", {"barrier", "--moment", "1"});
  EXPECT_THAT(one, ::testing::StartsWith("%PDF"));
  EXPECT_GT(exported("all.pdf", {"barrier"}).size(), 5 * one.size());
  EXPECT_THAT(exported("a.mp4", {"divergence", "--to", "0.3"}),
              AllOf(HasSubstr("ftyp"), HasSubstr("avc1")));
}

}  // namespace
}  // namespace warpwatch::testing
