// The user's own headers, which come from the same editors and web pages as the source.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace warpwatch::capture {

struct LocalHeader {
  std::filesystem::path path;
  /// Decoded like a source.
  std::string text;
};

/// Those that `#include` lines reach, also through each other, whatever `#if` says.
std::vector<LocalHeader> find_local_headers(
    std::string_view text, const std::vector<std::filesystem::path>& include_folders);

}  // namespace warpwatch::capture
