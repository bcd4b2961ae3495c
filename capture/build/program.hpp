// Builds a request's program. Only the files that changed are compiled again.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "capture/build/linker.hpp"
#include "capture/build/source_names.hpp"
#include "capture/build/toolkit.hpp"
#include "capture/run.hpp"

namespace warpwatch::capture {

/// The emulator models an H100.
inline constexpr std::uint32_t kEmulatedArchitecture = 90;

struct Program {
  /// Where what is made of its PTX is kept. All settings of its device switches share that.
  std::filesystem::path folder;
  /// Of all its files together, for this setting of the switches. The PTX inside the executable
  /// may be another setting's.
  std::string ptx;
  std::vector<DebugCubin> debug_cubins;
  /// They keep their folders in the cache.
  std::vector<Object> objects;
  Executable executable;
};

/// Gets a program of one file that has only its folder and PTX, while nvcc is making the rest.
using HeadStart = std::function<void(const Program&)>;

/// Compiles for the device's `architecture`, unless the request names another. Throws CompileError.
Program compile(
    const Toolkit& toolkit, const Request& request, const Observer& observer,
    std::uint32_t architecture = kEmulatedArchitecture,
    const HeadStart& head_start = [](const Program&) {});

}  // namespace warpwatch::capture
