// NVIDIA's libraries: the headers and functions that tell of each, and the package that has it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capture/build/toolkit.hpp"

namespace warpwatch::capture {

struct CudaLibrary {
  /// As for `-l`.
  std::string_view name;
  /// How the names of its headers and of its functions start.
  std::string_view header, function;
  /// Of conda-forge; empty if the compiler's packages have it.
  std::string_view package;
};

/// Null for what is of none.
const CudaLibrary* library_of_header(std::string_view header);
const CudaLibrary* library_of_function(std::string_view symbol);
std::vector<std::string_view> cuda_library_names();

/// Whether `-l NAME` needs no heed, since the functions that a program calls tell what to link.
bool is_linked_by_need(std::string_view name);

/// The folders of headers and of libraries in the packages that were installed so far.
std::vector<std::filesystem::path> package_include_folders(const Toolkit& toolkit);
std::vector<std::filesystem::path> package_library_folders(const Toolkit& toolkit);

/// The first of these names in the first of the folders that has one.
std::optional<std::filesystem::path> find_in(const std::vector<std::filesystem::path>& folders,
                                             const std::vector<std::string>& names);
const std::vector<std::filesystem::path>& system_library_folders();

}  // namespace warpwatch::capture
