// What the user opened: a lesson, a source file, a project or a trace.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "player/inputs/lesson.hpp"
#include "source/launch_form.hpp"
#include "trace/trace.hpp"

namespace warpwatch::player {

struct Input {
  /// The source file, or the trace file. Empty for text that was pasted or typed.
  std::filesystem::path path;
  /// The source's name, with no folder unless it lies in one of a project's, and its text before
  /// any edit.
  std::string name, text;
  /// Texts that stand in for the other files on disk: those of a trace, of the editor, or that a
  /// project's build writes.
  std::vector<SourceFile> headers;
  std::optional<Lesson> lesson;
  /// Set for a trace file. Opening one runs nothing.
  std::shared_ptr<const trace::Trace> trace;
  /// Those of `-I`.
  std::vector<std::filesystem::path> include_folders;
  /// A lesson's, or those that the user made.
  std::vector<Knob> knobs;
  /// Whether the text ends in a `main` of ours, whose guesses a trial run may still mend.
  bool has_generated_main = false;
  /// For the user, about how the text differs from the file.
  std::vector<std::string> notes;
  Build build;
  /// Of a program of several files, whose names are relative to it.
  std::filesystem::path project_folder;

  std::filesystem::path home() const {
    return project_folder.empty() ? path.parent_path() : project_folder;
  }
};

/// Takes a lesson's id or .toml, a folder of lessons (its first), FILE.cu or TRACE.wwt.
/// Throws Error for anything else.
Input open_input(const Resources& resources, const std::string& argument,
                 const std::vector<std::filesystem::path>& include_folders = {});

/// A source from the bytes of a file or of the clipboard. Kernels with no `main` get one.
Input source_input(const Resources& resources, const std::filesystem::path& path,
                   std::string_view bytes,
                   const std::vector<std::filesystem::path>& include_folders = {});

/// The input's home, and then those in which to look for its headers.
std::vector<std::filesystem::path> folders_of(const Resources& resources, const Input& input);

/// Its files before any edit.
Source source_of(const Resources& resources, const Input& input);

/// Whether no `main` is to be seen in its files. A build has the last word.
bool seems_to_lack_main(const Resources& resources, const Input& input);

/// Unchanged if it has no kernel that a `main` could launch.
Input with_generated_main(const Resources& resources, Input input);
std::vector<source::LaunchForm> guess_launches(const Resources& resources, const Input& input);

Input lesson_input(Lesson lesson);

/// The costs that its lesson is about, if it has one, which show however little they are worth.
std::set<trace::FindingKind> points_of(const Input& input);

}  // namespace warpwatch::player
