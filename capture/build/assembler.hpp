// From PTX to machine code for one architecture, with ptxas.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <stop_token>
#include <string>

#include "capture/build/toolkit.hpp"

namespace warpwatch::capture {

struct KernelResources {
  std::uint32_t registers = 0;
  std::uint32_t shared_bytes = 0;
  std::uint32_t spill_bytes = 0;
};

struct Assembled {
  std::filesystem::path cubin;
  /// Such as "90" or "90a".
  std::string target;
  /// By mangled name.
  std::map<std::string, KernelResources> kernels;
};

/// Keeps its results in `folder`, and reuses them for the same PTX and architecture.
Assembled assemble(const Toolkit& toolkit, const std::string& ptx, std::uint32_t architecture,
                   const std::filesystem::path& folder, const std::stop_token& stop,
                   bool keeps_lines = false);

/// Wraps the cubin as the CUDA runtime loads it, in a file beside it.
std::filesystem::path make_fatbin(const Toolkit& toolkit, const Assembled& assembled,
                                  const std::stop_token& stop);

}  // namespace warpwatch::capture
