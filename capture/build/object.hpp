// Compiles one file of a program, or finds it in the cache.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "capture/build/cache.hpp"
#include "capture/build/nvcc.hpp"

namespace warpwatch::capture {

struct Object {
  Unit unit;
  /// It is shared by all settings of the unit's device switches.
  CacheEntry entry;
  Dialect dialect;
  std::string module_id, warnings;

  std::filesystem::path file() const { return entry.folder / kObjectFile; }
  std::filesystem::path debug_cubin() const { return entry.folder / kDebugCubinFile; }
};

/// Gets PTX, and the folder for what is made of it, while the host code is still compiling.
using EarlyPtx = std::function<void(const std::filesystem::path& folder, std::string ptx)>;

/// `architecture` is the device's. Throws CompileError.
Object compile_object(const Toolkit& toolkit, Unit unit, std::uint32_t architecture,
                      const std::stop_token& stop, const EarlyPtx& on_ptx = {});

/// Its PTX for the unit's setting of the switches, with the whole program's numbers for the files.
std::string device_code_of(const Toolkit& toolkit, const Object& object,
                           const std::stop_token& stop);

/// nvcc passes most inline PTX through unread, so only ptxas can say that the target lacks it.
void require_assembles(const Toolkit& toolkit, const Source& source, const std::string& ptx,
                       const std::filesystem::path& folder, std::uint32_t architecture,
                       const std::stop_token& stop);

}  // namespace warpwatch::capture
