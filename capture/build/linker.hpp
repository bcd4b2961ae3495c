// Links a program's objects into its executable, or finds that in the cache.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/observer.hpp"
#include "capture/build/object.hpp"

namespace warpwatch::capture {

struct Executable {
  CacheEntry entry;
  std::filesystem::path file;
  /// Where the libraries lie that it loads, besides the toolkit's.
  std::vector<std::filesystem::path> library_folders;
};

/// For a GPU it gets the CUDA libraries whose functions it calls. For the emulator it gets
/// stand-ins that refuse by name, in front of which the emulator puts what it serves. Throws
/// CompileError.
Executable link_executable(const Toolkit& toolkit, const Request& request,
                           const std::vector<Object>& objects, const std::string& registration,
                           const Observer& observer);

}  // namespace warpwatch::capture
