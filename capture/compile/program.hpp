// Compiles a request's source, or finds it in the cache.
#pragma once

#include <filesystem>
#include <string>

#include "capture/compile/toolkit.hpp"
#include "capture/run.hpp"

namespace warpwatch::capture {

struct Program {
  /// Its entry in the cache, shared by all settings of its device switches.
  std::filesystem::path folder;
  std::filesystem::path executable;
  std::filesystem::path debug_cubin;
  /// For this setting of the switches. The PTX inside the executable may be another setting's.
  std::string ptx;
};

/// Throws CompileError.
Program compile(const Toolkit& toolkit, const Request& request, const Observer& observer);

}  // namespace warpwatch::capture
