#include "viz/text/run_title.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "base/text.hpp"
#include "source/constants.hpp"

namespace warpwatch::viz {
namespace {

/// The value that a knob has in the text, which also covers one that was left at its default.
std::string knob_value(const Source& source, const std::string& name) {
  if (const auto set = source.knobs.find(name); set != source.knobs.end()) return set->second;
  return source::find_constant(source, name).value_or(source::Constant{}).value;
}

/// The file's name, or else its first line that an edit has changed. Knobs are no edits.
std::string edit_title(const Catalog& words, const Source& run, const Source& other) {
  if (run.name() != other.name()) return run.name();
  std::set<Line> knobs;
  for (const Source* source : {&run, &other}) {
    for (const auto& [name, value] : source->knobs) {
      knobs.insert(source::find_constant(run, name).value_or(source::Constant{}).line);
    }
  }
  for (FileId file = 0; file < std::min(run.files.size(), other.files.size()); ++file) {
    std::string_view own = run.files[file].text, others = other.files[file].text;
    for (Line line(file, 1); !own.empty() || !others.empty(); line = line.below(1)) {
      std::string_view text = take_until(own, '\n');
      if (text == take_until(others, '\n') || knobs.contains(line)) continue;
      text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
      return words("compare.edited",
                   {{"line", run.name_of(line).text()}, {"text", std::string(text)}});
    }
  }
  return "";
}

std::vector<std::string> differences(const Catalog& words, const trace::Trace& run,
                                     const trace::Trace& other) {
  std::vector<std::string> parts;
  for (const Switch& control : run.source.switches) {
    const auto twin = std::ranges::find(other.source.switches, control.line, &Switch::line);
    if (twin == other.source.switches.end() || twin->on == control.on) continue;
    parts.push_back(words(control.on ? "compare.on" : "compare.off",
                          {{"line", run.source.name_of(control.line).text()}}));
  }
  auto knobs = run.source.knobs;
  knobs.insert(other.source.knobs.begin(), other.source.knobs.end());
  for (const auto& knob : knobs) {
    const std::string value = knob_value(run.source, knob.first);
    if (value != knob_value(other.source, knob.first)) parts.push_back(knob.first + " = " + value);
  }
  if (std::string edit = edit_title(words, run.source, other.source); !edit.empty()) {
    parts.push_back(std::move(edit));
  }
  const trace::Options& options = run.options;
  if (run.device().kind != other.device().kind) {
    parts.push_back(words(run.device().kind == trace::DeviceKind::kGpu ? "compare.gpu"
                                                                       : "frame.origin.emulated"));
  } else if (options.schedule != other.options.schedule) {
    parts.push_back(
        words("compare.schedule." + std::to_string(static_cast<int>(options.schedule))));
  } else if (options.seed != other.options.seed) {
    parts.push_back(words("compare.seed", {{"seed", options.seed}}));
  }
  if (options.as_written != other.options.as_written) {
    parts.push_back(words(options.as_written ? "compare.as_written" : "compare.optimised"));
  }
  return parts;
}

}  // namespace

std::string run_title(const Catalog& words, const trace::Trace& run, const trace::Trace& other,
                      const Texts* knob_labels) {
  std::string title;
  for (std::string part : differences(words, run, other)) {
    if (knob_labels && knob_labels->contains(part)) part = knob_labels->at(part);
    title = title.empty() ? part : words("view.list.next", {{"list", title}, {"item", part}});
  }
  return title.empty() ? words("compare.same") : title;
}

}  // namespace warpwatch::viz
