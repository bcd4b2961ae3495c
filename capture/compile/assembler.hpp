// From PTX to machine code for one architecture, with ptxas.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <stop_token>
#include <string>

#include "capture/compile/toolkit.hpp"

namespace warpwatch::capture {

struct KernelResources {
  std::uint32_t registers = 0;
  std::uint32_t shared_bytes = 0;
};

struct Assembled {
  /// What the CUDA runtime loads.
  std::filesystem::path fatbin;
  /// By mangled name.
  std::map<std::string, KernelResources> kernels;
};

/// Keeps its results in `folder`, and reuses them for the same PTX and architecture.
Assembled assemble(const Toolkit& toolkit, const std::string& ptx, std::uint32_t architecture,
                   const std::filesystem::path& folder, const std::stop_token& stop);

}  // namespace warpwatch::capture
