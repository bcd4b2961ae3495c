#include "viz/frame/frame.hpp"

#include <algorithm>

#include "viz/frame/pointer.hpp"
#include "viz/frame/sections.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::viz {
namespace {

constexpr float kBarHeight = 64, kCaptionHeight = 96, kTabsHeight = 48;
constexpr float kVerdictHeight = 64, kTransportHeight = 96;
/// What a magnified scene keeps at the least: the caption and the stage.
constexpr float kLeastWidth = 1280, kLeastHeight = kCaptionHeight + kTabsHeight + 620 + 8;
constexpr float kNarrowestChoices = 640;

/// The parts round the panels, which give way in turn as the text grows.
struct Parts {
  bool verdict = false, top_bar = false, transport = false, source = false;
};

Parts parts_within(float height) {
  auto takes = [spare = height - kLeastHeight](float part) mutable { return (spare -= part) >= 0; };
  return {takes(kVerdictHeight + kGap), takes(kBarHeight), takes(kTransportHeight)};
}

/// A caption that needs two lines breaks where its colour changes, if both parts then fit: so an
/// answer stays whole under its question.
std::vector<RichText> caption_lines(const Canvas& canvas, const RichText& caption,
                                    TextStyle style) {
  std::vector<RichText> lines = canvas.wrap(caption, style);
  if (lines.size() != 2 || caption.size() != 2) return lines;
  const std::vector<RichText> first = canvas.wrap({caption[0]}, style);
  const std::vector<RichText> second = canvas.wrap({caption[1]}, style);
  return first.size() == 1 && second.size() == 1 ? std::vector{first[0], second[0]} : lines;
}

void draw_caption(const Canvas& canvas, Rect strip, const Frame& frame) {
  draw_cue_tag(canvas, strip, frame.cue);
  const RichText caption = caption_of(frame);
  TextStyle style{40, Face::kSemibold, {Role::kText, frame.caption_opacity, Role::kBackground}};
  style.max_width = strip.w;
  if (canvas.width(plain(caption), style) > strip.w) style.size = 32;
  const std::vector<RichText> lines = caption_lines(canvas, caption, style);
  const int count = std::min<int>(lines.size(), 2);
  for (int i = 0; i < count; ++i) {
    const float y = strip.centre().y + (i - (count - 1) / 2.F) * (style.size + 8);
    canvas.text({strip.x, y}, lines[i], style);
  }
}

/// In the place of the tabs, where the top bar has given way.
void draw_stage_title(const Canvas& canvas, Rect strip, const Frame& frame, Parts parts) {
  draw_origin(canvas, strip, frame);
  if (!parts.source && !frame.stage_only && !frame.is_slide) {
    draw_lone_controls(canvas, strip, frame);
  }
  const bool judges = !parts.verdict && !frame.stage_only && !frame.withhold_outcome;
  const bool is_neutral = !judges || frame.verdict.role == Role::kMasked;
  const TextStyle style = kStrongLabel.in(is_neutral ? Role::kText : text_role(frame.verdict.role));
  canvas.text({strip.x + kGap, strip.centre().y}, judges ? frame.verdict.title : frame.title,
              style.within(strip.w - kGap));
}

void draw_stage(const Canvas& canvas, Rect panel, const Frame& frame, Parts parts) {
  canvas.box(panel, Role::kPanel, kPanelRadius);
  const Rect tabs = panel.cut_top(kTabsHeight).inset(kGap, 0);
  draw_divider(canvas, panel, panel.y);
  if (!parts.top_bar) {
    draw_stage_title(canvas, tabs, frame, parts);
  } else if (!frame.cue.choices.empty()) {
    canvas.text({tabs.x + kGap, tabs.centre().y}, canvas.words()("lecture.vote"), kNote);
  } else {
    Rect strip = tabs;
    if (!parts.source && frame.magnification > 1) draw_lone_controls(canvas, strip, frame);
    draw_navigation(canvas.clipped(strip), strip, frame);
  }
  if (frame.cue.choices.empty()) {
    Cursor cursor = frame.cursor;
    cursor.hide_future = frame.withhold_outcome;
    frame.view->draw(canvas.clipped(panel), panel, cursor);
    if (!frame.view->story().has_variables) {
      ring_selection(canvas.clipped(panel), *frame.trace, frame.selection);
    }
  } else {
    draw_cue_choices(canvas, panel, frame.cue);
  }
}

void draw_panels(const Canvas& canvas, Rect area, const Frame& frame, Parts parts) {
  const Rect caption = area.cut_top(frame.show_caption ? kCaptionHeight : kMargin);
  if (frame.show_caption) draw_caption(canvas, caption.inset(8, 0), frame);
  const float needed =
      frame.cue.choices.empty() ? frame.view->story().least_width : kNarrowestChoices;
  const bool has_room = area.w - source_pane_width(frame) - kGap >= needed;
  parts.source = frame.show_source && !frame.stage_only && has_room;
  if (parts.source) {
    const Rect pane = area.cut_left(source_pane_width(frame));
    draw_source_pane(canvas.clipped(pane), pane, frame);
    area.cut_left(kGap);
  }
  if (frame.error.empty()) {
    draw_stage(canvas, area, frame, parts);
  } else {
    draw_error(canvas.clipped(area), area, frame.error);
  }
}

/// A lesson's question needs no run, so the class can think while the program compiles.
void draw_question_alone(const Canvas& canvas, Rect area, const Frame& frame) {
  draw_caption(canvas, area.cut_top(kCaptionHeight).inset(8, 0), frame);
  if (frame.cue.choices.empty()) return;
  canvas.box(area, Role::kPanel, kPanelRadius);
  draw_cue_choices(canvas, area, frame.cue);
}

void draw_slide(const Canvas& canvas, Rect area, const Frame& frame) {
  area.cut_bottom(kMargin);
  area = area.inset(kMargin, 0);
  const bool judges = !frame.stage_only && !frame.withhold_outcome;
  if (judges) {
    const Rect strip = area.cut_bottom(kVerdictHeight);
    area.cut_bottom(kGap);
    draw_verdict(canvas.clipped(strip), strip, frame);
  }
  draw_panels(canvas, area, frame, {.verdict = judges});
}

}  // namespace

