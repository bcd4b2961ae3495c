// Asks a folder's own make or CMake how its program is built. That runs the project's code.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace warpwatch::capture {

struct Project {
  /// Its paths are relative to the folder.
  Build build;
  /// Sources and headers that the build writes, under the names that they would have there.
  std::vector<SourceFile> generated;
};

bool has_build_file(const std::filesystem::path& folder);

/// `target` may be empty where there is one program. Writes nothing into the folder. Throws Error.
Project read_project(const std::filesystem::path& folder, const std::string& target,
                     const std::stop_token& stop = {});

}  // namespace warpwatch::capture
