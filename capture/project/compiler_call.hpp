// Reads a command line of nvcc or GCC for what decides the meaning of the program.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace warpwatch::capture {

enum class Driver : std::uint8_t { kNvcc, kCxx, kCc };

struct CompilerCall {
  enum class Product : std::uint8_t { kProgram, kObjects, kLibrary, kNothing };

  Product product = Product::kProgram;
  /// Empty if it names none.
  std::string output;
  /// What it says of all its sources, with no path.
  CompiledFile settings;
  std::vector<CompiledFile> sources;
  /// Objects and libraries that it names by their paths.
  std::vector<std::string> binaries;
  std::vector<std::string> libraries, library_folders;
};

/// Each path goes through `name_of`. Warnings, architectures and debug information are ours to
/// choose, so what it says of those is left out.
CompilerCall read_compiler_call(Driver driver, std::span<const std::string> arguments,
                                const std::function<std::string(const std::string&)>& name_of);

}  // namespace warpwatch::capture