Rect working_area(const Scene& scene) {
  return Rect::between(0, kBarHeight, scene.width,
                       scene.height - kTransportHeight - kVerdictHeight);
}

Rect caption_area(const Scene& scene) {
  return {0, parts_within(scene.height).top_bar ? kBarHeight : 0, scene.width, kCaptionHeight};
}

RichText caption_of(const Frame& frame) {
  return frame.caption ? *frame.caption : caption_at(*frame.view, frame.cursor.done());
}

Frame at_rest(Frame frame) {
  frame.playing = false;
  frame.caption_opacity = 1;
  frame.activity.reset();
  frame.error.clear();
  frame.notice.clear();
  return frame;
}

Scene compose(const Frame& frame, Look look, int pixel_width, int pixel_height) {
  const float needed = frame.view ? frame.view->story().least_width + 2 * kMargin : 0;
  const float magnification = frame.view ? frame.magnification : 1;
  const float scale =
      std::min(pixel_width / std::max({kDesignWidth / magnification, kLeastWidth, needed}),
               pixel_height / std::max(kDesignHeight / magnification, kLeastHeight));
  Scene scene{pixel_width / scale, pixel_height / scale, look.theme[Role::kBackground]};
  const Canvas canvas(scene, look);
  Rect area{0, 0, scene.width, scene.height};
  if ((frame.stage_only || frame.is_slide) && frame.view) {
    draw_slide(canvas, area, frame);
    if (frame.is_slide) remove_buttons(scene);
    if (frame.withhold_outcome) withhold_headlines(scene, look.measure);
    return scene;
  }

  const Parts parts = parts_within(area.h);
  if (parts.top_bar) draw_top_bar(canvas, area.cut_top(kBarHeight), frame);
  area = area.inset(kMargin, 0);
  const Rect transport = area.cut_bottom(parts.transport ? kTransportHeight : 8);
  // With no room for a verdict, a message lies over the foot of the stage.
  const Rect strip = Rect(area).cut_bottom(kVerdictHeight);
  if (parts.verdict) area.cut_bottom(kVerdictHeight + kGap);
  if (frame.view) {
    draw_panels(canvas, area, frame, parts);
    if (frame.withhold_outcome) withhold_headlines(scene, look.measure);
    if (parts.transport) draw_transport(canvas, transport, frame);
  } else if (!frame.error.empty()) {
    area.cut_top(kMargin);
    draw_error(canvas.clipped(area), area, frame.error);
  } else if (frame.caption) {
    draw_question_alone(canvas, area, frame);
  }

  if (frame.activity) {
    draw_activity(canvas.clipped(strip), strip, *frame.activity);
  } else if (!frame.notice.empty()) {
    draw_notice(canvas.clipped(strip), strip, frame.notice);
  } else if (parts.verdict && frame.withhold_outcome) {
    draw_withheld_verdict(canvas.clipped(strip), strip);
  } else if (parts.verdict && frame.view) {
    draw_verdict(canvas.clipped(strip), strip, frame);
  }
  return scene;
}

Scene blank_page(const Theme& theme, int pixel_width, int pixel_height) {
  const float scale = std::min(pixel_width / kDesignWidth, pixel_height / kDesignHeight);
  return {pixel_width / scale, pixel_height / scale, theme[Role::kBackground]};
}

}  // namespace warpwatch::viz
