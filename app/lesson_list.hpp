#pragma once

#include <filesystem>

namespace warpwatch::app {

/// Prints the lessons with their switches and knobs, or writes them as JSON if a path is given.
void list_lessons(const std::filesystem::path& json);

}  // namespace warpwatch::app
