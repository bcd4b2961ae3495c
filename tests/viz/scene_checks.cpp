#include "tests/viz/scene_checks.hpp"

#include <algorithm>

#include "base/disk.hpp"
#include "viz/views/views.hpp"

namespace warpwatch::testing {

std::vector<std::string> layout_faults(const viz::Scene& scene) {
  constexpr float kSlack = 0.5F;
  std::vector<std::string> faults;
  std::vector<const viz::Text*> texts;
  for (const viz::Primitive& primitive : scene.primitives) {
    const auto* text = std::get_if<viz::Text>(&primitive.shape);
    if (!text) continue;
    texts.push_back(text);
    const viz::Rect inside = text->box.intersection(primitive.clip);
    if (!(inside.w + kSlack >= text->box.w && inside.h + kSlack >= text->box.h)) {
      faults.push_back("'" + text->text + "' leaves its panel");
    }
    if (text->size() < viz::kNote.size) faults.push_back("'" + text->text + "' is too small");
  }
  std::ranges::sort(texts, {}, [](const viz::Text* text) { return text->box.y; });
  for (auto one = texts.begin(); one != texts.end(); ++one) {
    for (auto other = one + 1; other != texts.end() && (*other)->box.y < (*one)->box.bottom();
         ++other) {
      const viz::Rect shared = (*one)->box.intersection((*other)->box);
      if (shared.w > kSlack && shared.h > kSlack) {
        faults.push_back("'" + (*one)->text + "' overlaps '" + (*other)->text + "'");
      }
    }
  }
  return faults;
}

std::string texts_of(const viz::Scene& scene) {
  std::string texts = "\n";
  for (const viz::Primitive& primitive : scene.primitives) {
    if (const auto* text = std::get_if<viz::Text>(&primitive.shape)) texts += text->text + "\n";
  }
  return texts;
}

const viz::Fonts& default_fonts() {
  static const viz::Fonts fonts;
  return fonts;
}

viz::Look default_look() {
  static const viz::Theme theme(disk());
  static const viz::Catalog words(disk());
  return {theme, default_fonts(), words};
}

Picture::Picture(const trace::Trace& trace, const std::string& view, viz::Selection selection)
    : view_(viz::make_view(view, {trace, default_look().words, std::move(selection)})),
      listing_(viz::make_listing(trace, view_->story(), {}, viz::kMostSourceColumns)),
      frame_{.title = trace.source.name(),
             .trace = &trace,
             .view = view_.get(),
             .listing = &listing_,
             .view_name = view} {
  for (const Switch& control : trace.source.switches) {
    frame_.switches.push_back({control.line, control.on});
  }
}

viz::Scene Picture::at(double position, int width, int height) const {
  viz::Frame frame = frame_;
  frame.cursor.position = position;
  return viz::compose(frame, default_look(), width, height);
}

std::string Picture::caption(const std::string& moment) const {
  const auto& moments = view_->story().moments;
  const auto found = std::ranges::find(moments, moment, &viz::Moment::label);
  return found == moments.end() ? "" : viz::plain(found->caption);
}

}  // namespace warpwatch::testing
