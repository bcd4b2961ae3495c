#include "viz/views/aspects.hpp"

#include <algorithm>

#include "viz/views/parts.hpp"

namespace warpwatch::viz {

std::unique_ptr<View> make_aspect(const Subject& subject, const std::vector<Aspect>& aspects) {
  auto chosen = std::ranges::find(aspects, subject.view_name, &Aspect::name);
  if (chosen == aspects.end()) chosen = aspects.begin();
  std::vector<std::string> names;
  names.reserve(aspects.size());
  for (const Aspect& aspect : aspects) names.push_back(aspect.name);
  std::ranges::sort(names);
  std::unique_ptr<View> view = chosen->make();
  view->offer_aspects(std::move(names), chosen->name);
  return view;
}

void draw_aspect_buttons(const Canvas& canvas, Rect& strip, const Story& story) {
  for (std::size_t i = story.aspects.size(); story.aspects.size() > 1 && i-- > 0;) {
    const std::string& name = story.aspects[i];
    const std::string label =
        canvas.words()(std::string(name).replace(name.find('/'), 1, ".aspect."));
    const Rect button = strip.cut_right(canvas.width(label, kStrongNote) + 32).inset(2, 12);
    const bool on = name == story.aspect;
    canvas.box(button, on ? Role::kText : Role::kRaised, 8);
    canvas.text(button.centre(), label,
                (on ? kStrongNote.in(Role::kPanel) : kNote.in(Role::kText)).centred());
    canvas.hotspot(button, ShowView{name});
  }
  strip.cut_right(16);
}

void draw_stage_heading(const Canvas& canvas, Rect& stage, const Story& story,
                        std::string_view title, std::string_view remark) {
  Rect strip = stage.cut_top(kHeadingHeight).inset(kPadding, 0);
  draw_aspect_buttons(canvas, strip, story);
  draw_heading(canvas, strip, title, remark);
}

}  // namespace warpwatch::viz
