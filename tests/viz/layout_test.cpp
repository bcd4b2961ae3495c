#include <gmock/gmock.h>

#include <set>

#include "tests/viz/extreme_traces.hpp"
#include "tests/viz/scene_checks.hpp"
#include "viz/views/views.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(LayoutFaults, AreFound) {
  viz::Scene scene{400, 100};
  const viz::Canvas canvas(scene, default_look());
  canvas.text({10, 20}, "first");
  canvas.text({30, 30}, "second");
  canvas.clipped({200, 0, 50, 100}).text({210, 50}, "far too long");
  EXPECT_THAT(layout_faults(scene),
              ElementsAre("'far too long' leaves its panel", "'first' overlaps 'second'"));
}

class Extreme : public ::testing::TestWithParam<ExtremeTrace> {};

TEST_P(Extreme, StaysLegibleInEveryView) {
  const trace::Trace trace = GetParam().make();
  std::vector<std::string> names = viz::view_names();
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string name = names[i];
    const Picture picture(trace, name);
    const viz::Story& story = picture.view().story();
    for (const std::string& aspect : story.aspects) {
      if (name == viz::tab_of(name) && aspect != story.aspect) names.push_back(aspect);
    }
    ASSERT_EQ(story.moments.at(0).step, 0U) << name;
    std::set<double> positions = {story.steps * 0.31, story.steps * 0.77, story.steps * 1.};
    for (const viz::Moment& moment : story.moments) positions.insert(moment.step);
    for (const double position : positions) {
      EXPECT_THAT(layout_faults(picture.at(position)), IsEmpty()) << name << " at " << position;
      EXPECT_THAT(layout_faults(picture.at(position, 1024, 768)), IsEmpty())
          << name << " at " << position << " in 4:3";
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Traces, Extreme, ::testing::ValuesIn(extreme_traces()),
                         [](const auto& instance) { return instance.param.name; });

TEST(Scenes, GrowWithThePixelsAndNotWithTheEvents) {
  for (const auto make : {long_loop, many_launches}) {
    const trace::Trace small = make(1000), large = make(4000);
    for (const std::string& name : viz::view_names()) {
      const auto size = [&](const trace::Trace& trace) {
        const Picture picture(trace, name);
        return picture.at(picture.view().steps()).primitives.size();
      };
      EXPECT_LT(size(large), 12'000U) << name;
      EXPECT_LT(size(large), 3 * size(small)) << name;
    }
  }
}

}  // namespace
}  // namespace warpwatch::testing
