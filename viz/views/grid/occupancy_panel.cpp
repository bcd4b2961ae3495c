#include "viz/views/grid/occupancy_panel.hpp"

#include <algorithm>

#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

constexpr float kHighestResource = 62, kShareHeight = 38;

}  // namespace

std::string resource_name(const Catalog& words, analysis::Resource resource) {
  constexpr std::array kKeys = {"threads", "registers", "shared", "slots"};
  return words(std::string("grid.resource.") + kKeys[static_cast<std::size_t>(resource)]);
}

void draw_occupancy(const Canvas& canvas, Rect area, const analysis::Occupancy& occupancy) {
  if (occupancy.limits.empty()) return;
  const Catalog& words = canvas.words();
  canvas.text(area.cut_top(32).left_middle(), words("grid.occupancy.title"),
              kHeading.within(area.w));
  canvas.text(area.cut_top(30).left_middle(), words("grid.occupancy.remark"), kNote.within(area.w));
  // The hardware's own cap on blocks is the scale; a resource with more room runs off its end.
  const auto scale =
      static_cast<float>(std::max<std::uint64_t>(occupancy.limits.back().blocks(), 1));
  const float pitch = std::min(
      kHighestResource, (area.h - kShareHeight) / static_cast<float>(occupancy.limits.size()));
  for (const analysis::ResourceLimit& limit : occupancy.limits) {
    Rect row = area.cut_top(pitch);
    const Rect track = row.cut_bottom(pitch * 0.3F).cut_top(pitch * 0.2F);
    const bool limits = limit.blocks() == occupancy.blocks;
    const TextStyle style = limits ? kStrongNote.in(Role::kWaitingText) : kNote.in(Role::kText);
    const Rect line = row.cut_bottom(32);
    canvas.text(line.left_middle(), resource_name(words, limit.resource),
                style.within(line.w - 50));
    canvas.text(line.right_middle(), std::to_string(limit.blocks()), style.right());

    canvas.box(track, Role::kRaised, 4);
    canvas.box({track.x, track.y,
                track.w * std::min(1.F, static_cast<float>(limit.blocks()) / scale), track.h},
               limits ? Role::kWaiting : Role::kMasked, 4);
  }
  canvas.text(area.cut_top(kShareHeight).left_middle(),
              words("grid.occupancy.share", {{"percent", decimal(100 * occupancy.warp_share)}}),
              kStrongLabel.within(area.w));
}

}  // namespace warpwatch::viz
