// All the work on a request before its program starts. Most of it is kept in the cache.
#pragma once

#include <functional>
#include <optional>

#include "capture/build/program.hpp"
#include "capture/gpu/gpu_run.hpp"

namespace warpwatch::capture {

struct Prepared {
  Program program;
  std::vector<trace::Place> places;
  std::vector<trace::Site> sites;
  /// With their source names, and the registers and shared memory that they use without probes.
  std::vector<trace::Kernel> kernels;
  std::vector<trace::Region> regions;
  /// For a GPU only.
  std::optional<gpu::ProbedKernels> probed;
};

/// `architecture` is the device's. Throws Error.
Prepared prepare(const Toolkit& toolkit, const Request& request, const Observer& observer,
                 std::uint32_t architecture);

}  // namespace warpwatch::capture
