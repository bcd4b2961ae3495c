#include "app/pages/page_maker.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "app/pages/html.hpp"
#include "app/runs/runner.hpp"
#include "base/text.hpp"
#include "capture/process/child.hpp"
#include "player/inputs/packed_program.hpp"
#include "player/inputs/recordings.hpp"
#include "source/constants.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::app {
namespace {

/// With more combinations, each control is changed alone.
constexpr std::size_t kMostSettings = 32;

void build_player(const Observer& observer) {
  if (disk().exists(resource_path("build-page"))) {
    if (!disk().exists(resource_path("page/player.wasm"))) {
      observer.note(
          "installing Emscripten and building the web player, once; this takes some minutes");
    }
    const trace::Outcome outcome =
        capture::run_child(
            {.arguments = {resource_path("build-page"), install_prefix()}, .stop = observer.stop})
            .outcome;
    if (outcome.ending == trace::Ending::kCancelled) throw Cancelled();
    if (!outcome.succeeded()) {
      throw Error("the web player could not be built:\n" + outcome.standard_error);
    }
  }
  if (!disk().exists(resource_path("page/player.wasm"))) {
    throw Error("this Warpwatch was installed without its web player");
  }
}

std::string course_file(const std::vector<player::Lesson>& lessons) {
  toml::array topics;
  for (std::size_t at = 0; at < lessons.size(); ++at) {
    if (at == 0 || lessons[at].topic != lessons[at - 1].topic) {
      topics.push_back(toml::table{{"name", lessons[at].topic}, {"lessons", toml::array()}});
    }
    topics.back().as_table()->get_as<toml::array>("lessons")->push_back(lessons[at].id);
  }
  std::ostringstream text;
  text << toml::table{{"topics", topics}};
  return text.str();
}

/// A constant that was set becomes a knob between its own value and that one.
void add_knobs_for(const source::Edits& edits, const Source& source,
                   std::vector<player::Knob>& knobs) {
  for (const auto& [name, value] : edits.knobs) {
    const auto constant = source::find_constant(source, name);
    if (!constant || std::ranges::count(knobs, name, &player::Knob::name) > 0) continue;
    std::vector<std::string> values = {constant->value};
    if (value != constant->value) values.push_back(value);
    knobs.push_back({name, name, values, values, constant->value});
  }
}

std::vector<source::Edits> settings_to_pack(const std::vector<LineName>& switches,
                                            const std::vector<player::Knob>& knobs,
                                            const source::Edits& first) {
  double count = std::pow(2., switches.size());
  for (const player::Knob& knob : knobs) count *= static_cast<double>(knob.values.size());
  std::vector<source::Edits> all = {first, {}};
  if (count <= kMostSettings) {
    std::ranges::copy(player::combinations(switches, knobs), std::back_inserter(all));
    return all;
  }
  for (const LineName& line : switches) {
    source::Edits& flipped = all.emplace_back(first);
    if (flipped.off.erase(line) == 0) flipped.off.insert(line);
  }
  for (const player::Knob& knob : knobs) {
    for (const std::string& value : knob.values) all.emplace_back(first).knobs[knob.name] = value;
  }
  return all;
}

}  // namespace

PageMaker::PageMaker(Observer observer) : observer_(std::move(observer)) {
  build_player(observer_);
  for (const char* folder : {"assets/text", "assets/themes"}) {
    files_.add_copy(disk(), resource_path(folder), folder);
  }
}

/// A new run gets its first blocks' variables too, since a page cannot fetch them later.
trace::Trace PageMaker::run(const player::Input& input, const player::RunSettings& settings) const {
  trace::Trace trace =
      obtain_trace(input, settings, {.progress = observer_.progress, .stop = observer_.stop});
  if (observer_.stop.stop_requested()) throw Cancelled();
  const bool is_stored = trace.device().recorded || (input.trace && trace == *input.trace);
  if (is_stored || trace.blocks.empty() || trace.outcome.ending != trace::Ending::kExited) {
    return trace;
  }
  try {
    follow_first_blocks(trace, make_request(input, settings), {.stop = observer_.stop});
  } catch (const Error& error) {
    observer_.note(input.name + ": note: the page has no variables, as " + error.what());
  }
  return trace;
}

