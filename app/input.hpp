// What the user opened: a lesson, a source file or a trace.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/lesson.hpp"
#include "trace/trace.hpp"

namespace warpwatch::app {

struct Input {
  /// The source file, or the trace file. Empty for text that was pasted or typed.
  std::filesystem::path path;
  /// The source's name with no folder, and its text before any edit.
  std::string name, text;
  std::optional<Lesson> lesson;
  /// Set for a trace file. Opening one runs nothing.
  std::shared_ptr<const trace::Trace> trace;
  /// A lesson's, or those that the user made.
  std::vector<Knob> knobs;
  /// Whether the text ends in a `main` of ours, whose guesses a trial run may still mend.
  bool has_generated_main = false;
  /// For the user, about how the text differs from the file.
  std::vector<std::string> notes;
};

/// Takes a lesson's id or .toml, a folder of lessons (its first), FILE.cu or TRACE.wwt.
/// Throws Error for anything else.
Input open_input(const std::string& argument);

/// A source from the bytes of a file or of the clipboard. Kernels with no `main` get one.
Input source_input(const std::filesystem::path& path, std::string_view bytes);

/// Whether neither the text of this file nor one of its headers has a `main`.
bool needs_main(std::string_view text, const std::filesystem::path& path);

Input lesson_input(Lesson lesson);

}  // namespace warpwatch::app
