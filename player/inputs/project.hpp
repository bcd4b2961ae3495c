// A program of several files as an input.
#pragma once

#include <filesystem>
#include <vector>

#include "player/inputs/input.hpp"

namespace warpwatch::player {

/// The file with the `main` becomes the input file. `generated` stand in for files on disk.
Input project_input(const Resources& resources, const std::filesystem::path& folder, Build build,
                    std::vector<SourceFile> generated,
                    const std::vector<std::filesystem::path>& include_folders = {});

/// Takes sources, headers, objects and libraries, as nvcc would. Throws Error for anything else.
Input files_input(const Resources& resources, const std::vector<std::filesystem::path>& files,
                  const std::vector<std::filesystem::path>& include_folders = {});

}  // namespace warpwatch::player
