// From parsed PTX to the program that the interpreter runs.
#pragma once

#include <map>

#include "capture/emulator/machine/program.hpp"
#include "capture/ptx/layout.hpp"
#include "capture/ptx/sites.hpp"

namespace warpwatch::emulator {

/// A module whose variables have their places in device memory.
struct LoadedModule {
  ptx::Module ptx;
  ptx::SiteTable sites;
  ptx::Layout layout;
  /// Of each global and constant variable.
  std::map<ptx::Index, std::uint64_t> addresses;
};

/// An instruction that cannot be emulated decodes to an operation that says so when it is reached.
Program decode(const LoadedModule& module, trace::KernelId kernel);

}  // namespace warpwatch::emulator
