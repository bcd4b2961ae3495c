// Loads the unoptimised build of a kernel beside the one that the program runs, over the same
// memory.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "capture/emulator/decode/loaded_module.hpp"
#include "trace/trace.hpp"

namespace warpwatch::emulator {

struct UnoptimisedKernel {
  std::string_view ptx;
  /// Its variables are the program's own, with their regions. Those that the optimiser had removed
  /// are new, and have none.
  LoadedModule module;
  trace::KernelId kernel = 0;
};

/// Throws Error if none of the modules has the launch's kernel.
UnoptimisedKernel load_unoptimised(const trace::Trace& trace, trace::LaunchId launch,
                                   std::span<const std::string> modules, DeviceMemory& memory);

}  // namespace warpwatch::emulator
