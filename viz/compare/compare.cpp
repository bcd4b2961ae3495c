#include "viz/compare/compare.hpp"

#include "viz/views/parts.hpp"
#include "viz/views/views.hpp"

namespace warpwatch::viz {

std::unique_ptr<View> make_comparison(std::string_view view, const Subject& shown,
                                      const Subject& other) {
  if (view == "streams" || view == "streams/overlap" || view == "profile") {
    Subject both = shown;
    both.earlier = &other.trace;
    return make_view(view, both);
  }
  if ((view == "barrier" || tab_of(view) == "memory") &&
      shown.trace.source.files == other.trace.source.files) {
    if (auto results = make_results_view(shown, other.trace)) return results;
  }
  return make_side_by_side(view, shown, other);
}

void draw_side_header(const Canvas& canvas, Rect& side, std::string_view letter,
                      const std::string& title, const RichText& figure) {
  Rect strip = side.cut_top(kSideHeaderHeight).inset(kPadding, 0);
  draw_divider(canvas, side, side.y);
  strip.cut_right(canvas.text(strip.right_middle(), figure, kTitle.right()).w + 16);
  canvas.text(strip.cut_left(40).left_middle(), letter, kTitle.in(Role::kSecondary));
  canvas.text(strip.left_middle(), title, kTitle.within(strip.w));
}

std::pair<Rect, Rect> split_stage(const Canvas& canvas, Rect stage) {
  constexpr float kGap = 4;
  const Rect left = stage.cut_left((stage.w - kGap) / 2);
  canvas.box(stage.cut_left(kGap), Role::kBackground);
  return {left, stage};
}

}  // namespace warpwatch::viz
