// Asks the NVIDIA driver, if there is one, about its first GPU.
#pragma once

#include "trace/setup.hpp"

namespace warpwatch::gpu {

/// Unlike the rest, this answers at once.
bool has_driver();

/// Throws Error, saying what is wrong and how to mend it, unless a GPU can run CUDA 13 programs.
trace::Device find_gpu();

bool has_gpu();

/// The newest CUDA version that the driver runs, such as 13000 for 13.0.
int driver_version();

}  // namespace warpwatch::gpu
