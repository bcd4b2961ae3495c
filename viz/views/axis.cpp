#include "viz/views/axis.hpp"

#include <cmath>

#include "viz/views/parts.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {

Axis Axis::zoomed(Zoom zoom) const {
  return {std::lerp(from, to, zoom.from), std::lerp(from, to, zoom.to), left, right};
}

float Axis::x(double value) const {
  return to > from ? left + static_cast<float>((value - from) / (to - from)) * (right - left)
                   : left;
}

double Axis::value(float x) const { return from + (to - from) * (x - left) / (right - left); }

Rect Axis::bar(Rect row, double start, double end) const {
  return Rect::between(x(std::max(start, from)), row.y, x(std::min(end, to)), row.bottom());
}

std::vector<double> Axis::ticks(float spacing) const {
  if (to <= from || right <= left) return {};
  const double least = (to - from) * spacing / (right - left);
  const double power = std::pow(10, std::floor(std::log10(least)));
  const double step = power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
  std::vector<double> values;
  for (auto i = std::llround(std::ceil(from / step)); i * step <= to; ++i) {
    values.push_back(i * step);
  }
  return values;
}

void draw_axis_labels(const Canvas& canvas, const Axis& axis, float y, double now, double unit,
                      std::string_view suffix) {
  Rect taken;
  if (axis.shows(now)) {
    taken = canvas.text({axis.x(now), y}, canvas.words()("view.now"),
                        kAxisLabel.with(Face::kSemibold).in(Role::kNowText).centred());
  }
  const float widest = canvas.width(decimal(axis.to / unit), kAxisLabel) + 14;
  const std::vector<double> ticks =
      axis.ticks(std::max(widest, axis.right - axis.left < 420 ? 60.F : 120.F));
  const double step = ticks.size() > 1 ? (ticks[1] - ticks[0]) / unit : 1;
  const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-6)));
  float free_until = axis.right + kPadding;
  // From the right, so that the last label that fits is the one to carry the unit.
  for (auto tick = ticks.rbegin(); tick != ticks.rend(); ++tick) {
    std::string label = decimal(*tick / unit, decimals);
    if (!suffix.empty()) label.append(" ").append(suffix);
    const Rect room =
        Rect::around({axis.x(*tick), y}, canvas.width(label, kAxisLabel) + 12, kAxisLabel.size);
    if (room.x < 0 || room.right() > free_until || !room.intersection(taken).empty()) continue;
    canvas.text(room.centre(), label, kAxisLabel.centred());
    free_until = room.x;
    suffix = {};
  }
}

}  // namespace warpwatch::viz
