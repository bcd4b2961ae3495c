#include "app/input.hpp"

#include <strings.h>

#include <algorithm>

#include "capture/compile/headers.hpp"
#include "capture/source/decode.hpp"
#include "capture/source/generated_main.hpp"
#include "trace/error.hpp"
#include "trace/files.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::app {
namespace {

void add_main_if_missing(Input& input) {
  if (!needs_main(input.text, input.path)) return;
  const std::vector<capture::LaunchForm> launches = capture::guess_launches(input.text);
  if (launches.empty()) return;
  const auto lines = std::ranges::count(input.text, '\n') + (input.text.ends_with('\n') ? 0 : 1);
  input.notes.push_back(input.name + ": note: there is no main, so one was generated after line " +
                        std::to_string(lines) + ", with default sizes and data that are guesses");
  input.has_generated_main = true;
  input.text = capture::with_main(input.text, launches);
}

}  // namespace

bool needs_main(std::string_view text, const std::filesystem::path& path) {
  return !capture::has_main(text) &&
         std::ranges::none_of(capture::find_local_headers(text, {path.parent_path()}),
                              capture::has_main, &capture::LocalHeader::text);
}

Input source_input(const std::filesystem::path& path, std::string_view bytes) {
  Input input{.path = path, .name = path.filename()};
  capture::DecodedSource decoded;
  try {
    decoded = capture::decode_source(bytes);
  } catch (const Error& error) {
    throw Error("cannot open '" + path.string() + "': " + error.what());
  }
  input.text = std::move(decoded.text);
  for (const std::string& note : decoded.notes) {
    input.notes.push_back(input.name + ": note: " + note);
  }
  add_main_if_missing(input);
  return input;
}

Input lesson_input(Lesson lesson) {
  return {.path = lesson.source_path,
          .name = lesson.source_path.filename(),
          .text = lesson.text,
          .lesson = lesson,
          .knobs = std::move(lesson.knobs)};
}

Input open_input(const std::string& argument) {
  const std::filesystem::path path = argument;
  if (strcasecmp(path.extension().c_str(), ".wwt") == 0) {
    auto trace = std::make_shared<const trace::Trace>(trace::read_trace(path));
    return {.path = path, .name = trace->source.name, .text = trace->source.text, .trace = trace};
  }
  if (path.extension() == ".toml") return lesson_input(load_lesson(path));
  if (!path.has_extension() && !path.has_parent_path()) {
    for (Lesson& lesson : load_lessons()) {
      if (lesson.id == argument) return lesson_input(std::move(lesson));
    }
    if (!std::filesystem::exists(path)) {
      throw Error("'" + argument +
                  "' is no lesson and no file; `warpwatch lessons` lists the lessons");
    }
  }
  if (std::filesystem::is_directory(path)) return lesson_input(load_course(path).front());
  return source_input(path, read_file(path, capture::kLargestSource));
}

}  // namespace warpwatch::app
