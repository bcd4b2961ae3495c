// Speed against arithmetic for each byte, under the most that an H100's memories and pipes allow.
//
// The bytes are those that threads ask for. So a kernel may stand above the roof of DRAM or of L2,
// by as much as the caches before them spare.
#include <algorithm>
#include <cmath>

#include "analysis/checks/costs/sectors.hpp"
#include "analysis/time/access_cost.hpp"
#include "viz/text/numbers.hpp"
#include "viz/views/axis.hpp"
#include "viz/views/profile/charts.hpp"

namespace warpwatch::viz {
namespace {

using analysis::kH100;

/// Powers of ten: operations for each byte, and TFLOP/s.
struct Spot {
  double x = 0, y = 0;
};

bool has_spot(const analysis::KernelProfile& kernel) {
  return !kernel.is_cut_short && kernel.flops_per_byte() > 0;
}

Spot spot_of(const analysis::KernelProfile& kernel) {
  return {std::log10(kernel.flops_per_byte()),
          std::log10(kernel.work[analysis::Count::kFlops] / kernel.nanoseconds / 1000)};
}

/// Of something that the GPU does this often in a cycle, in 10^12 a second.
double power_of_rate(double per_cycle) {
  return std::log10(per_cycle * kH100.cycles_per_microsecond / 1e6);
}

class Roofline {
 public:
  Roofline(const Canvas& canvas, Rect plot, std::span<const analysis::KernelProfile* const> kernels)
      : canvas_(canvas),
        plot_(plot),
        x_{-1, 2, plot.x, plot.right()},
        y_{0, 2, plot.bottom(), plot.y} {
    for (const analysis::KernelProfile* kernel : kernels) {
      if (!has_spot(*kernel)) continue;
      const Spot spot = spot_of(*kernel);
      x_.from = std::min(x_.from, std::floor(spot.x - 0.05));
      x_.to = std::max(x_.to, std::ceil(spot.x + 0.05));
      y_.from = std::min(y_.from, std::floor(spot.y - 0.05));
      y_.to = std::max(y_.to, std::ceil(spot.y));
      has_tensors_ |= kernel->work[analysis::Count::kTensorFlops] > 0;
    }
    y_.to = std::max(y_.to, has_tensors_ ? 3.4 : 2.2);
  }

  Point place(Spot spot) const { return {x_.x(spot.x), y_.x(spot.y)}; }

  void draw_axes() const {
    const auto label = [](int power) {
      if (std::abs(power) > 3) return "1e" + std::to_string(power);
      return decimal(std::pow(10, power), std::max(-power, 0));
    };
    const auto stride = [](const Axis& axis, float room) {
      return static_cast<int>(
          std::ceil(room * (axis.to - axis.from) / std::abs(axis.right - axis.left)));
    };
    for (int power = static_cast<int>(x_.from); power <= x_.to; power += stride(x_, 96)) {
      const float x = x_.x(power);
      canvas_.line({x, plot_.y}, {x, plot_.bottom()}, {Role::kRaised});
      canvas_.text({x, plot_.bottom() + 24}, label(power), kAxisLabel.centred());
    }
    for (int power = static_cast<int>(y_.from); power <= y_.to; power += stride(y_, 36)) {
      const float y = y_.x(power);
      canvas_.line({plot_.x, y}, {plot_.right(), y}, {Role::kRaised});
      canvas_.text({plot_.x - 10, y - 6}, label(power), kAxisLabel.right());
    }
  }

  void draw_roofs() const {
    const double lanes = kH100.sms * kH100.schedulers * trace::kWarpSize;
    const double floats = power_of_rate(2 * lanes);
    const double top = has_tensors_ ? power_of_rate(2 * 32 * lanes) : floats;
    const double l1 = power_of_rate(kH100.sms * analysis::kLineBytes);
    draw_ceiling(floats, l1, "profile.arithmetic_roof");
    if (has_tensors_) draw_ceiling(top, l1, "profile.tensor_roof");
    draw_slope(l1, top, "L1", -1, 0.9);
    draw_slope(power_of_rate(kH100.l2_read_sectors * analysis::kSectorBytes), top, "L2", -1, 0.7);
    draw_slope(power_of_rate(kH100.dram_bytes), top, "DRAM", 1, 0.4);
  }

 private:
  void draw_ceiling(double speed, double bandwidth, std::string_view key) const {
    const Point end = place({x_.to, speed});
    canvas_.line(place({speed - bandwidth, speed}), end, {Role::kSecondary, 3});
    canvas_.text({end.x - 4, end.y - 14}, canvas_.words()(key), kNote.right());
  }

  /// Its name stands on the left or on the right, this far `along` it.
  void draw_slope(double bandwidth, double top, std::string_view name, float side,
                  double along) const {
    const double first = std::max(x_.from, y_.from - bandwidth), last = top - bandwidth;
    canvas_.line(place({first, first + bandwidth}), place({last, top}), {Role::kSecondary, 3});
    const double x = std::lerp(first, last, along);
    const Point at = place({x, x + bandwidth});
    canvas_.text({at.x + 14 * side, at.y + 14 * side}, name, side < 0 ? kNote.right() : kNote);
  }

  const Canvas& canvas_;
  Rect plot_;
  Axis x_, y_;
  bool has_tensors_ = false;
};

}  // namespace

void draw_roofline(const Canvas& canvas, Rect area,
                   std::span<const analysis::KernelProfile* const> kernels,
                   const analysis::KernelProfile& kernel, const analysis::KernelProfile* other) {
  const Catalog& words = canvas.words();
  const Rect title =
      canvas.text(area.cut_top(40).left_middle(), words("profile.roofline"), kStrongLabel);
  if (!has_spot(kernel)) {
    for (const RichText& line :
         canvas.wrap({{words("profile.no_roofline")}}, kNote.within(area.w))) {
      canvas.text(area.cut_top(30).left_middle(), line, kNote);
    }
    return;
  }
  canvas.text({title.right() + 16, title.centre().y + 1}, words("profile.roofline_y"), kNote);
  canvas.text(area.cut_bottom(26).centre(), words("profile.roofline_x"),
              kNote.centred().within(area.w));
  const Roofline chart(
      canvas, Rect::between(area.x + 84, area.y + 14, area.right() - 34, area.bottom() - 42),
      kernels);
  chart.draw_axes();
  chart.draw_roofs();
  for (const analysis::KernelProfile* each : kernels) {
    if (has_spot(*each)) canvas.circle(chart.place(spot_of(*each)), 5, Role::kMasked);
  }
  const Point own = chart.place(spot_of(kernel));
  if (other && has_spot(*other)) {
    const Point from = chart.place(spot_of(*other));
    canvas.line(from, own, {kOtherKernel, 2, 5});
    canvas.box(Rect::around(from, 16, 16), kOtherKernel, 3);
  }
  canvas.circle(own, 10, Role::kRunning);
}

}  // namespace warpwatch::viz
