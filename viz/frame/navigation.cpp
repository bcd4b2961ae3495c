#include "analysis/flow/cell_names.hpp"
#include "viz/frame/sections.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/views.hpp"

namespace warpwatch::viz {
namespace {

constexpr float kTabPadding = 9;
constexpr TextStyle kTab = TextStyle{24}.in(Role::kSecondary);

void draw_tabs(const Canvas& canvas, Rect& strip, std::string_view current) {
  strip.cut_left(4);
  for (const std::string& name : view_names()) {
    const std::string label = canvas.words()("view.name." + name);
    const float width = canvas.width(label, kHeading) + 2 * kTabPadding;
    if (width > strip.w) return;
    Rect tab = strip.cut_left(width);
    canvas.text(tab.centre(), label, (name == current ? kHeading : kTab).centred());
    canvas.hotspot(tab, ShowView{name});
    if (name == current) canvas.box(tab.cut_bottom(4).inset(kTabPadding, 0), Role::kText, 2);
  }
}

/// Cuts a chip that opens a menu off the right of the strip, if there is room.
void draw_picker(const Canvas& canvas, Rect& strip, const std::string& label, Menu menu) {
  const float width = canvas.width(label, kNote) + 40;
  if (width > strip.w) return;
  const Rect chip = strip.cut_right(width);
  canvas.text({chip.x + 10, chip.centre().y}, label, kNote);
  draw_icon(canvas, Icon::kChevron, {chip.right() - 18, chip.centre().y + 1}, 11, Role::kSecondary);
  canvas.hotspot(chip, menu);
}

}  // namespace

void draw_navigation(const Canvas& canvas, Rect strip, const Frame& frame) {
  draw_tabs(canvas, strip, tab_of(frame.view_name));
  const Catalog& words = canvas.words();
  draw_picker(canvas, strip, words("frame.cell"), Menu::kCell);
  const Selection& shown = frame.view->story().shown;
  if (!shown.launch) return;
  const trace::Launch& launch = frame.trace->launches[*shown.launch];
  if (shown.warp && trace::warps_in(launch.block) > 1) {
    draw_picker(canvas, strip, words("view.warp", {{"warp", *shown.warp}}), Menu::kWarps);
  }
  if (shown.block && launch.grid.count() > 1) {
    draw_picker(canvas, strip, words("frame.block", {{"block", *shown.block}}), Menu::kBlocks);
  }
  if (frame.trace->launches.size() > 1) {
    draw_picker(
        canvas, strip,
        words("frame.launch", {{"launch", analysis::launch_number(*frame.trace, *shown.launch)}}),
        Menu::kLaunches);
  }
}

}  // namespace warpwatch::viz
