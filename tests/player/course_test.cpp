// A teacher's recorded course. Version 0.1.0 wrote the traces of tests/data/course-1, from its
// emulator, and finds them under these names.
#include <gmock/gmock.h>

#include "app/desktop/host.hpp"
#include "base/disk.hpp"
#include "player/inputs/recordings.hpp"
#include "player/player.hpp"
#include "tests/support/paths.hpp"
#include "tests/viz/scene_checks.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// Its host has only recordings, so whatever would run the course's code shows as an error.
class RecordedCourse : public ::testing::Test {
 protected:
  RecordedCourse() {
    std::filesystem::copy(checkout_path("tests/data/course-1"), folder_.path(),
                          std::filesystem::copy_options::recursive);
  }

  void open(const std::filesystem::path& path) {
    player_.open(path);
    player_.wait();
  }
  void press(const viz::Action& action) {
    player_.apply(action);
    player_.wait();
    session_.playback().finish();
  }
  std::string texts() const { return texts_of(player_.scene(1920, 1080)); }
  std::string printed() const {
    return session_.error() + session_.run()->trace.outcome.standard_output;
  }

  const ScratchFolder folder_;
  player::Recordings recordings_{disk()};
  app::Threads threads_{[] {}};
  player::Player player_{{disk(), recordings_, threads_, default_fonts()}};
  player::Session& session_ = player_.session();
};

TEST_F(RecordedCourse, OfTheFirstReleaseKeepsItsFileNames) {
  std::vector<std::string> names;
  for (const player::Lesson& lesson : player::load_course(disk(), folder_.path())) {
    for (const source::Edits& edits : offered_settings(lesson)) {
      names.push_back(recording_path(disk(), player::lesson_input(lesson), {.edits = edits})
                          .lexically_relative(disk().resolve(folder_ / "recordings")));
    }
  }
  EXPECT_THAT(names,
              ::testing::ElementsAre("swap/a028aaea36cdff19.wwt", "swap/ba70605a3e37f44c.wwt",
                                     "rotate/5b0a11b74421dbb4.wwt", "rotate/24eaabdf463693ee.wwt"));
}

TEST_F(RecordedCourse, OfTheFirstReleaseOpensWhole) {
  open(folder_.path());
  while (!player_.has_all_thumbnails()) player_.poll();
  EXPECT_THAT(texts(), HasSubstr("\nWho waits for whom?\n"));
  EXPECT_THAT(texts(), Not(HasSubstr("Not recorded")));

  press(viz::Accept{});
  EXPECT_EQ(printed(), "thread 0 got 32\n");
  for (int i = 0; i < 100 && !player_.frame().cue.last; ++i) press(viz::Transport::kNextMoment);
  EXPECT_EQ(session_.error(), "");
  EXPECT_THAT(texts(), HasSubstr("\n32 differ\n"));

  press(viz::Go::kNextLesson);
  EXPECT_EQ(printed(), "thread 62 got 63\n");
  EXPECT_EQ(session_.run()->trace.source.files.at(1).path, "rotate.cuh");
  press(viz::SetKnob{"N", "32"});
  EXPECT_EQ(printed(), "thread 30 got 31\n");
  EXPECT_THAT(texts(), HasSubstr("\nNo race found\n"));
}

TEST_F(RecordedCourse, OfTheFirstReleaseOpensWhereItsEncodingIsNowReadOtherwise) {
  open(checkout_path("tests/data/course-1-gbk/swap.toml"));
  ASSERT_EQ(session_.error(), "");
  EXPECT_EQ(printed(), "thread 0 got 32\n");
}

TEST_F(RecordedCourse, RunsItsCodeOnlyWhenRunIsPressed) {
  open(folder_ / "rotate.toml");
  press(viz::RunCommand::kCompare);
  EXPECT_TRUE(session_.comparing()) << session_.error();
  for (const viz::Action& action :
       {viz::Action(viz::SetOrder{}), viz::Action(viz::Select{{.launch = 0, .block = 7}})}) {
    press(action);
    EXPECT_THAT(session_.notice(), HasSubstr("press Run"));
    EXPECT_EQ(session_.error(), "");
  }
  press(viz::SetKnob{"N", "96"});
  EXPECT_THAT(session_.error(), HasSubstr("with your rights, press Run"));
  press(viz::RunCommand::kRun);
  EXPECT_THAT(session_.error(), HasSubstr("nothing can be run here"));
}

TEST_F(RecordedCourse, MayOfferAHeadersSwitchAndKnob) {
  const player::Lesson lesson = player::load_lesson(disk(), folder_.write("rotate.toml", R"(
title = "T"
view = "memory"
switches = ["rotate.cuh:5"]
knobs = [{ name = "STEP", label = "Step", values = [1, 2] }]
steps = [{ kind = "reveal" },
         { kind = "change", say = "Off.", off = ["rotate.cuh:5"], set = { STEP = 2 } }]
)"));
  for (const source::Edits& edits : offered_settings(lesson)) {
    const player::RunSettings emulated{.device = player::DeviceChoice::kEmulator, .edits = edits};
    trace::write_trace(recording_path(disk(), player::lesson_input(lesson), {.edits = edits}),
                       app::obtain_trace(lesson_input(lesson), emulated));
  }
  open(folder_ / "rotate.toml");
  ASSERT_EQ(session_.error(), "") << "a knob that is left alone has the recording of its own value";
  EXPECT_EQ(printed(), "thread 62 got 63\n");
  press(viz::SetKnob{"STEP", "2"});
  EXPECT_EQ(printed(), "thread 62 got 0\n");
  EXPECT_FALSE(session_.run()->analysis.has_error());

  const Line barrier(1, 5);
  for (int i = 0; i < 100 && !player_.frame().cue.last; ++i) press(viz::Transport::kNextMoment);
  EXPECT_EQ(player_.frame().switches.at(0).line, barrier);
  EXPECT_FALSE(player_.frame().switches.at(0).on);
  EXPECT_TRUE(session_.run()->analysis.has_error());
  press(viz::FlipSwitch{barrier});
  EXPECT_EQ(printed(), "thread 62 got 0\n");
  EXPECT_FALSE(session_.run()->analysis.has_error());

  folder_.write("rotate.cuh", disk().read(folder_ / "rotate.cuh") + "// Edited.\n");
  open(folder_ / "rotate.toml");
  EXPECT_THAT(session_.error(), HasSubstr("there is no recording"));
}

TEST_F(RecordedCourse, NamesAHeadersLineThatHasNoSwitch) {
  folder_.write("rotate.toml", "title = 'T'\nview = 'memory'\nswitches = ['rotate.cuh:4']");
  EXPECT_THAT([&] { open(folder_.path()); },
              ::testing::ThrowsMessage<Error>(HasSubstr(
                  "rotate.toml:3: the source has no synchronising call on line rotate.cuh:4")));
}

}  // namespace
}  // namespace warpwatch::testing
