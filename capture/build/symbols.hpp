#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace warpwatch::capture {

/// The symbols that these objects use and that none of them defines.
std::set<std::string> imports_of(const std::vector<std::filesystem::path>& objects);

}  // namespace warpwatch::capture
