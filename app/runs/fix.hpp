// Looks for the smallest edit that rids a program of its errors, and proves it by running it.
#pragma once

#include <string>
#include <vector>

#include "app/runs/runner.hpp"
#include "source/patch.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::app {

struct MendedFile {
  /// As the program has it, with no switch or knob set.
  SourceFile original;
  FileId id = 0;
  source::PatchedText mended;
};

struct Fix {
  enum class Result : std::uint8_t { kNothingToMend, kMended, kNotMended };

  Result result = Result::kNotMended;
  /// Empty where it is enough to turn the switches on again.
  std::vector<MendedFile> files;
  /// What was proved, or why nothing was; then what to bear in mind.
  std::vector<std::string> remarks;
};

/// Blocks like `obtain_trace`, once for each edit that it tries. All runs are the emulator's, and
/// their output is not passed on.
Fix find_fix(const player::Input& input, const player::RunSettings& settings,
             const viz::Catalog& words, const Observer& observer = {});

/// What `patch -p1` takes.
std::string unified_diff(const std::string& path, std::string_view before, std::string_view after);

}  // namespace warpwatch::app
