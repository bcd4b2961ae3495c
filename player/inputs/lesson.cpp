#include "player/inputs/lesson.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "source/constants.hpp"
#include "source/decode.hpp"
#include "source/headers.hpp"
#include "source/switches.hpp"
#include "viz/text/view_names.hpp"

namespace warpwatch::player {
namespace {

namespace fs = std::filesystem;

Error mistake(const toml::source_region& where, const std::string& problem) {
  return Error(Failure::kFile, (where.path ? *where.path : "") + ":" +
                                   std::to_string(where.begin.line) + ": " + problem);
}

toml::table parse_toml(const Resources& resources, const fs::path& path) {
  const std::string bytes = resources.read(path);
  if (!source::is_utf8(bytes)) {
    throw Error(Failure::kFile,
                "'" + path.string() +
                    "' is not UTF-8; choose Save As in your editor, and UTF-8 as the encoding");
  }
  try {
    return toml::parse(bytes, path.string());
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
  if (node && !node->is_array()) {
    throw mistake(node->source(), "'" + std::string(key) + "' must be a list");
  }
  return node ? *node->as_array() : kEmpty;
}

std::vector<std::string> texts_of(const toml::table& table, std::string_view key) {
  std::vector<std::string> texts;
  for (const toml::node& node : list_of(table, key)) texts.push_back(text_of(node));
  return texts;
}

Knob read_knob(const toml::node& node, const Source& source) {
  const toml::table* table = node.as_table();
  if (!table) throw mistake(node.source(), "a knob is a [[knobs]] table");
  refuse_other_keys(*table, {"name", "label", "values", "labels"});
  Knob knob{.name = text_of(required(*table, "name")),
            .label = text_of(required(*table, "label")),
            .values = texts_of(*table, "values"),
            .value_labels = texts_of(*table, table->contains("labels") ? "labels" : "values")};
  const auto constant = source::find_constant(source, knob.name);
  if (!constant) {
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

/// The text of the comment that ends a line.
std::string_view comment_on(std::string_view line) {
  const std::size_t slashes = line.rfind("//");
  if (slashes == std::string_view::npos) return {};
  line.remove_prefix(std::min(line.find_first_not_of("/ \t", slashes), line.size()));
  return line.substr(0, line.find_last_not_of(" \t\r") + 1);
}

/// `12`, `"scan.cuh:12"` with the header's whole path, or the comment on the switch's line.
LineName read_switch(const toml::node& node, const Source& source) {
  const std::string name = text_of(node);
  const std::optional<LineName> line = LineName::parse(name);
  std::set<LineName> found;
  for (const Switch& control : source::find_switches(source.files)) {
    if (line ? source.name_of(control.line) == *line
             : !name.empty() && comment_on(source.text_of(control.line)) == name) {
      found.insert(source.name_of(control.line));
    }
  }
  if (found.size() == 1) return *found.begin();
  throw mistake(node.source(), line ? "the source has no synchronising call on line " + name
                                    : std::string(found.empty() ? "no" : "more than one") +
                                          " synchronising call has the comment '// " + name +
                                          "' on its line");
}

std::string text_or_empty(const toml::table& table, std::string_view key) {
  return table.contains(key) ? text_of(*table.get(key)) : "";
}

/// `absent` where the key is missing.
std::uint32_t read_count(const toml::table& table, std::string_view key, int most,
                         std::uint32_t absent) {
  const toml::node* node = table.get(key);
  if (!node) return absent;
  const int count = node->value_or(0);
  if (count >= 1 && count <= most) return count;
  throw mistake(node->source(),
                "'" + std::string(key) + "' is a number from 1 to " + std::to_string(most));
}

trace::Probes read_probes(const toml::node* node) {
  if (!node) return trace::Probes::kAll;
  const auto name = std::ranges::find(kProbesNames, text_of(*node));
  if (name != kProbesNames.end()) return static_cast<trace::Probes>(name - kProbesNames.begin());
  throw mistake(node->source(), "'probes' is all, blocks or none");
}

std::optional<trace::Schedule> read_schedule(const toml::node* node) {
  if (!node) return {};
  const auto name = std::ranges::find(kScheduleNames, text_of(*node));
  if (name != kScheduleNames.end()) {
    return static_cast<trace::Schedule>(name - kScheduleNames.begin());
  }
  throw mistake(node->source(), "'schedule' is mixed, in-order or reversed");
}

bool read_flag(const toml::node* node) {
  if (node && !node->is_boolean()) throw mistake(node->source(), "expected true or false");
  return node && node->value_or(false);
}

StepKind read_step_kind(const toml::node& node) {
  const auto name = std::ranges::find(kStepKindNames, text_of(node));
  if (name != kStepKindNames.end()) return static_cast<StepKind>(name - kStepKindNames.begin());
  throw mistake(node.source(), "a step's kind is predict, reveal, change, compare or remember");
}

/// A step may set only what the lesson offers, since only that has a recording.
void read_setting(const toml::table& table, const Lesson& lesson, source::Edits& edits) {
  if (table.contains("off")) edits.off.clear();
  for (const toml::node& node : list_of(table, "off")) {
    const LineName line = read_switch(node, lesson.source);
    if (std::ranges::count(lesson.switches, line) == 0) {
      throw mistake(node.source(), "line " + text_of(node) + " is not among the lesson's switches");
    }
    edits.off.insert(line);
  }
  const toml::node* set = table.get("set");
  if (!set) return;
  if (!set->is_table()) throw mistake(set->source(), "'set' is written { NAME = \"value\" }");
  for (const auto& [name, node] : *set->as_table()) {
    const auto knob = std::ranges::find(lesson.knobs, name.str(), &Knob::name);
    if (knob == lesson.knobs.end() || std::ranges::count(knob->values, text_of(node)) == 0) {
      throw mistake(node.source(),
                    "no knob offers " + std::string(name.str()) + " = " + text_of(node));
    }
    edits.knobs[knob->name] = text_of(node);
  }
}

std::string read_view(const toml::node& node) {
  std::string view = text_of(node);
  if (const std::string fault = viz::view_name_fault(view); !fault.empty()) {
    throw mistake(node.source(), fault);
  }
  return view;
}

Step read_step(const toml::node& node, const Lesson& lesson) {
  const toml::table* table = node.as_table();
  if (!table) throw mistake(node.source(), "a step is a [[steps]] table");
  refuse_other_keys(*table, {"kind", "say", "choices", "answer", "why", "notes", "set", "off",
                             "view", "schedule", "moment", "thread", "cell", "block", "launch"});
  Step step{.kind = read_step_kind(required(*table, "kind")),
            .choices = texts_of(*table, "choices"),
            .why = text_or_empty(*table, "why"),
            .notes = text_or_empty(*table, "notes"),
            .view = table->contains("view") ? read_view(*table->get("view")) : lesson.view,
            .schedule = read_schedule(table->get("schedule")),
            .moment = read_count(*table, "moment", 99, 0),
            .thread = text_or_empty(*table, "thread"),
            .cell = text_or_empty(*table, "cell"),
            .block = text_or_empty(*table, "block"),
            .launch = read_count(*table, "launch", INT32_MAX, 0)};
  const bool may_be_silent = step.kind == StepKind::kReveal || step.kind == StepKind::kCompare;
  if (!may_be_silent || table->contains("say")) step.say = text_of(required(*table, "say"));
  if (step.kind == StepKind::kPredict) {
    step.answer = required(*table, "answer").value_or(0);
    if (step.answer < 1 || step.answer > std::ssize(step.choices)) {
      throw mistake(table->get("answer")->source(),
                    "'answer' is the number of one of the choices, from 1");
    }
  }
  if (!lesson.steps.empty()) step.edits = lesson.steps.back().edits;
  read_setting(*table, lesson, step.edits);
  return step;
}

struct CourseEntry {
  std::string id, topic;
};

std::vector<CourseEntry> read_course(const Resources& resources, const fs::path& path) {
  std::vector<CourseEntry> entries;
  const auto add = [&](const toml::table& table, const std::string& topic) {
    for (const toml::node& id : list_of(table, "lessons")) {
      if (!resources.exists(path.parent_path() / (text_of(id) + ".toml"))) {
        throw mistake(id.source(), "the folder has no " + text_of(id) + ".toml");
      }
      entries.push_back({text_of(id), topic});
    }
  };
  const toml::table course = parse_toml(resources, path);
  refuse_other_keys(course, {"lessons", "topics"});
  add(course, "");
  for (const toml::node& node : list_of(course, "topics")) {
    const toml::table* topic = node.as_table();
    if (!topic) throw mistake(node.source(), "a topic is a [[topics]] table");
    refuse_other_keys(*topic, {"name", "lessons"});
    add(*topic, text_of(required(*topic, "name")));
  }
  return entries;
}

std::vector<CourseEntry> entries_of(const Resources& resources, const fs::path& folder) {
  if (resources.exists(folder / "course.toml")) {
    return read_course(resources, folder / "course.toml");
  }
  std::vector<CourseEntry> entries;
  for (const fs::path& file : resources.list(folder)) {
    // Systems and editors leave such files as "._a.toml", ".#a.toml" and "~$a.toml".
    const bool is_stray = file.filename().string().find_first_of(".#~") == 0;
    if (file.extension() == ".toml" && !is_stray) entries.push_back({file.stem()});
  }
  std::ranges::sort(entries, {}, &CourseEntry::id);
  return entries;
}

}  // namespace

Lesson load_lesson(const Resources& resources, const fs::path& toml_path) {
  const toml::table table = parse_toml(resources, toml_path);
  refuse_other_keys(table, {"title", "view", "cover", "switches", "knobs", "probes", "as_written",
                            "gpus", "steps"});
  // Not in braces: when a later initialiser throws, GCC 14 destroys the source's files twice.
  Lesson lesson;
  lesson.id = toml_path.stem();
  lesson.title = text_of(required(table, "title"));
  lesson.view = read_view(required(table, "view"));
  lesson.cover = table.contains("cover") ? read_view(*table.get("cover")) : lesson.view;
  lesson.source_path = fs::path(toml_path).replace_extension(".cu");
  lesson.probes = read_probes(table.get("probes"));
  lesson.as_written = read_flag(table.get("as_written"));
  lesson.gpus = read_count(table, "gpus", 16, 1);
  const std::string text = source::decode_source(resources.read(lesson.source_path)).text;
  lesson.source = source::with_headers(resources, {{lesson.source_path.filename(), text}},
                                       {lesson.source_path.parent_path()});
  for (const toml::node& node : list_of(table, "switches")) {
    lesson.switches.push_back(read_switch(node, lesson.source));
  }
  for (const toml::node& node : list_of(table, "knobs")) {
    lesson.knobs.push_back(read_knob(node, lesson.source));
  }
  for (const toml::node& node : list_of(table, "steps")) {
    lesson.steps.push_back(read_step(node, lesson));
  }
  return lesson;
}

bool holds_lessons(const Resources& resources, const fs::path& folder) {
  return std::ranges::any_of(resources.list(folder), [&](const fs::path& file) {
    return file.extension() == ".toml" &&
           (file.stem() == "course" || resources.exists(fs::path(file).replace_extension(".cu")));
  });
}

std::vector<Lesson> load_course(const Resources& resources, const fs::path& folder) {
  std::vector<Lesson> lessons;
  for (const auto& [id, topic] : entries_of(resources, folder)) {
    lessons.push_back(load_lesson(resources, folder / (id + ".toml")));
    lessons.back().topic = topic;
    lessons.back().number = static_cast<int>(lessons.size());
  }
  if (lessons.empty()) {
    throw Error(Failure::kFile, "'" + folder.string() +
                                    "' holds no lesson's .toml file, no Makefile and no "
                                    "CMakeLists.txt; name its sources instead");
  }
  return lessons;
}

std::vector<Lesson> load_lessons(const Resources& resources) {
  return load_course(resources, resources.shipped("kernels"));
}

std::optional<Lesson> find_lesson(const Resources& resources, const std::string& id) {
  const fs::path folder = resources.shipped("kernels");
  const std::vector<CourseEntry> entries = entries_of(resources, folder);
  const auto found = std::ranges::find(entries, id, &CourseEntry::id);
  if (found == entries.end()) return {};
  Lesson lesson = load_lesson(resources, folder / (id + ".toml"));
  lesson.number = static_cast<int>(found - entries.begin()) + 1;
  lesson.topic = found->topic;
  return lesson;
}

std::vector<source::Edits> combinations(const std::vector<LineName>& switches,
                                        const std::vector<Knob>& knobs) {
  std::vector<source::Edits> settings(1);
  for (const Knob& knob : knobs) {
    std::vector<source::Edits> with_knob;
    for (source::Edits edits : settings) {
      for (const std::string& value : knob.values) {
        edits.knobs[knob.name] = value;
        with_knob.push_back(edits);
      }
    }
    settings = std::move(with_knob);
  }
  for (const LineName& line : switches) {
    for (source::Edits edits : std::vector(settings)) {
      edits.off.insert(line);
      settings.push_back(std::move(edits));
    }
  }
  return settings;
}

}  // namespace warpwatch::player
