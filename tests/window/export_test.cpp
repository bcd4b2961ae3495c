#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "app/desktop/host.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "player/session.hpp"
#include "tests/support/command.hpp"
#include "tests/viz/scene_checks.hpp"
#include "tests/window/desktop.hpp"
#include "viz/render/headless_context.hpp"
#include "viz/render/renderer.hpp"
#include "viz/scene/icons.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::HasSubstr;
using viz::Role;

trace::Outcome run_export(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "export");
  return run_warpwatch(std::move(arguments), headless_environment());
}

TEST(Export, WritesAPngOfAnySizeWithNoDisplay) {
  const ScratchFolder folder;
  const auto outcome =
      run_export({"streams", "--size", "1001x777", "--theme", "light", "-o", folder / "a.png"});
  ASSERT_TRUE(outcome.succeeded()) << outcome.standard_error;
  const std::string png = read_file(folder / "a.png");
  EXPECT_EQ(png.substr(1, 3), "PNG");
  EXPECT_EQ(png.substr(16, 8), std::string("\0\0\x03\xe9\0\0\x03\x09", 8));
}

TEST(Export, NumbersOneFileForEachMoment) {
  const ScratchFolder folder;
  const auto all =
      run_export({"banks", "--size", "640x360", "--moment", "all", "-o", folder / "m.png"});
  ASSERT_EQ(all.exit_code, 0) << all.standard_error;
  ASSERT_TRUE(run_export({"banks", "--size", "640x360", "--moment", "2", "-o", folder / "two.png"})
                  .succeeded());
  EXPECT_TRUE(read_file(folder / "m-2.png") == read_file(folder / "two.png"));
  EXPECT_FALSE(read_file(folder / "m-2.png") == read_file(folder / "m-3.png"));
}

TEST(Export, NamesWhatIsWrong) {
  const ScratchFolder folder;
  const std::string png = folder / "a.png";
  const std::map<std::string, std::vector<std::string>> mistakes = {
      {"no moment 99", {"banks", "--moment", "99", "-o", png}},
      {"pie", {"banks", "--view", "pie", "-o", png}},
      {".png", {"banks", "-o", folder / "a.bmp"}},
      {"cannot write", {"banks", "-o", folder / "nowhere/a.png"}}};
  for (const auto& [message, arguments] : mistakes) {
    const trace::Outcome outcome = run_export(arguments);
    EXPECT_EQ(outcome.exit_code, 2) << message;
    EXPECT_THAT(outcome.standard_error, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(png));
}

TEST(Export, SaysWhatToInstallWhereThereIsNoDriver) {
  const ScratchFolder folder;
  const auto outcome = run_warpwatch({"export", "banks", "-o", folder / "a.png"},
                                     {{"__EGL_VENDOR_LIBRARY_DIRS", folder.path()}});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.standard_error, HasSubstr("libegl-mesa0"));
  EXPECT_THAT(run_warpwatch({"export", "banks", "-o", folder / "a.png"},
                            {{"WARPWATCH_MESA", folder.path()}})
                  .standard_error,
              HasSubstr("WARPWATCH_MESA names no install of Mesa"));
}

class Renderer : public ::testing::Test {
 protected:
  static void SetUpTestSuite() {
    for (const auto& [name, value] : headless_environment()) setenv(name.c_str(), value.c_str(), 1);
  }

  /// At twice the scene's size.
  void paint(const viz::Scene& scene) {
    image_ = viz::Renderer(default_fonts()).capture(scene, 2 * scene.width, 2 * scene.height);
  }

  bool shows(int x, int y, Role role) const {
    const std::uint8_t* rgb = &image_.rgb[3 * (2 * y * image_.width + 2 * x)];
    return viz::Color{rgb[0], rgb[1], rgb[2], 255} == look.theme[role];
  }

  const viz::Look look = default_look();

 private:
  viz::HeadlessContext context_;
  viz::Image image_;
};

