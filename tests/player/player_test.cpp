#include "player/player.hpp"

#include <gmock/gmock.h>

#include "app/desktop/host.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "player/inputs/translation.hpp"
#include "tests/support/paths.hpp"
#include "tests/viz/scene_checks.hpp"

namespace warpwatch::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

/// A player on this machine, with no window.
struct Played {
  explicit Played(const std::string& input, const player::Settings& settings = {})
      : player(host, app::session_options({}, settings), settings) {
    player.open(input);
    player.wait();
  }

  void press(const viz::Action& action) {
    player.apply(action);
    player.wait();
    session.playback().finish();
  }

  viz::Scene picture() const { return player.scene(1920, 1080); }
  std::string texts() const { return texts_of(picture()); }

  void go_on_to(const std::string& tag) {
    for (int i = 0; i < 100 && player.frame().cue.tag != tag; ++i) {
      press(viz::Transport::kNextMoment);
    }
    ASSERT_EQ(player.frame().cue.tag, tag);
  }

  void draw_thumbnails() {
    while (!player.has_all_thumbnails()) player.poll();
  }

  app::DesktopHost host;
  player::Player player;
  player::Session& session = player.session();
};

class EveryLesson : public ::testing::TestWithParam<std::string> {};

TEST_P(EveryLesson, IsWalkedToItsEndLegiblyByOneKey) {
  for (const player::Lesson& lesson : player::load_lessons(disk())) {
    Played played(lesson.id, {.language = GetParam()});
    std::set<std::string> captions;
    for (int presses = 0; presses < 200; ++presses) {
      ASSERT_EQ(played.session.error(), "") << lesson.id;
      const viz::Frame frame = played.player.frame();
      captions.insert(viz::plain(viz::caption_of(frame)));
      EXPECT_TRUE(frame.trace->device().recorded) << lesson.id;
      EXPECT_THAT(layout_faults(played.picture()), IsEmpty()) << lesson.id << " press " << presses;
      if (frame.cue.last) break;
      played.press(viz::Transport::kNextMoment);
    }
    for (const player::Step& step : lesson.steps) {
      const std::string said = player::translated(played.session.look().words, lesson, step.say);
      EXPECT_TRUE(step.say.empty() || captions.contains(said)) << lesson.id << ": " << step.say;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Player, EveryLesson, ::testing::ValuesIn(viz::languages(disk())),
                         [](const auto& test) { return test.param; });

TEST(Player, AQuestionShowsItsChoicesAndNothingOfTheOutcome) {
  Played played("banks");
  const viz::Frame frame = played.player.frame();
  EXPECT_THAT(played.texts(), HasSubstr("\n33: it is the largest\n"));
  for (const std::string& secret : {frame.verdict.title, frame.view->story().cost_name,
                                    frame.view->story().moments.back().label}) {
    EXPECT_THAT(played.texts() + played.player.title(), Not(HasSubstr(secret)));
  }
  played.press(viz::Vote{0});
  EXPECT_THAT(played.texts(), HasSubstr(frame.verdict.title));
  played.go_on_to("Not A");
  EXPECT_THAT(played.texts(), HasSubstr("\nB. 32\n"));
}

TEST(Player, NothingRoundAQuestionAnswersIt) {
  EXPECT_THAT(Played("launch-limits").texts(), Not(HasSubstr("no block ran")));
  Played roofline("roofline");
  EXPECT_THAT(roofline.texts(), HasSubstr("%\n"));
  roofline.go_on_to("Predict");
  EXPECT_THAT(roofline.texts(), Not(HasSubstr("%\n")));
}

TEST(Player, TheCodeComesWithTheDefinitionsThatItUses) {
  EXPECT_THAT(Played("constant-memory").texts(), HasSubstr("__constant__"));
  EXPECT_THAT(Played("matmul").texts(), HasSubstr("N = 24;"));
}

TEST(Player, AnOverwriteIsToldBeforeTheReadThatSawIt) {
  Played played("second-barrier");
  std::vector<std::string> labels;
  for (const viz::Moment& moment : played.session.view()->story().moments) {
    labels.push_back(moment.label);
  }
  EXPECT_THAT(labels, ::testing::ElementsAre("start", "overwritten", "the read", "end"));
}

TEST(Player, PredictModeHidesWhatIsToCome) {
  const std::map<std::string, std::string> secrets = {{"streams", "\nout 3\n"},
                                                      {"banks", "\npass 4\n"},
                                                      {"host-sync", " ms\n"},
                                                      {"blocks", " µs\n"}};
  for (const auto& [lesson, secret] : secrets) {
    Played played(lesson);
    played.go_on_to("Answer");
    played.press(viz::Transport::kPreviousMoment);
    played.press(viz::Seek{lesson == "banks" ? 1. : 0});
    EXPECT_THAT(played.texts(), HasSubstr(secret)) << lesson;
    played.press(viz::Hide::kOutcome);
    EXPECT_THAT(played.texts(), Not(HasSubstr(secret))) << lesson;
  }
}

TEST(Player, StepsFlipSwitchesCompareAndCanBeRetraced) {
  Played played("barrier");
  const viz::Scene question = played.picture();
  played.go_on_to("Change");
  EXPECT_FALSE(played.player.frame().switches.at(0).on);
  played.go_on_to("Remember");
  EXPECT_TRUE(played.session.comparing());
  for (int i = 0; i < 40; ++i) played.press(viz::Transport::kPreviousMoment);
  EXPECT_TRUE(played.picture() == question);
}

TEST(Player, PressesDuringARunAreNotLost) {
  Played patient("barrier"), hasty("barrier");
  for (int i = 0; i < 12; ++i) {
    patient.press(viz::Transport::kNextMoment);
    hasty.player.apply(viz::Transport::kNextMoment);
  }
  hasty.press(viz::Accept{});
  EXPECT_TRUE(hasty.picture() == patient.picture());
}

TEST(Player, AStepsWordsGoWhenTheTeacherChangesItsRun) {
  Played played("barrier");
  played.go_on_to("Change");
  played.press(viz::FlipSwitch{played.player.frame().switches.at(0).line});
  EXPECT_THAT(played.texts(), Not(HasSubstr("Switch the barrier off.")));
  played.go_on_to("Remember");
  EXPECT_FALSE(played.player.frame().switches.at(0).on);
}

TEST(Player, BlankingLosesNoMoment) {
  Played played("barrier");
  played.press(viz::Transport::kNextMoment);
  const viz::Scene before = played.picture();
  played.press(viz::Overlay::kBlank);
  EXPECT_THAT(played.picture().primitives, IsEmpty());
  played.press(viz::Transport::kNextMoment);
  EXPECT_TRUE(played.picture() == before);
}

TEST(Player, ReducedMotionCuts) {
  Played played("barrier", {.reduced_motion = true});
  played.press(viz::Transport::kNextMoment);
  played.player.apply(viz::Transport::kNextMoment);
  played.player.poll();
  EXPECT_FALSE(played.session.playback().moving());
  EXPECT_EQ(played.player.frame().cursor.position,
            played.session.view()->story().moments.at(1).step);
}

TEST(Player, EveryTextSizeKeepsTheOriginAndTheVerdictAndClipsNothing) {
  for (const player::Lesson& lesson : player::load_lessons(disk())) {
    for (const char* tag : {"Answer", "Remember"}) {
      Played played(lesson.id, {.text_percent = 70});
      played.go_on_to(tag);
      for (int size = 0; size < 6; ++size, played.press(viz::Appearance::kLargerText)) {
        for (const int height : {720, 960}) {
          const viz::Scene scene = played.player.scene(1280, height);
          EXPECT_THAT(layout_faults(scene), IsEmpty()) << lesson.id << " " << size << " " << height;
          EXPECT_THAT(texts_of(scene), HasSubstr(lesson.gpus == 1 ? "Recorded" : "Emulated"));
          EXPECT_THAT(texts_of(scene), HasSubstr(played.player.frame().verdict.title));
        }
      }
      if (played.session.comparing()) continue;
      EXPECT_LT(played.player.scene(1280, 720).width, 1400) << "fewer units, so larger text";
    }
  }
}

TEST(Gallery, DrawsEveryLessonAndResumesTheLastOne) {
  Played before("banks");
  before.go_on_to("Change");
  Played played("", before.player.settings());
  const std::size_t bare = played.picture().primitives.size();
  played.draw_thumbnails();
  EXPECT_GT(played.picture().primitives.size(), bare + 1000);
  EXPECT_THAT(played.texts(), Not(HasSubstr("Not recorded")));
  for (int language = 0; language < 2; ++language, played.press(viz::Appearance::kLanguage)) {
    for (int sheet = 0; sheet < 2; ++sheet, played.press(viz::Overlay::kKeys)) {
      EXPECT_THAT(layout_faults(played.picture()), IsEmpty());
      EXPECT_THAT(played.texts(), Not(HasSubstr("…")));
    }
  }
  played.press(viz::Accept{});
  EXPECT_TRUE(played.picture() == before.picture());
}

TEST(Gallery, GroupsByTopicAndIsSearchedInEitherLanguage) {
  Played played("");
  EXPECT_THAT(played.texts(), Not(HasSubstr("Atomics")));
  played.press(viz::Browse::kNextPage);
  EXPECT_THAT(played.texts(), HasSubstr("Atomics"));
  EXPECT_THAT(played.texts(), Not(HasSubstr("…")));
  EXPECT_THAT(layout_faults(played.picture()), IsEmpty());

  played.press(viz::Browse::kSearch);
  EXPECT_TRUE(played.player.takes_text());
  played.press(viz::Type{"SWIZZLE lane锁"});
  EXPECT_THAT(played.texts(), HasSubstr("No lesson has those words."));
  played.press(viz::Accept{});
  played.press(viz::Browse::kDown);
  played.press(viz::Browse::kErase);
  EXPECT_THAT(played.texts(), Not(HasSubstr("Whose temp")));
  played.press(viz::Accept{});
  EXPECT_EQ(played.session.input().name, "tensor-cores.cu");
  EXPECT_FALSE(played.player.takes_text());

  Played chinese("", {.language = "zh"});
  chinese.press(viz::Type{"纹理"});
  chinese.press(viz::Accept{});
  EXPECT_EQ(chinese.session.input().name, "textures.cu");
}

TEST(Player, ASwizzleIsJudgedByOneAndTheSameLoad) {
  Played played("tensor-cores");
  played.press(viz::ShowView{"banks"});
  for (const char* swizzle : {"1", "0"}) {
    played.press(viz::SetKnob{"SWIZZLE", swizzle});
    played.press(viz::ShowView{"banks"});
    EXPECT_THAT(played.texts(), HasSubstr("reads shared memory on line 22"));
  }
}

TEST(Player, AKeyFlipsTheSwitchAndEscapeClosesALine) {
  Played played("barrier");
  played.press(viz::RunCommand::kFlip);
  EXPECT_TRUE(played.session.run()->analysis.has_error());
  played.press(viz::RunCommand::kFlip);
  EXPECT_FALSE(played.session.run()->analysis.has_error());
  played.press(viz::InspectLine{played.player.frame().switches.at(0).line});
  ASSERT_TRUE(played.session.selection().line);
  played.press(viz::Dismiss{});
  EXPECT_FALSE(played.session.selection().line);
}

TEST(Player, AStepStartsAtItsMomentAndThreadAndHasItsNotes) {
  const ScratchFolder folder;
  fs::copy(resource_path("kernels/barrier.cu"), folder / "mine.cu");
  write_file(folder / "mine.toml", R"(
    title = "Mine"
    view = "barrier"
    [[steps]]
    kind = "predict"
    say = "Who waits?"
    choices = ["The first", "The last"]
    answer = 1
    why = "It came early."
    [[steps]]
    kind = "reveal"
    say = "See them gather."
    moment = 3
    notes = "Point at warp 1."
    [[steps]]
    kind = "remember"
    say = "Done."
    view = "thread"
    thread = "0:40")");
  Played played(folder / "mine.toml");
  played.press(viz::Transport::kNextMoment);
  EXPECT_EQ(played.player.notes(), "Point at warp 1.");
  EXPECT_EQ(played.session.playback().position(), played.session.view()->story().moments[2].step);
  EXPECT_THAT(played.texts(), HasSubstr("See them gather."));
  played.go_on_to("Answer");
  EXPECT_THAT(played.texts(), HasSubstr("It came early."));
  played.go_on_to("Remember");
  EXPECT_EQ(played.session.selection().warp, 1);
  EXPECT_EQ(played.session.selection().lane, 8);
}

TEST(Gallery, ShowsATeachersFolderInItsOrderAndRunsNothing) {
  const ScratchFolder folder;
  fs::copy(resource_path("kernels/banks.cu"), folder / "mine.cu");
  write_file(folder / "mine.toml", "title = \"My banks\"\nview = \"banks\"\n");
  write_file(folder / "new.cu", "int main() {}\n");
  write_file(folder / "new.toml", "title = \"Brand new\"\nview = \"grid\"\n");
  write_file(folder / "course.toml", "lessons = [\"new\", \"mine\"]\n");
  Played played(folder.path(), {.language = "zh"});
  played.draw_thumbnails();
  EXPECT_THAT(played.texts(), HasSubstr("\n1\nBrand new\n尚未录制\n2\nMy banks\n"));
}

}  // namespace
}  // namespace warpwatch::testing
