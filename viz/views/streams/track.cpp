#include "viz/views/streams/track.hpp"

#include <algorithm>
#include <utility>

#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

constexpr float kThinnest = 3;

std::int64_t start_of(const TimeBar& bar) { return bar.time.start; }

void draw_wait(const Canvas& canvas, Rect rect, const std::string& label) {
  if (rect.w < 8) return canvas.box(rect, Role::kWaiting, 1);
  canvas.hatch(rect, Role::kWaiting);
  const Rect plate = Rect::around(rect.centre(), canvas.width(label, kStrongNote) + 20, rect.h - 4);
  if (plate.w + 8 > rect.w || plate.h < kStrongNote.size) return;
  canvas.box(plate, tint(Role::kWaiting));
  canvas.text(plate.centre(), label, kStrongNote.in(Role::kWaitingText).centred());
}

void draw_work(const Canvas& canvas, Rect rect, const TimeBar& bar, bool now, bool labelled) {
  const bool bright = now || bar.role == Role::kText || rect.w < 8;
  canvas.box(rect, {bar.role, bright ? 1 : 0.45F}, 5);
  if (now && rect.h > 12) draw_focus(canvas, rect.inset(-2, -2), 7);
  const Role ink = bright ? ink_on(bar.role) : Role::kText;
  const TextStyle style = (now ? kStrongNote : kNote).in(ink);
  if (!labelled) return;
  if (!bar.detail.empty() &&
      canvas.text_if_fits(rect.inset(8, 0), bar.label + " · " + bar.detail, style)) {
    return;
  }
  if (!canvas.text_if_fits(rect.inset(1, 0), bar.label, style)) {
    canvas.text_if_fits(rect, bar.label.substr(bar.label.rfind(' ') + 1), style);
  }
}

}  // namespace

TimeTrack::TimeTrack(std::string name, std::vector<TimeBar> bars)
    : name_(std::move(name)), bars_(std::move(bars)) {
  std::ranges::stable_sort(bars_, {}, start_of);
  for (const TimeBar& bar : bars_) {
    busy_.push_back(busy_.back() + bar.time.duration());
    reach_.push_back(reach_.empty() ? bar.time.end : std::max(reach_.back(), bar.time.end));
  }
}

const TimeBar* TimeTrack::bar_at(double time) const {
  const auto next = std::ranges::upper_bound(bars_, time, {}, start_of);
  return next != bars_.begin() && time < (next - 1)->time.end ? &*(next - 1) : nullptr;
}

void TimeTrack::draw(const Canvas& canvas, Rect row, const Axis& axis, double now,
                     double until) const {
  std::size_t index = std::ranges::upper_bound(reach_, axis.from) - reach_.begin();
  while (index < bars_.size() && bars_[index].time.start < std::min(axis.to, until)) {
    const TimeBar& bar = bars_[index];
    Rect rect = axis.bar(row, bar.time.start, std::min<double>(bar.time.end, until));
    // A later bar that covers part of this one would cover its label too.
    const bool covered = index + 1 < bars_.size() && bars_[index + 1].time.start < bar.time.end;
    ++index;
    if (rect.w < kThinnest) {
      const double hidden_until = axis.value(rect.x + kThinnest);
      const std::size_t first = index - 1;
      index = std::lower_bound(reach_.begin() + index, reach_.end(), hidden_until) - reach_.begin();
      rect.w = kThinnest;
      // Merged bars are as high as their share of the time that they span.
      const auto span = static_cast<float>(
          index < bars_.size() && index > first + 1
              ? std::min<double>(bars_[index].time.start, hidden_until) - bar.time.start
              : 0);
      if (span > 0) {
        rect = rect.cut_bottom(
            rect.h * std::clamp(static_cast<float>(busy_[index] - busy_[first]) / span, 0.2F, 1.F));
      }
    } else if (rect.w > 8) {
      rect = rect.inset(1, 0);
    }
    if (bar.role == Role::kWaiting) {
      draw_wait(canvas, rect, covered ? "" : bar.label);
    } else {
      draw_work(canvas, rect, bar, bar.time.start < now && now < bar.time.end, !covered);
    }
    if (bar.launch) canvas.hotspot(rect, Select{{.launch = bar.launch}, "grid"});
  }
}

void draw_time_axis(const Canvas& canvas, Rect foot, const Axis& axis, double origin, double now,
                    bool hide_future) {
  canvas.line({axis.left, foot.y + 8}, {axis.right, foot.y + 8});
  if (hide_future) return;
  const TimeUnit unit = time_unit(canvas.words(), axis.to - origin);
  draw_axis_labels(canvas, {axis.from - origin, axis.to - origin, axis.left, axis.right},
                   foot.y + 32, now - origin, unit.nanoseconds, unit.name);
}

}  // namespace warpwatch::viz
