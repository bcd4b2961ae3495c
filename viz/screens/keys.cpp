#include "viz/screens/keys.hpp"

#include <vector>

#include "viz/frame/sections.hpp"
#include "viz/scene/widgets.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::viz {
namespace {

struct KeyRow {
  std::vector<std::string> caps;
  /// Its text is "keys.NAME".
  std::string name;
  std::optional<Action> action;
};

struct KeyGroup {
  std::string name;
  float caps_width = 0;
  std::vector<KeyRow> rows;
};

const std::vector<KeyGroup>& key_groups() {
  static const std::vector<KeyGroup> kGroups = {
      {"moving",
       216,
       {{{"PageDown", "→"}, "next", Transport::kNextMoment},
        {{"PageUp", "←"}, "previous", Transport::kPreviousMoment},
        {{"Space"}, "play", Transport::kPlay},
        {{"Shift ←", "Shift →"}, "event", Transport::kNextStep},
        {{"Home"}, "rewind", Transport::kRewind},
        {{"End"}, "end", Transport::kEnd},
        {{"N"}, "next_lesson", Go::kNextLesson},
        {{"L"}, "lessons", Go::kLessons},
        {{"Esc"}, "dismiss", Dismiss{}}}},
      {"presenting",
       136,
       {{{"F5", "F11"}, "full_screen", Appearance::kFullScreen},
        {{"B", "."}, "blank", Overlay::kBlank},
        {{"P"}, "predict", Hide::kOutcome},
        {{"H"}, "spotlight", Hide::kAllButSelection},
        {{"S"}, "source", Hide::kSource},
        {{"+"}, "larger", Appearance::kLargerText},
        {{"-"}, "smaller", Appearance::kSmallerText},
        {{"M"}, "motion", Appearance::kMotion},
        {{"T"}, "theme", Appearance::kTheme},
        {{"G"}, "language", Appearance::kLanguage}}},
      {"exploring",
       136,
       {{{"1–9"}, "view", {}},
        {{"X"}, "flip", RunCommand::kFlip},
        {{"C"}, "compare", RunCommand::kCompare},
        {{"F"}, "findings", Menu::kFindings},
        {{"W"}, "cell", Menu::kCell},
        {{"E"}, "edit", Tool::kEdit},
        {{"K"}, "keep_step", Tool::kKeepStep},
        {{"Ctrl R"}, "run", RunCommand::kRun},
        {{"Ctrl O"}, "open", Tool::kOpen},
        {{"Ctrl E"}, "export", Tool::kExport},
        {{"?", "F1"}, "sheet", Overlay::kKeys}}}};
  return kGroups;
}

void draw_key_row(const Canvas& canvas, Rect strip, float caps_width, const KeyRow& row,
                  const KeySheet& sheet) {
  if (row.action) canvas.hotspot(strip, *row.action);
  Rect caps = strip.cut_left(caps_width);
  for (const std::string& cap : row.caps) {
    const Rect room = caps.cut_left(std::max(44.F, canvas.width(cap, kStrongLabel) + 20));
    canvas.outline(Rect::around(room.centre(), room.w, 44), {}, 8, Role::kRaised);
    canvas.text(room.centre(), cap, kStrongLabel.centred());
    caps.cut_left(8);
  }
  const Catalog& words = canvas.words();
  const std::string text = words(
      "keys." + row.name, {{"percent", sheet.text_percent},
                           {"state", words(sheet.reduced_motion ? "frame.on" : "frame.off")}});
  const TextStyle style = TextStyle{26}.within(strip.w);
  const std::vector<RichText> lines = canvas.wrap({{text}}, style);
  float y = strip.centre().y - 15 * (lines.size() - 1);
  for (const RichText& line : lines) y = canvas.text({strip.x, y}, line, style).centre().y + 30;
}

}  // namespace

Scene compose_keys(const KeySheet& sheet, Look look, int pixel_width, int pixel_height) {
  constexpr int kMostKeyRows = 11;
  Scene scene = blank_page(look.theme, pixel_width, pixel_height);
  const Canvas canvas(scene, look);
  Rect area = Rect{0, 0, scene.width, scene.height}.inset(kMargin - kGap / 2, kMargin);
  Rect heading = area.cut_top(96).inset(kGap, 0);
  canvas.text(heading.left_middle(), look.words("keys.title"), {40, Face::kSemibold});
  cut_button(canvas, heading, look.words("frame.dismiss"), Overlay::kKeys);

  const int columns = static_cast<int>(key_groups().size());
  for (int i = 0; i < columns; ++i) {
    const KeyGroup& group = key_groups()[i];
    Rect panel = area.column(i, columns).inset(kGap / 2, 0);
    canvas.box(panel, Role::kPanel, kPanelRadius);
    panel = panel.inset(kPadding, kGap);
    canvas.text(panel.cut_top(kHeadingHeight).left_middle(), look.words("keys." + group.name),
                kTitle);
    int place = 0;
    for (const KeyRow& row : group.rows) {
      if (!sheet.can_run && row.action &&
          is_one_of(*row.action, Tool::kEdit, Tool::kKeepStep, RunCommand::kRun)) {
        continue;
      }
      draw_key_row(canvas, panel.row(place++, kMostKeyRows), group.caps_width, row, sheet);
    }
  }
  return scene;
}

}  // namespace warpwatch::viz
