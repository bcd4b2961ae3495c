// How long each part of the GPU would need for a launch, the longest first.
#include <algorithm>
#include <functional>
#include <vector>

#include "viz/text/numbers.hpp"
#include "viz/text/profile.hpp"
#include "viz/views/profile/charts.hpp"

namespace warpwatch::viz {

void draw_limit_bars(const Canvas& canvas, Rect area, const analysis::KernelProfile& kernel,
                     const analysis::KernelProfile* other) {
  using analysis::Limit;
  constexpr float kLowestRow = 34, kHighestRow = 46, kNameWidth = 180, kTimeWidth = 96;
  canvas.text(area.cut_top(40).left_middle(), canvas.words()("profile.bars"),
              kStrongLabel.within(area.w));
  const auto longer = [&](Limit limit) {
    return std::max(kernel.timing[limit], other ? other->timing[limit] : 0);
  };
  std::vector<Limit> limits;
  for (std::size_t at = 0; at < analysis::kLimitNames.size(); ++at) {
    if (longer(static_cast<Limit>(at)) > 0) limits.push_back(static_cast<Limit>(at));
  }
  const double longest = longer(std::ranges::max(limits, {}, longer));
  std::ranges::stable_sort(limits, std::greater(), [&](Limit limit) {
    return std::pair(limit == kernel.timing.limit, longer(limit));
  });
  limits.resize(std::min(limits.size(), static_cast<std::size_t>(area.h / kLowestRow)));

  const float height = std::min(kHighestRow, area.h / static_cast<float>(limits.size()));
  for (const Limit limit : limits) {
    Rect row = area.cut_top(height);
    const bool decides = limit == kernel.timing.limit;
    const TextStyle style = decides ? kStrongNote.in(Role::kWaitingText) : kNote;
    canvas.text(row.cut_left(kNameWidth).left_middle(), limit_title(canvas.words(), limit),
                style.within(kNameWidth - 8));
    const double nanoseconds = analysis::to_nanoseconds(kernel.timing[limit]);
    canvas.text(row.cut_right(kTimeWidth).right_middle(),
                nanoseconds > 0 ? duration_text(canvas.words(), nanoseconds) : "–", style.right());
    const auto draw_bar = [&](double cycles, float top, float thickness, Role role) {
      if (cycles == 0) return;
      canvas.box(
          {row.x, top, std::max(3.F, row.w * static_cast<float>(cycles / longest)), thickness},
          role, 3);
    };
    const float middle = row.centre().y;
    draw_bar(kernel.timing[limit], middle - (other ? 12 : 8), 16,
             decides ? Role::kWaiting : Role::kRunning);
    if (other) draw_bar(other->timing[limit], middle + 6, 6, kOtherKernel);
  }
}

}  // namespace warpwatch::viz
