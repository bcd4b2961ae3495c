#include "viz/screens/gallery.hpp"

#include <algorithm>

#include "viz/frame/sections.hpp"
#include "viz/scene/widgets.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::viz {
namespace {

constexpr Rect kThumbnailStage{0, 0, 1500, 688};
constexpr float kTopicWidth = 216, kSearchWidth = 340;

constexpr float kTitleLine = 25;

/// Moves and shrinks the shapes of a thumbnail into a card.
struct Shrink {
  Point corner;
  float scale = 1;

  Point operator()(Point p) const { return {corner.x + p.x * scale, corner.y + p.y * scale}; }
  Rect operator()(Rect r) const {
    return {corner.x + r.x * scale, corner.y + r.y * scale, r.w * scale, r.h * scale};
  }
  void operator()(Box& box) const {
    box.rect = (*this)(box.rect);
    box.radius *= scale;
    if (box.stroke_width > 0) box.stroke_width = std::max(0.8F, box.stroke_width * scale);
  }
  void operator()(Polygon& polygon) const {
    for (Point& p : polygon.corners) p = (*this)(p);
  }
  void operator()(Path& path) const {
    for (Point& p : path.points) p = (*this)(p);
    path.width = std::max(0.8F, path.width * scale);
    path.dash *= scale;
  }
  void operator()(Text& /*text*/) const {}
};

/// The part of the stage that holds more than a rule across it.
Rect inked_part(const Scene& thumbnail) {
  std::optional<Rect> inked;
  const auto cover = [&](Rect r) {
    const Rect old = inked.value_or(r);
    inked = Rect::between(std::min(old.x, r.x), std::min(old.y, r.y),
                          std::max(old.right(), r.right()), std::max(old.bottom(), r.bottom()));
  };
  for (const Primitive& primitive : thumbnail.primitives) {
    const auto* box = std::get_if<Box>(&primitive.shape);
    if (box && box->rect.w < kThumbnailStage.w) cover(box->rect);
  }
  const Rect part = inked.value_or(kThumbnailStage).inset(-12, -12).intersection(kThumbnailStage);
  return part.empty() ? kThumbnailStage : part;
}

void place_thumbnail(Scene& scene, Rect room, const Scene& thumbnail) {
  const Rect part = inked_part(thumbnail);
  const float scale = std::min({room.w / part.w, room.h / part.h, 0.6F});
  const Shrink shrink{
      {room.centre().x - part.centre().x * scale, room.centre().y - part.centre().y * scale},
      scale};
  for (Primitive primitive : thumbnail.primitives) {
    std::visit(shrink, primitive.shape);
    primitive.clip = shrink(primitive.clip.intersection(part));
    scene.primitives.push_back(std::move(primitive));
  }
}

/// Cuts the room that it needs off the bottom.
void draw_card_title(const Canvas& canvas, Rect& card, std::size_t number,
                     const std::string& title) {
  constexpr float kNumberWidth = 38;
  const TextStyle style = TextStyle{21, Face::kSemibold}.within(card.w - kNumberWidth);
  std::vector<std::string> lines;
  for (const RichText& line : canvas.wrap({{title}}, style)) {
    if (lines.size() < 3) {
      lines.push_back(plain(line));
    } else {
      lines.back() += " " + plain(line);
    }
  }
  Rect strip = card.cut_bottom(12 + kTitleLine * std::max<std::size_t>(lines.size(), 2));
  canvas.text(strip.cut_left(kNumberWidth).left_middle(), std::to_string(number),
              kHeading.in(Role::kSecondary));
  for (std::size_t at = 0; at < lines.size(); ++at) {
    canvas.text({strip.x, strip.centre().y + kTitleLine * (at - (lines.size() - 1) / 2.F)},
                lines[at], style);
  }
}

void draw_gallery_card(Scene& scene, const Canvas& canvas, Rect rect, const GalleryPage& page,
                       std::size_t index) {
  const GalleryCard& card = page.cards[index];
  canvas.box(rect, Role::kPanel, kPanelRadius);
  canvas.hotspot(rect, OpenLesson{index});
  Rect inside = rect.inset(kGap, 4);
  draw_card_title(canvas, inside, index + 1, card.title);
  inside.cut_top(8);
  if (card.thumbnail) place_thumbnail(scene, inside, *card.thumbnail);
  if (!card.remark.empty()) {
    const TextStyle style = kStrongNote.in(Role::kPanel).centred().within(inside.w - 28);
    const float width = std::min(canvas.width(card.remark, style) + 28, inside.w);
    canvas.box(Rect::around(inside.centre(), width, 36), Role::kText, 18);
    canvas.text(inside.centre(), card.remark, style);
  }
  if (index == page.focus) draw_focus(canvas, rect, kPanelRadius);
}

void draw_topic(const Canvas& canvas, Rect room, const std::string& topic) {
  constexpr float kPitch = 34;
  const TextStyle style = kHeading.within(room.w);
  const std::vector<RichText> lines = canvas.wrap({{topic}}, style);
  const std::size_t shown = std::min<std::size_t>(lines.size(), room.h / kPitch);
  for (std::size_t at = 0; at < shown; ++at) {
    canvas.text({room.x, room.centre().y + kPitch * (at - (shown - 1) / 2.F)}, plain(lines[at]),
                style);
  }
}

void draw_search(const Canvas& canvas, Rect room, const std::optional<std::string>& search) {
  const Rect field = Rect::around(room.centre(), room.w - 12, 42);
  canvas.outline(field, {search ? Role::kText : Role::kRule, 2}, 8);
  canvas.hotspot(field, Browse::kSearch);
  const Rect inside = field.inset(14, 0);
  canvas.text(inside.left_middle(), search ? *search + "|" : canvas.words()("gallery.search"),
              (search ? kLabel : kLabel.in(Role::kSecondary)).within(inside.w));
}

void draw_gallery_header(const Canvas& canvas, Rect bar, const GalleryPage& page) {
  const Catalog& words = canvas.words();
  canvas.box(bar, Role::kPanel);
  bar = bar.inset(kMargin, 0);
  cut_button(canvas, bar, words("gallery.keys"), Overlay::kKeys);
  cut_button(canvas, bar, words("gallery.theme"), Appearance::kTheme);
  cut_button(canvas, bar, words("gallery.other_language"), Appearance::kLanguage);
  cut_button(canvas, bar, words(page.can_run ? "gallery.open" : "gallery.open_trace"), Tool::kOpen);
  draw_search(canvas, bar.cut_right(kSearchWidth), page.search);

  draw_logo(canvas, {bar.cut_left(56).x + 8, bar.centre().y - 15});
  bar.cut_left(canvas.text(bar.left_middle(), "Warpwatch", kTitle).w + 20);
  canvas.text(bar.left_middle(), page.course.empty() ? words("gallery.motto") : page.course,
              TextStyle{24}.in(Role::kSecondary).within(bar.w));
}

void draw_gallery_footer(const Canvas& canvas, Rect strip, const GalleryPage& page,
                         std::size_t per_page) {
  const Catalog& words = canvas.words();
  if (const std::size_t pages = (page.rows.size() + per_page - 1) / per_page; pages > 1) {
    cut_button(canvas, strip,
               words("gallery.page",
                     {{"page", row_with(page.rows, page.focus) / per_page + 1}, {"pages", pages}}),
               Browse::kNextPage);
  }
  strip.cut_right(canvas.text(strip.right_middle(), words("gallery.hint"), kNote.right()).w + kGap);
  canvas.text(strip.left_middle(), page.footnote, kNote.within(strip.w));
}

}  // namespace

