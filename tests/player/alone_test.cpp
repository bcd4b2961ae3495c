// The player in a host that has no files, threads, fonts or compiler, as a web page would be.
#include <gmock/gmock.h>

#include <set>
#include <utility>

#include "base/bundle.hpp"
#include "base/disk.hpp"
#include "player/inputs/recordings.hpp"
#include "player/player.hpp"

namespace warpwatch::player {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;

/// The checkout's files, held in memory under paths that no disk has.
Bundle shipped_files() {
  Bundle bundle;
  for (const char* folder : {"assets", "kernels"}) bundle.add_copy(disk(), folder, folder);
  return bundle;
}

class EvenWidths : public viz::TextMeasure {
  float advance(char32_t /*character*/, viz::Face /*face*/) const override { return 0.5; }
};

/// Does its work on the caller's thread: at once, or between two frames.
class OneThread : public Executor {
 public:
  explicit OneThread(bool is_inline) : is_inline_(is_inline) {}

  std::unique_ptr<Task> start(std::function<void()> work) override {
    auto task = std::make_unique<Slice>(waiting_, std::move(work));
    if (is_inline_) task->finish();
    return task;
  }
  void wake() override { has_news_ = true; }

  /// Says whether there is reason for another frame.
  bool between_frames() {
    if (!waiting_.empty()) waiting_.front()->finish();
    return std::exchange(has_news_, false);
  }

 private:
  class Slice : public Task {
   public:
    Slice(std::vector<Task*>& waiting, std::function<void()> work)
        : waiting_(waiting), work_(std::move(work)) {
      waiting_.push_back(this);
    }
    ~Slice() override { std::erase(waiting_, this); }
    void finish() override {
      if (std::erase(waiting_, this) > 0) work_();
    }

   private:
    std::vector<Task*>& waiting_;
    std::function<void()> work_;
  };

  bool is_inline_, has_news_ = false;
  std::vector<Task*> waiting_;
};

class PlayerAlone : public ::testing::TestWithParam<bool> {
 protected:
  /// Never blocks, and sleeps unless it is woken.
  void draw_frames() {
    player_.poll();
    while (executor_.between_frames()) player_.poll();
    player_.session().playback().finish();
  }
  void open(const std::string& argument) {
    player_.open(argument);
    draw_frames();
  }
  void press(const viz::Action& action) {
    player_.apply(action);
    draw_frames();
  }

  std::set<std::string> texts() const {
    std::set<std::string> found;
    for (const viz::Primitive& primitive : player_.scene(1920, 1080).primitives) {
      if (const auto* text = std::get_if<viz::Text>(&primitive.shape)) found.insert(text->text);
    }
    return found;
  }
  template <typename Kind>
  bool shows() const {
    return std::holds_alternative<Kind>(player_.screen());
  }

  Bundle bundle_ = shipped_files();
  Recordings recordings_{bundle_};
  OneThread executor_{GetParam()};
  EvenWidths widths_;
  Player player_{{bundle_, recordings_, executor_, widths_}};
};

INSTANTIATE_TEST_SUITE_P(, PlayerAlone, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "Inline" : "BetweenFrames"; });

TEST_P(PlayerAlone, GivesAWholeLesson) {
  open("barrier");
  std::set<std::string> seen = texts();
  for (int presses = 0; presses < 100 && !player_.frame().cue.last; ++presses) {
    press(viz::Transport::kNextMoment);
    ASSERT_EQ(player_.session().error(), "");
    seen.merge(texts());
  }
  EXPECT_THAT(seen, IsSupersetOf({"Predict", "Answer", "Change", "Remember", "No race found"}));
  EXPECT_TRUE(player_.session().comparing());
  EXPECT_THAT(texts(), IsSupersetOf({"Wrong", "128 differ"}));
}

TEST_P(PlayerAlone, FlipsComparesAndChangesItsLook) {
  open("barrier");
  press(viz::FlipSwitch{player_.frame().switches.at(0).line});
  EXPECT_THAT(texts(), Contains("Wrong"));
  press(viz::RunCommand::kCompare);
  EXPECT_THAT(texts(), IsSupersetOf({"Wrong", "128 differ"}));

  const viz::Color dark = player_.scene(1920, 1080).background;
  press(viz::Appearance::kTheme);
  press(viz::Appearance::kLanguage);
  EXPECT_NE(player_.scene(1920, 1080).background, dark);
  EXPECT_THAT(texts(), Contains("对比"));
}

TEST_P(PlayerAlone, SaysThatItCannotRun) {
  open("barrier");
  press(viz::RunCommand::kRun);
  EXPECT_THAT(player_.session().error(), HasSubstr("nothing can be run here"));
}

TEST_P(PlayerAlone, GoesFromScreenToScreen) {
  open("");
  EXPECT_TRUE(player_.has_all_thumbnails());
  EXPECT_THAT(texts(), Not(Contains("Not recorded yet")));
  player_.show_editor(true);
  EXPECT_TRUE(shows<EditorScreen>());
  player_.show_editor(false);
  EXPECT_TRUE(shows<GalleryScreen>());

  press(viz::Accept{});
  ASSERT_TRUE(shows<LessonScreen>());
  const viz::Scene question = player_.scene(1920, 1080);
  press(viz::Go::kLessons);
  press(viz::Overlay::kKeys);
  press(viz::Dismiss{});
  EXPECT_TRUE(shows<GalleryScreen>()) << "the first Escape closes only the sheet";
  press(viz::Dismiss{});
  EXPECT_TRUE(player_.scene(1920, 1080) == question);

  player_.show_editor(true);
  press(viz::Go::kLessons);
  EXPECT_TRUE(shows<EditorScreen>());
  player_.session().open(open_input(bundle_, bundle_.shipped("kernels/banks.cu")),
                         {.device = DeviceChoice::kRecorded});
  draw_frames();
  player_.show_editor(false);
  EXPECT_TRUE(shows<ProgramScreen>());
  EXPECT_THAT(player_.title(), HasSubstr("banks.cu"));
}

}  // namespace
}  // namespace warpwatch::player
