#include "player/step_text.hpp"

#include <toml++/toml.h>

#include <functional>
#include <sstream>
#include <vector>

#include "base/text.hpp"

namespace warpwatch::player {
namespace {

std::string in_quotes(std::string_view text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(std::string(text)),
                              toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string text_row(const std::string& key, std::string_view value) {
  return value.empty() ? "" : key + " = " + in_quotes(value) + "\n";
}

std::string list_row(const std::string& key, const auto& items, const auto& spell) {
  std::string list;
  for (const auto& item : items) append_item(list, in_quotes(std::invoke(spell, item)));
  return key + " = [" + list + "]\n";
}

}  // namespace

std::string step_text(const Session& session) {
  const viz::Frame frame = session.frame();
  const Run& run = *session.run();
  const viz::Story& story = frame.view->story();
  std::string text = "\n[[steps]]\n" + text_row("kind", frame.comparing ? "compare" : "reveal") +
                     text_row("view", frame.view_name);
  // A step keeps what the steps before it set, so it names every control.
  if (!frame.switches.empty()) text += list_row("off", run.settings.edits.off, &LineName::text);
  std::string knobs;
  for (const Knob& knob : session.input().knobs) {
    const auto set = run.settings.edits.knobs.find(knob.name);
    const bool is_set = set != run.settings.edits.knobs.end();
    append_item(knobs, knob.name + " = " + in_quotes(is_set ? set->second : knob.initial));
  }
  if (!knobs.empty()) text += "set = { " + knobs + " }\n";
  if (run.settings.schedule) {
    text += text_row("schedule", kScheduleNames[static_cast<int>(*run.settings.schedule)]);
  }
  const auto moment = &viz::moment_at(story, frame.cursor.position) - story.moments.data();
  text += "moment = " + std::to_string(moment + 1) + "\n";
  const Pointing pointing = name_of(run.trace, frame.selection);
  text += text_row("thread", pointing.thread) + text_row("cell", pointing.cell) +
          text_row("block", pointing.block);
  if (pointing.launch != 0) text += "launch = " + std::to_string(pointing.launch) + "\n";
  return text;
}

std::string lesson_head(const Session& session) {
  const Input& input = session.input();
  const trace::Trace& trace = session.run()->trace;
  std::string text = text_row("title", input.name) + text_row("view", session.frame().view_name) +
                     list_row("switches", offered_switches(input, trace.source), &LineName::text);
  if (trace.options.as_written) text += "as_written = true\n";
  for (const Knob& knob : input.knobs) {
    text += "\n[[knobs]]\n" + text_row("name", knob.name) + text_row("label", knob.label) +
            list_row("values", knob.values, std::identity());
  }
  return text;
}

}  // namespace warpwatch::player
