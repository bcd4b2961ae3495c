// What a file is, by its name, as nvcc sees it.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>

#include "base/source.hpp"

namespace warpwatch::source {

/// Nothing for a header, or for what is no source at all.
inline std::optional<Language> language_of(const std::filesystem::path& file) {
  const std::filesystem::path ending = file.extension();
  if (ending == ".cu") return Language::kCuda;
  if (ending == ".c") return Language::kC;
  const bool is_cpp = std::ranges::count(std::array{".cpp", ".cc", ".cxx", ".C"}, ending) > 0;
  return is_cpp ? std::optional(Language::kCpp) : std::nullopt;
}

/// An object or a library.
inline bool is_binary(const std::filesystem::path& file) {
  return std::ranges::count(std::array{".o", ".obj", ".a", ".so"}, file.extension()) > 0 ||
         file.filename().string().find(".so.") != std::string::npos;
}

}  // namespace warpwatch::source
