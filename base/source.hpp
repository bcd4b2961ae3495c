// A program's text with its controls set: what source/ makes, a compiler gets and a trace keeps.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/line.hpp"

namespace warpwatch {

struct SourceFile {
  /// Relative to the project's folder, or else to the input file's, such as "../include/scan.cuh".
  std::string path;
  /// UTF-8 with LF line ends. Knobs have their values; switched-off calls are still written out.
  std::string text;

  bool operator==(const SourceFile&) const = default;
};

/// A synchronising call that can be turned off.
struct Switch {
  Line line = 0;
  /// The call's bytes in the text of its file, without its semicolon.
  std::uint32_t offset = 0, length = 0;
  bool on_device = false;
  bool on = true;

  bool operator==(const Switch&) const = default;
};

/// The comment that stands in the PTX where a device call was switched off.
inline constexpr std::string_view kSwitchedOffMark = "// warpwatch: switched off";

/// A line as a user writes it, `12` or `scan.cuh:12`. Unlike a Line, it keeps its meaning when an
/// edit changes which files a program has.
struct LineName {
  /// With no file, it is a line of the input file.
  LineName(std::uint32_t line_number, std::string path = {})
      : file(std::move(path)), number(line_number) {}

  static std::optional<LineName> parse(std::string_view text);
  std::string text() const;

  friend auto operator<=>(const LineName&, const LineName&) = default;

  std::string file;
  std::uint32_t number;
};

enum class Language : std::uint8_t { kCuda, kCpp, kC };

/// A file that is compiled by itself, with what its project tells the compiler about it.
struct CompiledFile {
  /// As in `Source::files`. Its folders are relative to the same one.
  std::string path;
  Language language = Language::kCuda;
  std::vector<std::string> include_folders;
  /// `NAME` or `NAME=VALUE`.
  std::vector<std::string> defines;
  /// Those of nvcc's that change what the code means, such as `-std=c++20` or `-rdc=true`.
  std::vector<std::string> options;
  /// It is part of a static library, and so is linked only if the program needs it.
  bool is_in_library = false;

  bool operator==(const CompiledFile&) const = default;
};

/// How a program's files become an executable.
struct Build {
  /// The input file comes first. Empty if that is all, and it is compiled plainly.
  std::vector<CompiledFile> files;
  /// As for `-l` and `-L`.
  std::vector<std::string> libraries, library_folders;
  /// Objects and libraries that came with the project ready built.
  std::vector<std::string> binaries;
  /// A Makefile or CMake said so, which leaves no choice of how device code is linked.
  bool is_from_project = false;

  bool operator==(const Build&) const = default;
};

struct Source {
  /// The input file, any others that are compiled, and the user's own headers. Never empty.
  std::vector<SourceFile> files = {{}};
  /// By rising line.
  std::vector<Switch> switches;
  /// The knobs that were set.
  std::map<std::string, std::string> knobs;
  /// Those of `-I` in which a header was found, relative to the input file's folder.
  std::vector<std::string> include_folders;

  Build build;

  /// Of the input file.
  const std::string& name() const { return files.front().path; }
  const std::string& text() const { return files.front().text; }

  const SourceFile& file_of(Line line) const { return files[line.file()]; }
  /// Without its line end; empty for line 0.
  std::string_view text_of(Line line) const;
  std::string_view call_of(const Switch& control) const;
  /// Whether it is compiled by itself, as opposed to included.
  bool is_compiled(FileId file) const;
  /// Whether any file holds this text, in code or not.
  bool mentions(std::string_view text) const;

  /// As a compiler writes it: "scan.cuh:12", or the file alone for line 0.
  std::string spell(Line line) const;
  LineName name_of(Line line) const;
  /// A file may be named by the end of its path. Throws Error unless exactly one fits.
  Line find(const LineName& name) const;

  bool operator==(const Source&) const = default;
};

}  // namespace warpwatch
