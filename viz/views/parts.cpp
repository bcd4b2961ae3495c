#include "viz/views/parts.hpp"

#include <algorithm>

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

void draw_tag(const Canvas& canvas, Rect rect, Role role, std::string_view label) {
  canvas.box(rect, role, role == Role::kWaiting ? rect.h : std::min(5.F, rect.w / 4));
  canvas.text_if_fits(rect, label, kStrongNote.in(ink_on(role)));
}

void draw_figure(const Canvas& canvas, Rect area, std::string_view figure, std::string_view label,
                 Role role) {
  constexpr float kLineHeight = 28;
  const TextStyle quiet = kLabel.in(Role::kSecondary).centred().within(area.w);
  const std::vector<RichText> lines = canvas.wrap({{std::string(label)}}, quiet);
  Point at{area.centre().x, area.centre().y - kLineHeight * static_cast<float>(lines.size()) / 2};
  const TextStyle large = canvas.width(figure, kHeadline) <= area.w ? kHeadline : kTitle;
  canvas.text(at, figure, large.in(text_role(role)).centred().within(area.w));
  at.y += 20;
  for (const RichText& line : lines) {
    at.y += kLineHeight;
    canvas.text(at, line, quiet);
  }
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
