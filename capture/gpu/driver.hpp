// Asks the NVIDIA driver, if there is one, about its GPUs.
#pragma once

#include "trace/setup.hpp"

namespace warpwatch::gpu {

/// Unlike the rest, this answers at once.
bool has_driver();

/// Throws Error if the driver does not offer it.
trace::Device find_gpu(trace::DeviceId id = 0);

/// Throws Error, saying how to mend it, unless it can run what that major version of CUDA builds.
void require_support(int toolkit, const trace::Device& device);

/// The newest CUDA version that the driver runs, such as 13000 for 13.0.
int driver_version();

}  // namespace warpwatch::gpu