void PageMaker::add_course(const std::vector<player::Lesson>& lessons,
                           const player::RunSettings& settings) {
  files_.add("kernels/course.toml", course_file(lessons));
  for (const player::Lesson& lesson : lessons) add_lesson(lesson, settings);
}

void PageMaker::add_lesson(const player::Lesson& lesson, const player::RunSettings& settings) {
  const Bundle::Path folder = files_.shipped("kernels"), toml = folder / (lesson.id + ".toml");
  files_.add(toml, read_file(std::filesystem::path(lesson.source_path).replace_extension(".toml")));
  for (const SourceFile& file : lesson.source.files) files_.add(folder / file.path, file.text);
  const player::Input input = player::lesson_input(lesson),
                      packed = player::lesson_input(player::load_lesson(files_, toml));
  const bool takes_recordings = settings.device == player::DeviceChoice::kAuto &&
                                !capture::runs_elsewhere() && !asks_for_emulator(settings);
  for (const player::RunSettings& own : player::recorded_settings(lesson)) {
    const Bundle::Path recording = recording_path(disk(), input, own),
                       place = recording_path(files_, packed, own);
    // As it is, where it can be: a recording is packed tighter than is quick to do again.
    if (takes_recordings && disk().exists(recording) &&
        trace::read_trace(recording).source == make_request(input, own).source) {
      files_.add(place, read_file(recording));
      continue;
    }
    player::RunSettings asked = settings;
    asked.edits = own.edits;
    asked.all_switches_off = false;
    if (own.schedule) asked.schedule = own.schedule;
    if (takes_recordings && brings_recordings(disk(), lesson)) {
      asked.device = player::DeviceChoice::kRecorded;
    }
    try {
      files_.add(place, trace::serialise(run(input, asked)));
    } catch (const Error& error) {
      if (asked.device != player::DeviceChoice::kRecorded) throw;
      observer_.note(std::string("left out of the page: ") + error.what());
    }
  }
}

void PageMaker::start_at(const source::Edits& edits, const std::string& view) {
  if (edits == source::Edits{}) return;
  if (start["view"].empty()) start["view"] = view;
  for (const LineName& line : edits.off) append_item(start["off"], line.text(), ",");
  for (const auto& [name, value] : edits.knobs) start["set." + name] = value;
}

void PageMaker::add_input(const player::Input& input, const player::RunSettings& settings,
                          const trace::Trace* shown) {
  if (input.lesson) {
    add_course({*input.lesson}, settings);
    start["lesson"] = input.lesson->id;
    return start_at(source::edits_of(make_request(input, settings).source), input.lesson->view);
  }
  if (!input.trace) return add_program(input, settings, shown);
  player::pack_trace(files_, trace::serialise(shown ? *shown : run(input, settings)));
}

void PageMaker::add_program(player::Input input, const player::RunSettings& settings,
                            const trace::Trace* shown) {
  player::RunSettings asked = settings;
  asked.all_switches_off = false;
  asked.edits = {};
  const trace::Trace plain = run(input, asked);
  const source::Edits first = source::edits_of(make_request(input, settings).source);
  add_knobs_for(first, plain.source, input.knobs);
  player::pack_trace(files_, trace::serialise(plain));
  player::pack_controls(files_, input.knobs, first);
  if (!start["view"].empty()) start_at(first, "");
  const player::Input packed = player::packed_program(files_)->input;
  for (const source::Edits& edits :
       settings_to_pack(offered_switches(input, plain.source), input.knobs, first)) {
    asked.edits = edits;
    const Bundle::Path place = recording_path(files_, packed, {.edits = edits});
    if (files_.exists(place)) continue;
    try {
      files_.add(place, trace::serialise(edits == first && shown    ? *shown
                                         : edits == source::Edits{} ? plain
                                                                    : run(input, asked)));
    } catch (const Error& error) {
      if (edits == first || observer_.stop.stop_requested()) throw;
      observer_.note(std::string("a setting is left out of the page: ") + error.what());
    }
  }
}

std::string PageMaker::html(bool is_served) const { return make_html(files_, start, is_served); }

}  // namespace warpwatch::app
