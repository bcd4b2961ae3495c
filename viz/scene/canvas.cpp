#include "viz/scene/canvas.hpp"

#include <utility>

namespace warpwatch::viz {
namespace {

constexpr std::string_view kEllipsis = "…";
/// Absorbs rounding, so that text measured to fit does.
constexpr float kSlack = 0.05F;

float aligned_left(float anchor, float width, Align align) {
  return anchor - (align == Align::kLeft ? 0 : align == Align::kCentre ? width / 2 : width);
}

/// The bytes from `begin` to `end` of the joined spans.
RichText slice(const RichText& text, std::size_t begin, std::size_t end) {
  RichText part;
  std::size_t start = 0;
  for (const Span& span : text) {
    const std::size_t from = std::max(begin, start), to = std::min(end, start + span.text.size());
    if (from < to) part.push_back({span.text.substr(from - start, to - from), span.role});
    start += span.text.size();
  }
  return part;
}

/// Chinese may break between any two characters, but no line starts with a closing mark.
bool can_break_before(std::string_view rest) {
  constexpr char32_t kFirstIdeograph = 0x4e00, kLastIdeograph = 0x9fff;
  const char32_t next = take_character(rest);
  return next >= kFirstIdeograph && next <= kLastIdeograph;
}

}  // namespace

Canvas::Canvas(Scene& scene, Look look)
    : scene_(&scene), look_(look), clip_{0, 0, scene.width, scene.height} {}

Canvas Canvas::clipped(Rect panel) const {
  Canvas inner = *this;
  inner.clip_ = clip_.intersection(panel);
  return inner;
}

void Canvas::box(Rect rect, Paint fill, float radius) const {
  outline(rect, {Role::kNone, 0}, radius, fill);
}

void Canvas::outline(Rect rect, Pen pen, float radius, Paint fill) const {
  if (rect.empty()) return;
  scene_->primitives.push_back(
      {Box{rect, radius, look_.theme[fill], look_.theme[pen.paint], pen.width}, clip_});
}

void Canvas::hatch(Rect rect, Role role, float radius) const {
  if (rect.empty()) return;
  scene_->primitives.push_back(
      {Box{rect, radius, look_.theme[tint(role)], look_.theme[role], 2, true}, clip_});
}

void Canvas::circle(Point centre, float radius, Paint fill) const {
  box(Rect::around(centre, 2 * radius, 2 * radius), fill, radius);
}

void Canvas::polygon(std::vector<Point> corners, Paint fill) const {
  scene_->primitives.push_back({Polygon{std::move(corners), look_.theme[fill]}, clip_});
}

void Canvas::line(Point from, Point to, Pen pen) const { path({from, to}, pen); }

void Canvas::path(std::vector<Point> points, Pen pen) const {
  scene_->primitives.push_back(
      {Path{std::move(points), look_.theme[pen.paint], pen.width, pen.dash}, clip_});
}

void Canvas::curve(Point from, Point pull_from, Point pull_to, Point to, Pen pen) const {
  constexpr int kPieces = 32;
  std::vector<Point> points;
  for (int i = 0; i <= kPieces; ++i) {
    const float t = static_cast<float>(i) / kPieces, s = 1 - t;
    const float a = s * s * s, b = 3 * s * s * t, c = 3 * s * t * t, d = t * t * t;
    points.push_back({a * from.x + b * pull_from.x + c * pull_to.x + d * to.x,
                      a * from.y + b * pull_from.y + c * pull_to.y + d * to.y});
  }
  path(std::move(points), pen);
}

float Canvas::width(std::string_view text, TextStyle style) const {
  return look_.measure.width(text, style.face, style.size);
}

std::size_t Canvas::fitting(std::string_view text, TextStyle style, float width) const {
  std::string_view rest = text;
  while (!rest.empty()) {
    const std::size_t before = text.size() - rest.size();
    width -= look_.measure.advance(take_character(rest), style.face) * style.size;
    if (width < -kSlack) return before;
  }
  return text.size();
}

std::string Canvas::elide(std::string_view text, TextStyle style) const {
  if (fitting(text, style, style.max_width) == text.size()) return std::string(text);
  const std::size_t kept = fitting(text, style, style.max_width - width(kEllipsis, style));
  return kept == 0 ? "" : std::string(text.substr(0, kept)).append(kEllipsis);
}

Rect Canvas::text(Point anchor, std::string_view text, TextStyle style) const {
  std::string shown = elide(text, style);
  const float length = width(shown, style);
  const Rect bounds{aligned_left(anchor.x, length, style.align), anchor.y - style.size / 2, length,
                    style.size};
  if (!shown.empty()) {
    scene_->primitives.push_back(
        {Text{std::move(shown), bounds, style.face, look_.theme[style.paint]}, clip_});
  }
  return bounds;
}

Rect Canvas::text(Point anchor, const RichText& text, TextStyle style) const {
  const float length = std::min(width(plain(text), style), style.max_width);
  const float left = aligned_left(anchor.x, length, style.align);
  float x = left;
  for (const Span& span : text) {
    const Paint paint = span.role == Role::kNone
                            ? style.paint
                            : Paint(span.role, style.paint.amount, style.paint.ground);
    const float room = left + style.max_width - x;
    x = this->text({x, anchor.y}, span.text, {style.size, style.face, paint, Align::kLeft, room})
            .right();
    if (width(span.text, style) > room + kSlack) break;
  }
  return {left, anchor.y - style.size / 2, x - left, style.size};
}

bool Canvas::text_if_fits(Rect rect, std::string_view text, TextStyle style) const {
  if (width(text, style) > rect.w || style.size > rect.h) return false;
  this->text(rect.centre(), text, style.centred());
  return true;
}

std::vector<RichText> Canvas::wrap(const RichText& text, TextStyle style) const {
  const std::string whole = plain(text);
  std::vector<RichText> lines;
  for (std::size_t start = 0; start < whole.size();) {
    std::string_view rest = std::string_view(whole).substr(start);
    rest = rest.substr(0, rest.find('\n'));
    std::size_t length = fitting(rest, style, std::max(style.max_width, 2 * style.size));
    bool drops_separator = length == rest.size();
    for (std::size_t at = length; !drops_separator && at > length / 3; --at) {
      if (rest[at] != ' ' && !can_break_before(rest.substr(at))) continue;
      drops_separator = rest[at] == ' ';
      length = at;
      break;
    }
    lines.push_back(slice(text, start, start + length));
    start += length + (drops_separator ? 1 : 0);
  }
  return lines;
}

void Canvas::hotspot(Rect rect, Action action, std::optional<Lattice> lattice) const {
  scene_->hotspots.push_back({rect.intersection(clip_), std::move(action), lattice});
}

}  // namespace warpwatch::viz
