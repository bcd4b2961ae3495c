#include "viz/views/parts.hpp"

#include <cmath>
#include <utility>

#include "viz/views/wording.hpp"

namespace warpwatch::viz {

float draw_heading(const Canvas& canvas, Rect strip, std::string_view title,
                   std::string_view remark) {
  const float end = canvas.text(strip.left_middle(), title, kHeading.within(strip.w)).right();
  if (remark.empty()) return end;
  return canvas
      .text({end + 16, strip.centre().y + 1}, remark, kNote.within(strip.right() - end - 16))
      .right();
}

void draw_divider(const Canvas& canvas, Rect panel, float y) {
  canvas.box({panel.x, y - 1, panel.w, 2}, Role::kBackground);
}

Point draw_legend_label(const Canvas& canvas, Point at, std::string_view label) {
  return {canvas.text({at.x + 18, at.y}, label, kNote).right() + 32, at.y};
}

std::string fit_name(const Canvas& canvas, const std::string& name, TextStyle style) {
  const std::size_t subscript = name.find('[');
  if (subscript == std::string::npos || canvas.width(name, style) <= style.max_width) return name;
  const std::string tail = name.substr(subscript);
  const std::string head = canvas.elide(name.substr(0, subscript),
                                        style.within(style.max_width - canvas.width(tail, style)));
  return head.empty() ? name : head + tail;
}

void draw_value_card(const Canvas& canvas, Rect card, const std::string& name,
                     std::string_view value, Paint edge, Paint fill) {
  canvas.outline(card, {edge, 3}, 10, fill);
  const float width = card.w - 12;
  const TextStyle code = kStrongNote.with(Face::kMonoBold).centred().within(width);
  canvas.text({card.centre().x, card.y + 24}, fit_name(canvas, name, code), code);
  const TextStyle style = canvas.width(value, kTitle) <= width ? kTitle : kStrongNote;
  canvas.text({card.centre().x, card.bottom() - 28}, value, style.centred().within(width));
}

float button_width(const Canvas& canvas, std::string_view label) {
  return canvas.width(label, kStrongLabel) + 44;
}

void draw_button(const Canvas& canvas, Rect rect, std::string_view label, Action action,
                 bool filled) {
  if (filled) {
    canvas.box(rect, Role::kText, 8);
  } else {
    canvas.outline(rect, {}, 8);
  }
  canvas.text(rect.centre(), label,
              kStrongLabel.in(filled ? Role::kPanel : Role::kText).centred().within(rect.w));
  canvas.hotspot(rect, std::move(action));
}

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
  for (auto i = std::llround(std::ceil(from / step)); i * step <= to; ++i)
    values.push_back(i * step);
  return values;
}

void draw_axis_labels(const Canvas& canvas, const Axis& axis, float y, double now, double unit,
                      std::string_view suffix) {
  Rect taken;
  if (axis.shows(now)) {
    taken = canvas.text({axis.x(now), y}, canvas.words()("view.now"),
                        kStrongNote.in(Role::kNowText).centred());
  }
  const float widest = canvas.width(decimal(axis.to / unit), kNote) + 14;
  const std::vector<double> ticks =
      axis.ticks(std::max(widest, axis.right - axis.left < 420 ? 48.F : 100.F));
  const double step = ticks.size() > 1 ? (ticks[1] - ticks[0]) / unit : 1;
  const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-6)));
  float free_until = axis.right + kPadding;
  // From the right, so that the last label that fits is the one to carry the unit.
  for (auto tick = ticks.rbegin(); tick != ticks.rend(); ++tick) {
    std::string label = decimal(*tick / unit, decimals);
    if (!suffix.empty()) label.append(" ").append(suffix);
    const Rect room = Rect::around({axis.x(*tick), y}, canvas.width(label, kNote) + 12, kNote.size);
    if (room.x < 0 || room.right() > free_until || !room.intersection(taken).empty()) continue;
    canvas.text(room.centre(), label, kNote.centred());
    free_until = room.x;
    suffix = {};
  }
}

int label_interval(float pitch) {
  int interval = 1;
  while (interval < 1024 && pitch * interval < kNote.size + 1) interval *= 2;
  return interval;
}

int scroll_rows(const Canvas& canvas, Rect area, RowWindow rows, int scrolled, Scroll::Pane pane) {
  const int hidden = rows.count - rows.visible;
  if (hidden <= 0) return 0;
  const int natural = std::clamp(rows.natural, 0, hidden);
  const int first = std::clamp(natural + scrolled, 0, hidden);
  canvas.hotspot(area, Scroll{pane, -natural, hidden - natural});
  const float thumb = std::max(16.F, area.h * rows.visible / rows.count);
  canvas.box({area.right() - 7, area.y + (area.h - thumb) * first / hidden, 4, thumb},
             Role::kMasked, 2);
  return first;
}

std::size_t first_visible(std::size_t focus, std::size_t visible, std::size_t count) {
  if (count <= visible) return 0;
  return std::min(focus - std::min(focus, visible / 2), count - visible);
}

}  // namespace warpwatch::viz
