// The work that goes on while the window stays in use: an audit and an export.
#include <gmock/gmock.h>

#include "app/desktop/background_audit.hpp"
#include "app/desktop/background_export.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "tests/player/opened.hpp"
#include "tests/window/desktop.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::HasSubstr;

TEST(BackgroundAudit, SaysWhichSwitchesAreNeededForAsLongAsItsRunIsShown) {
  Opened session("barrier");
  app::BackgroundAudit audit(session, [] {});
  audit.start();
  EXPECT_TRUE(audit.is_running());
  ASSERT_TRUE(eventually([&] {
    audit.poll();
    return !audit.is_running();
  }));
  ASSERT_TRUE(audit.result().value) << audit.result().error;
  EXPECT_EQ(audit.result().value->switches.at(0).need, app::Need::kNeeded);

  session.settle(viz::SetKnob{"N", "64"});
  audit.poll();
  EXPECT_FALSE(audit.result().value);
}

/// Its one shade follows the words of the scene, which is enough to tell films apart.
viz::Image plain_camera(const viz::Scene& scene, int width, int height) {
  const auto shade = static_cast<std::uint8_t>(std::hash<std::string>()(texts_of(scene)));
  return {width, height, std::vector<std::uint8_t>(3UL * width * height, shade)};
}

class Filming : public ::testing::Test {
 protected:
  static app::Export film(const player::Session& of, const std::filesystem::path& path) {
    return {of, of.frame(), {.width = 32, .height = 18}, path};
  }

  /// Gives what the user is told.
  std::string finish(const app::Camera& camera) {
    for (; !job_.finished(); std::this_thread::yield()) job_.serve(camera);
    return job_.outcome(viz::Catalog(disk()));
  }

  const ScratchFolder folder_;
  const std::filesystem::path path_ = folder_ / "film.gif";
  Opened session_{"banks"};
  app::BackgroundExport job_{
      session_, [this](const player::Session& twin) { return film(twin, path_); }, [] {}};
};

TEST_F(Filming, IsOfWhatWasShownWhateverTheUserDoesNext) {
  film(session_, folder_ / "direct.gif").write(plain_camera, viz::Fonts());
  session_.settle(viz::SetKnob{"STRIDE", "32"});
  session_.set_language("zh");
  EXPECT_EQ(finish(plain_camera), "Saved " + path_.string());
  EXPECT_TRUE(read_file(path_) == read_file(folder_ / "direct.gif"));
}

TEST_F(Filming, LeavesNoFileWhenItIsCancelled) {
  job_.cancel();
  EXPECT_THAT(finish(plain_camera), HasSubstr("stopped"));
  EXPECT_FALSE(std::filesystem::exists(path_));
}

TEST_F(Filming, PassesOnWhyAPictureFailed) {
  EXPECT_EQ(finish([](const viz::Scene&, int, int) -> viz::Image { throw Error("too large"); }),
            "too large");
}

}  // namespace
}  // namespace warpwatch::testing
