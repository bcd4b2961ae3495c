#include "app/lesson.hpp"

#include <toml++/toml.h>

#include <algorithm>

#include "capture/source/constants.hpp"
#include "capture/source/decode.hpp"
#include "capture/source/switches.hpp"
#include "trace/error.hpp"
#include "trace/files.hpp"

namespace warpwatch::app {
namespace {

namespace fs = std::filesystem;

Error mistake(const toml::source_region& where, const std::string& problem) {
  return Error((where.path ? *where.path : "") + ":" + std::to_string(where.begin.line) + ": " +
               problem);
}

toml::table parse_toml(const fs::path& path) {
  try {
    return toml::parse(read_file(path), path.string());
  } catch (const toml::parse_error& error) {
    throw mistake(error.source(), std::string(error.description()));
  }
}

void refuse_other_keys(const toml::table& table, std::initializer_list<std::string_view> known) {
  for (const auto& [key, value] : table) {
    if (std::ranges::find(known, key.str()) != known.end()) continue;
    throw mistake(key.source(), "'" + std::string(key.str()) + "' is no key of a lesson");
  }
}

std::string text_of(const toml::node& node) {
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* text = node.as_string()) return text->get();
  throw mistake(node.source(), "expected text in quotes");
}

const toml::node& required(const toml::table& table, std::string_view key) {
  if (const toml::node* node = table.get(key)) return *node;
  throw mistake(table.source(), "'" + std::string(key) + "' is missing");
}

const toml::array& list_of(const toml::table& table, std::string_view key) {
  static const toml::array kEmpty;
  const toml::node* node = table.get(key);
  if (node && !node->is_array())
    throw mistake(node->source(), "'" + std::string(key) + "' must be a list");
  return node ? *node->as_array() : kEmpty;
}

std::vector<std::string> texts_of(const toml::table& table, std::string_view key) {
  std::vector<std::string> texts;
  for (const toml::node& node : list_of(table, key)) texts.push_back(text_of(node));
  return texts;
}

Knob read_knob(const toml::node& node, const std::string& text) {
  const toml::table* table = node.as_table();
  if (!table) throw mistake(node.source(), "a knob is a [[knobs]] table");
  refuse_other_keys(*table, {"name", "label", "values", "labels"});
  Knob knob{.name = text_of(required(*table, "name")),
            .label = text_of(required(*table, "label")),
            .values = texts_of(*table, "values"),
            .value_labels = texts_of(*table, table->contains("labels") ? "labels" : "values")};
  const auto constants = capture::find_constants(text);
  const auto constant = std::ranges::find(constants, knob.name, &capture::Constant::name);
  if (constant == constants.end()) {
    throw mistake(required(*table, "name").source(), "the source has no constant " + knob.name);
  }
  knob.initial = constant->value;
  if (std::ranges::count(knob.values, knob.initial) == 0) {
    throw mistake(required(*table, "values").source(),
                  "the values must include the source's own, " + knob.initial);
  }
  if (knob.value_labels.size() != knob.values.size()) {
    throw mistake(required(*table, "labels").source(), "each value needs one label");
  }
  return knob;
}

trace::Line read_switch(const toml::node& node, const std::string& text) {
  const auto line = node.value_or<trace::Line>(0);
  if (std::ranges::count(capture::find_switches(text), line, &trace::Switch::line) > 0) return line;
  throw mistake(node.source(), "the source has no synchronising call on line " + text_of(node));
}

trace::Probes read_probes(const toml::node* node) {
  const std::string name = node ? text_of(*node) : "all";
  if (name == "all") return trace::Probes::kAll;
  if (name == "blocks") return trace::Probes::kBlocks;
  if (name == "none") return trace::Probes::kOff;
  throw mistake(node->source(), "'probes' is all, blocks or none");
}

}  // namespace

Lesson load_lesson(const fs::path& toml_path) {
  const toml::table table = parse_toml(toml_path);
  refuse_other_keys(table, {"title", "view", "switches", "knobs", "probes", "as_written"});
  Lesson lesson{.id = toml_path.stem(),
                .title = text_of(required(table, "title")),
                .view = text_of(required(table, "view")),
                .source_path = fs::path(toml_path).replace_extension(".cu"),
                .probes = read_probes(table.get("probes")),
                .as_written = table["as_written"].value_or(false)};
  lesson.text = capture::decode_source(read_file(lesson.source_path));
  for (const toml::node& node : list_of(table, "switches")) {
    lesson.switches.push_back(read_switch(node, lesson.text));
  }
  for (const toml::node& node : list_of(table, "knobs")) {
    lesson.knobs.push_back(read_knob(node, lesson.text));
  }
  return lesson;
}

std::vector<Lesson> load_lessons() {
  const fs::path folder = resource_path("kernels");
  std::vector<Lesson> lessons;
  for (const std::string& id : texts_of(parse_toml(folder / "course.toml"), "lessons")) {
    lessons.push_back(load_lesson(folder / (id + ".toml")));
    lessons.back().number = static_cast<int>(lessons.size());
  }
  return lessons;
}

std::vector<capture::Edits> offered_settings(const Lesson& lesson) {
  std::vector<capture::Edits> settings(1);
  for (const Knob& knob : lesson.knobs) {
    std::vector<capture::Edits> with_knob;
    for (capture::Edits edits : settings) {
      for (const std::string& value : knob.values) {
        edits.knobs[knob.name] = value;
        with_knob.push_back(edits);
      }
    }
    settings = std::move(with_knob);
  }
  for (const trace::Line line : lesson.switches) {
    for (capture::Edits edits : std::vector(settings)) {
      edits.off.insert(line);
      settings.push_back(std::move(edits));
    }
  }
  return settings;
}

}  // namespace warpwatch::app
