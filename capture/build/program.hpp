// Compiles a request's source, or finds it in the cache.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "capture/build/toolkit.hpp"
#include "capture/process/folders.hpp"
#include "capture/run.hpp"

namespace warpwatch::capture {

/// The emulator models an H100.
inline constexpr std::uint32_t kEmulatedArchitecture = 90;

struct Program {
  /// Its entry in the cache, shared by all settings of its device switches.
  std::filesystem::path folder;
  std::filesystem::path executable;
  std::filesystem::path debug_cubin;
  /// For this setting of the switches. The PTX inside the executable may be another setting's.
  std::string ptx;
  /// Keeps the folder in the cache.
  std::shared_ptr<const FolderLock> lease;
};

/// Gets a program that has its PTX, while nvcc is still making its other files.
using HeadStart = std::function<void(const Program&)>;

/// Compiles for the device's `architecture`, unless the request names another. Throws CompileError.
Program compile(
    const Toolkit& toolkit, const Request& request, const Observer& observer,
    std::uint32_t architecture = kEmulatedArchitecture,
    const HeadStart& head_start = [](const Program&) {});

}  // namespace warpwatch::capture
