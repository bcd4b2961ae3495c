// What a launch is given and may ask for, whether the host makes it or a kernel does.
#pragma once

#include "capture/emulator/runtime/runtime.hpp"

namespace warpwatch::emulator {

std::uint32_t dynamic_shared_limit(Runtime& runtime, trace::KernelId kernel);

cudaError_t check_limits(Runtime& runtime, const trace::Launch& launch);

/// `values` points at each of the kernel's arguments.
std::vector<trace::Argument> read_arguments(Runtime& runtime, trace::KernelId kernel,
                                            void** values);

}  // namespace warpwatch::emulator
