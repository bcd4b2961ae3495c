// The verdict strip, and what takes its place or the stage's while a run is under way or has
// failed.
#include "viz/frame/sections.hpp"
#include "viz/scene/widgets.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::viz {
namespace {

constexpr TextStyle kDetail{26}, kGist{30}, kVerdict{32, Face::kBold};
constexpr float kChevronRoom = 48;

void draw_verdict_icon(const Canvas& canvas, Point centre, Role role) {
  const Rect rect = Rect::around(centre, 36, 36);
  if (role == Role::kWaiting) {
    draw_icon(canvas, Icon::kWarning, rect, role);
  } else if (role == Role::kMasked) {
    canvas.outline(rect, {Role::kSecondary, 3}, rect.h);
    canvas.box(Rect::around(centre, 16, 3), Role::kSecondary, 1);
  } else {
    canvas.box(rect, role, role == Role::kWrong ? 7 : rect.h);
    draw_icon(canvas, role == Role::kWrong ? Icon::kCross : Icon::kTick, centre, 19, Role::kInk);
  }
}

/// On one line if it fits, else on two smaller ones, which part at its newline if they can.
void draw_detail(const Canvas& canvas, Rect room, std::string detail) {
  const std::size_t newline = detail.find('\n');
  std::ranges::replace(detail, '\n', ' ');
  if (canvas.width(detail, kDetail) <= room.w) {
    canvas.text(room.left_middle(), detail, kDetail);
    return;
  }
  const TextStyle style = kLabel.within(room.w);
  const bool parts =
      newline != std::string::npos && canvas.width(detail.substr(newline), style) <= room.w;
  const std::string first =
      parts ? detail.substr(0, newline) : plain(canvas.wrap({{detail}}, style).front());
  const std::size_t rest = detail.find_first_not_of(' ', first.size());
  const bool alone = rest == std::string::npos;
  canvas.text({room.x, room.centre().y - (alone ? 0 : 13)}, first, style);
  if (!alone) canvas.text({room.x, room.centre().y + 13}, detail.substr(rest), style);
}

/// Right-aligned, on two lines where one would crowd the detail.
void cut_footnote(const Canvas& canvas, Rect& strip, const std::string& footnote, float spare) {
  const float whole = canvas.width(footnote, kNote);
  const TextStyle style = kNote.right().within(whole + kMargin <= spare ? whole : whole / 2 + 60);
  const std::vector<RichText> lines = canvas.wrap({{footnote}}, style);
  const int count = std::min<int>(lines.size(), 2);
  float widest = 0;
  for (int i = 0; i < count; ++i) {
    const float y = strip.centre().y + 24 * (i - (count - 1) / 2.F);
    widest = std::max(widest, canvas.text({strip.right(), y}, lines[i], style).w + kMargin);
  }
  strip.cut_right(widest);
}

}  // namespace

void draw_verdict(const Canvas& canvas, Rect strip, const Frame& frame) {
  const Banner& verdict = frame.verdict;
  const bool neutral = verdict.role == Role::kMasked;
  canvas.box(strip, neutral ? Paint(Role::kPanel) : tint(verdict.role), kPanelRadius);
  if (!frame.is_slide) canvas.hotspot(strip, Menu::kFindings);
  strip.cut_right(kMargin);
  if (frame.offers_fix && !frame.is_slide) {
    cut_button(canvas, strip, canvas.words()("fix.button"), Tool::kFix, kMargin);
  }
  draw_verdict_icon(canvas, strip.cut_left(74).centre(), verdict.role);
  const TextStyle title = kVerdict.in(neutral ? Role::kText : text_role(verdict.role));
  strip.cut_left(canvas.text(strip.left_middle(), verdict.title, title.within(strip.w / 2)).w + 26);
  cut_footnote(canvas, strip, frame.view->story().footnote,
               strip.w - canvas.width(verdict.gist, kGist) - kChevronRoom);
  // Nobody can click on a slide for the rest.
  if (frame.is_slide) return draw_detail(canvas, strip, verdict.detail);
  const float end =
      canvas.text(strip.left_middle(), verdict.gist, kGist.within(strip.w - kChevronRoom)).right();
  draw_icon(canvas, Icon::kChevron, {end + kChevronRoom / 2, strip.centre().y + 1}, 15,
            Role::kSecondary);
}

void draw_activity(const Canvas& canvas, Rect strip, const Activity& activity) {
  canvas.box(strip, Role::kPanel, kPanelRadius);
  strip = strip.inset(kMargin, 0);
  cut_button(canvas, strip, canvas.words()("frame.cancel"), RunCommand::kCancel, kMargin);
  if (activity.fraction) {
    Rect track = strip.cut_right(strip.w / 2).inset(0, strip.h / 2 - 5);
    canvas.box(track, Role::kRule, 5);
    canvas.box(track.cut_left(track.w * static_cast<float>(*activity.fraction)), Role::kText, 5);
  }
  canvas.text(strip.left_middle(), activity.text, kDetail.within(strip.w));
}

void draw_notice(const Canvas& canvas, Rect strip, const std::string& notice) {
  canvas.box(strip, Role::kPanel, kPanelRadius);
  strip = strip.inset(kMargin, 0);
  cut_button(canvas, strip, canvas.words()("frame.dismiss"), Dismiss{}, kMargin);
  draw_detail(canvas, strip, notice);
}

void draw_error(const Canvas& canvas, Rect panel, const std::string& error) {
  constexpr float kLineHeight = 30;
  canvas.box(panel, Role::kPanel, kPanelRadius);
  panel = panel.inset(kPadding, kGap);
  Rect heading = panel.cut_top(kHeadingHeight);
  cut_button(canvas, heading, canvas.words()("frame.dismiss"), Dismiss{}, kMargin);
  canvas.text(heading.left_middle(), canvas.words()("frame.failed"), kTitle.in(Role::kWrongText));
  panel.cut_top(kGap);
  const TextStyle style = kCode.within(panel.w);
  for (const RichText& line : canvas.wrap({{error}}, style)) {
    if (panel.h < kLineHeight) break;
    canvas.text(panel.cut_top(kLineHeight).left_middle(), line, style);
  }
}

}  // namespace warpwatch::viz