TEST_F(Renderer, KeepsTheOrderOfWhatOverlaps) {
  viz::Scene scene{300, 200, look.theme[Role::kPanel]};
  const viz::Canvas canvas(scene, look);
  canvas.text({10, 70}, "I", viz::kHeadline.with(viz::Face::kMonoBold));
  canvas.line({0, 0}, {300, 200}, {Role::kWrong, 4});
  canvas.box({0, 20, 150, 120}, Role::kWaiting, 10);
  canvas.outline({100, 40, 150, 100}, {Role::kRunning, 4}, 10);
  canvas.line({0, 130}, {300, 130}, {Role::kWritten, 4});
  paint(scene);
  EXPECT_TRUE(shows(29, 70, Role::kWaiting)) << "the box hides the text";
  EXPECT_TRUE(shows(120, 80, Role::kWaiting)) << "and the first line, inside the outline too";
  EXPECT_TRUE(shows(102, 100, Role::kRunning));
  EXPECT_TRUE(shows(102, 130, Role::kWritten));
  for (int x = 210; x < 300; x += 3) EXPECT_TRUE(shows(x + 2, x * 2 / 3 + 1, Role::kWrong)) << x;
}

TEST_F(Renderer, GivesTheSamePixelsWhateverItDrewBefore) {
  constexpr int kWidth = 1000, kHeight = 563;
  viz::Renderer used(default_fonts()), wiped(default_fonts());
  app::DesktopHost host;
  std::mt19937 random(7);
  for (const player::Lesson& lesson : player::load_lessons(disk())) {
    player::Session session(host);
    session.open(player::lesson_input(lesson));
    session.wait();
    std::uniform_real_distribution<double> anywhere(0, session.view()->steps());
    const double place = anywhere(random);
    for (const double position : {place, place + 0.1, anywhere(random)}) {
      session.playback().seek(position);
      const viz::Scene scene = session.scene(kWidth, kHeight);
      wiped.capture(scene, 16, 16);
      ASSERT_TRUE(used.capture(scene, kWidth, kHeight) == wiped.capture(scene, kWidth, kHeight))
          << lesson.id << " at " << position;
    }
  }
}

TEST_F(Renderer, DrawsMoreGlyphsThanItsAtlasHolds) {
  const auto letters = [&](char first) {
    viz::Scene scene{1300, 400, look.theme[Role::kPanel]};
    for (int i = 0; i < 52; ++i) {
      const viz::Rect cell = viz::Rect{0, 0, 1300, 400}.row(i / 13, 4).column(i % 13, 13);
      viz::Canvas(scene, look)
          .clipped(cell)
          .text(cell.centre(), std::string(1, static_cast<char>(first + i % 26)),
                viz::TextStyle{600.F + i, viz::Face::kBold}.centred());
    }
    return scene;
  };
  viz::Renderer used(default_fonts());
  for (const char first : {'A', 'A', 'a', 'A'}) {
    const viz::Scene scene = letters(first);
    const viz::Image whole = used.capture(scene, 1300, 400);
    // The top row alone fits an atlas.
    viz::Scene top = scene;
    top.primitives.resize(13);
    const viz::Image part = viz::Renderer(default_fonts()).capture(top, 1300, 400);
    EXPECT_TRUE(std::equal(part.rgb.begin(), part.rgb.begin() + 3 * 1300 * 100, whole.rgb.begin()));
    EXPECT_TRUE(whole == viz::Renderer(default_fonts()).capture(scene, 1300, 400)) << first;
  }
}

TEST_F(Renderer, PaintsEachPrimitiveWhereTheSceneHasIt) {
  viz::Scene scene{200, 100, look.theme[Role::kPanel]};
  const viz::Canvas canvas(scene, look);
  canvas.clipped({0, 0, 30, 50}).circle({20, 20}, 18, Role::kWaiting);
  viz::draw_icon(canvas, viz::Icon::kPlay, viz::Rect{50, 0, 40, 40}, Role::kRunning);
  canvas.line({100, 10}, {190, 10}, {Role::kWrong, 4, 20});
  canvas.text({10, 70}, "I", viz::kHeadline.with(viz::Face::kMonoBold));

  paint(scene);
  EXPECT_TRUE(shows(20, 20, Role::kWaiting));
  EXPECT_TRUE(shows(4, 4, Role::kPanel)) << "outside the circle";
  EXPECT_TRUE(shows(33, 20, Role::kPanel)) << "clipped";
  EXPECT_TRUE(shows(80, 20, Role::kRunning));
  EXPECT_TRUE(shows(80, 4, Role::kPanel)) << "outside the triangle";
  EXPECT_TRUE(shows(150, 10, Role::kWrong));
  EXPECT_TRUE(shows(130, 10, Role::kPanel)) << "between dashes";
  EXPECT_TRUE(shows(29, 70, Role::kText));
}

}  // namespace
}  // namespace warpwatch::testing
