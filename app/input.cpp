#include "app/input.hpp"

#include "capture/source/decode.hpp"
#include "trace/error.hpp"
#include "trace/files.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::app {

Input lesson_input(Lesson lesson) {
  return {.path = lesson.source_path,
          .name = lesson.source_path.filename(),
          .text = lesson.text,
          .lesson = std::move(lesson)};
}

Input open_input(const std::string& argument) {
  const std::filesystem::path path = argument;
  if (path.extension() == ".wwt") {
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
  return {.path = path, .name = path.filename(), .text = capture::decode_source(read_file(path))};
}

}  // namespace warpwatch::app
