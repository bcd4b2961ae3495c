// What the user opened: a lesson, a source file or a trace.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "app/lesson.hpp"
#include "trace/trace.hpp"

namespace warpwatch::app {

struct Input {
  /// The source file, or the trace file.
  std::filesystem::path path;
  /// The source's name with no folder, and its text before any edit.
  std::string name, text;
  std::optional<Lesson> lesson;
  /// Set for a trace file. Opening one runs nothing.
  std::shared_ptr<const trace::Trace> trace;
};

/// Takes a lesson's id or .toml, a folder of lessons (its first), FILE.cu or TRACE.wwt.
/// Throws Error for anything else.
Input open_input(const std::string& argument);

Input lesson_input(Lesson lesson);

}  // namespace warpwatch::app
