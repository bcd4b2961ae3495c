// Gathers the user's own headers, so that they can be shown and edited like the input file.
#pragma once

#include <filesystem>
#include <vector>

#include "base/resources.hpp"
#include "base/source.hpp"

namespace warpwatch::source {

/// `at_hand` is the input file, and then texts that stand in for files on disk, such as those of a
/// trace or of the editor. `folders` are the one that paths are relative to and then those of `-I`.
/// The other files of `build` follow the input file. Throws Error if one cannot be read.
///
/// The result has the headers that `#include` lines reach, whatever `#if` says, nearest first. One
/// that is missed here is still compiled, and counts as a library's.
Source with_headers(const Resources& resources, const std::vector<SourceFile>& at_hand,
                    const std::vector<std::filesystem::path>& folders, const Build& build = {});

/// `folders`, with those that a project names for one of its files after the first.
std::vector<std::filesystem::path> folders_for(const Resources& resources, const CompiledFile& file,
                                               std::vector<std::filesystem::path> folders);

}  // namespace warpwatch::source