Scene make_thumbnail(const View& view, Look look) {
  Scene scene{kThumbnailStage.w, kThumbnailStage.h};
  const auto step = static_cast<double>(view.story().key_step.value_or(view.steps()));
  view.draw(Canvas(scene, look), kThumbnailStage, {step});
  // Neither words nor buttons mean anything at this size.
  remove_buttons(scene);
  std::erase_if(scene.primitives,
                [](const Primitive& each) { return std::holds_alternative<Text>(each.shape); });
  return scene;
}

int gallery_columns(std::size_t cards) { return cards <= 6 ? 3 : cards <= 12 ? 4 : 5; }

std::size_t rows_on_a_page(std::size_t cards) { return gallery_columns(cards) - 1; }

std::size_t row_with(const std::vector<GalleryRow>& rows, std::size_t card) {
  return std::ranges::find_if(
             rows, [&](const GalleryRow& row) { return std::ranges::count(row, card) > 0; }) -
         rows.begin();
}

Scene compose_gallery(const GalleryPage& page, Look look, int pixel_width, int pixel_height) {
  Scene scene = blank_page(look.theme, pixel_width, pixel_height);
  const Canvas canvas(scene, look);
  Rect area{0, 0, scene.width, scene.height};
  draw_gallery_header(canvas, area.cut_top(64), page);
  area.cut_top(8);
  const std::size_t count = page.cards.size(), per_page = rows_on_a_page(count);
  draw_gallery_footer(canvas, area.cut_bottom(48).inset(kMargin + 8, 0), page, per_page);

  area = area.inset(kMargin - kGap / 2, 0);
  if (page.rows.empty()) {
    canvas.text(area.centre(), look.words("gallery.no_match"), kHeading.centred());
  }
  const bool has_topics =
      std::ranges::any_of(page.cards, [](const GalleryCard& card) { return !card.topic.empty(); });
  const std::size_t first = row_with(page.rows, page.focus) / per_page * per_page;
  for (std::size_t at = first; at < std::min(page.rows.size(), first + per_page); ++at) {
    const GalleryRow& row = page.rows[at];
    Rect strip = area.row(static_cast<int>(at - first), static_cast<int>(per_page));
    if (has_topics) {
      draw_topic(canvas, strip.cut_left(kTopicWidth).inset(kGap, kGap), page.cards[row[0]].topic);
    }
    for (int column = 0; column < std::ssize(row); ++column) {
      const Rect cell = strip.column(column, gallery_columns(count));
      draw_gallery_card(scene, canvas, cell.inset(kGap / 2, kGap / 2), page, row[column]);
    }
  }
  return scene;
}

}  // namespace warpwatch::viz
