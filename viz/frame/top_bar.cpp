#include "viz/frame/sections.hpp"
#include "viz/scene/widgets.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

/// "H100" for "NVIDIA H100 80GB HBM3".
std::string short_name(std::string name) {
  for (const std::string_view maker : {"NVIDIA ", "GeForce ", "Tesla "}) {
    if (name.starts_with(maker)) name.erase(0, maker.size());
  }
  const std::size_t memory = name.find("GB", 1);
  return memory == std::string::npos ? name : name.substr(0, name.find_last_of(" -", memory));
}

std::string coverage(const Catalog& words, const trace::Trace& trace) {
  if (trace.options.probes != trace::Probes::kAll) return words("frame.coverage.times");
  const auto total = static_cast<double>(trace.blocks_launched());
  if (total == 0) return words("frame.coverage.none");
  const std::string logged = decimal(static_cast<double>(trace.blocks.size()));
  const bool cut =
      std::ranges::any_of(trace.blocks, [](const trace::BlockLog& log) { return log.dropped > 0; });
  if (!cut && logged == decimal(total)) return words("frame.coverage.all");
  return words(cut ? "frame.coverage.cut" : "frame.coverage.some",
               {{"logged", logged}, {"total", decimal(total)}});
}

void cut_bar_button(const Canvas& canvas, Rect& strip, std::string_view key, const Action& action,
                    bool filled) {
  const std::string label = canvas.words()(key);
  const float width = std::max(112.F, button_width(canvas, label));
  draw_button(canvas, cut_button_room(strip, width), label, action, filled);
}

}  // namespace

/// Three warps on their way to a barrier.
void draw_logo(const Canvas& canvas, Point corner) {
  for (int row = 0; row < 3; ++row) {
    for (int lane = 0; lane < (row == 1 ? 2 : 3); ++lane) {
      canvas.box({corner.x + 9 * lane, corner.y + 9 * row + 2, 7, 7}, Role::kRunning, 2);
    }
  }
  canvas.box({corner.x + 28, corner.y, 3, 29}, Role::kText, 1);
}

void draw_origin(const Canvas& canvas, Rect& strip, const Frame& frame) {
  const trace::Trace& trace = *frame.trace;
  const trace::Device& device = trace.device();
  const bool emulated = device.kind == trace::DeviceKind::kEmulator;
  const char* key = emulated          ? "frame.origin.emulated"
                    : device.recorded ? "frame.origin.recorded"
                                      : "frame.origin.live";
  std::string label = canvas.words()(key, {{"device", short_name(device.name)}});
  if (!device.host.empty() && !device.recorded) {
    label = canvas.words()("frame.origin.on_host", {{"origin", label}, {"host", device.host}});
  }
  TextStyle style = kLabel.within(340);
  if (!emulated && frame.view->story().has_variables) {
    label = canvas.words()("frame.origin.with_variables", {{"origin", canvas.elide(label, style)}});
    style = kLabel;
  }
  const Rect room = strip.cut_right(std::min(canvas.width(label, style), style.max_width) + 66);
  const Rect pill = Rect::around(room.centre(), room.w, kButtonHeight - 2);
  const Point mark{pill.x + 26, pill.centre().y};
  canvas.box(pill, Role::kRaised, pill.h);
  if (emulated) {
    draw_icon(canvas, Icon::kDiamond, mark, 22, Role::kText);
    draw_icon(canvas, Icon::kDiamond, mark, 15, Role::kRaised);
  } else if (device.recorded) {
    canvas.outline(Rect::around(mark, 20, 20), {Role::kText, 2}, 10);
    canvas.circle(mark, 4, Role::kText);
  } else {
    canvas.circle(mark, 8, Role::kWrittenText);
  }
  canvas.text({pill.x + 46, mark.y}, label, style);
  strip.cut_right(kGap);
  // That no block ran would be an answer.
  if (frame.withhold_outcome) return;
  strip.cut_right(
      canvas.text(strip.right_middle(), coverage(canvas.words(), trace), kNote.right()).w + kGap);
}

void draw_top_bar(const Canvas& canvas, Rect bar, const Frame& frame) {
  canvas.box(bar, Role::kPanel);
  Rect rest = bar.inset(kMargin, 0);
  const float y = bar.centre().y;
  draw_button(canvas, cut_button_room(rest, 44), "?", Overlay::kKeys);
  cut_bar_button(canvas, rest, "frame.export", Tool::kExport, false);
  cut_bar_button(canvas, rest, "compare.button", RunCommand::kCompare, frame.comparing);
  if (frame.can_run) {
    cut_bar_button(canvas, rest, "editor.edit", Tool::kEdit, false);
    cut_bar_button(canvas, rest, "frame.run", RunCommand::kRun, true);
  }
  rest.cut_right(kButtonGap);
  if (frame.trace) draw_origin(canvas, rest, frame);

  draw_logo(canvas, {rest.cut_left(56).x + 8, y - 15});
  const float left = rest.x;
  if (frame.lesson_number > 0) {
    const std::string number = canvas.words()("frame.lesson", {{"number", frame.lesson_number}});
    rest.cut_left(canvas.text(rest.left_middle(), number, kLabel.in(Role::kSecondary)).w + 18);
  }
  const TextStyle style{26, Face::kSemibold};
  const float end = canvas.text(rest.left_middle(), frame.title, style.within(rest.w - 40)).right();
  if (!frame.has_gallery) return;
  draw_icon(canvas, Icon::kChevron, {end + 22, y + 1}, 15, Role::kSecondary);
  canvas.hotspot(Rect::between(left, bar.y, end + 40, bar.bottom()), Go::kLessons);
}

}  // namespace warpwatch::viz
