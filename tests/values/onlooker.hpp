// Drives the player as someone at the window does: by what the picture says.
#pragma once

#include <gmock/gmock.h>

#include "tests/player/opened.hpp"
#include "viz/frame/pointer.hpp"

namespace warpwatch::testing {

struct Onlooker : Opened {
  using Opened::Opened;

  void name(const player::Pointing& pointing) {
    point_at(pointing);
    wait();
  }

  /// Clicks where the picture has exactly this text.
  void click_on(const std::string& label) {
    const viz::Scene scene = picture();
    for (const viz::Primitive& primitive : scene.primitives) {
      const auto* text = std::get_if<viz::Text>(&primitive.shape);
      if (!text || text->text != label) continue;
      if (const auto target = viz::clickable_at(scene, text->box.centre())) {
        return settle(target->action);
      }
    }
    throw Error("nothing to click is labelled " + label + " in:\n" + texts());
  }

  std::string caption() const { return viz::plain(viz::caption_of(frame())); }

  void go_to(const std::string& moment) {
    const auto& moments = view()->story().moments;
    const auto found = std::ranges::find(moments, moment, &viz::Moment::label);
    if (found == moments.end()) throw Error("there is no moment '" + moment + "'");
    settle(viz::Seek{static_cast<double>(found->step)});
  }

  void expect_legible() {
    for (const char* language : {"zh", "en"}) {
      set_language(language);
      EXPECT_THAT(layout_faults(picture()), ::testing::IsEmpty()) << caption();
      EXPECT_THAT(layout_faults(scene(1024, 768)), ::testing::IsEmpty()) << caption();
    }
  }
};

}  // namespace warpwatch::testing
