// The trace's kernels and regions, as far as the PTX alone tells them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "trace/host.hpp"
#include "trace/memory.hpp"
#include "trace/ptx/module.hpp"

namespace warpwatch::ptx {

struct KernelLayout {
  Index function = 0;
  /// The region of each shared, global and constant variable that the kernel can reach. A shared
  /// variable has one for each kernel, and all `extern __shared__` names of a kernel share one.
  std::map<Index, trace::RegionId> regions;
};

/// Regions have no `base` yet: the device that runs the program reports it.
struct Layout {
  std::vector<trace::Kernel> kernels;
  /// Parallel to `kernels`.
  std::vector<KernelLayout> kernel_layouts;
  std::vector<trace::Region> regions;
  /// The region of each global and constant variable.
  std::map<Index, trace::RegionId> module_regions;
};

/// A symbol of the PTX as the source spells it, with its parameters.
std::string demangle(const std::string& prefixed);

Layout find_layout(const Module& module);

}  // namespace warpwatch::ptx
