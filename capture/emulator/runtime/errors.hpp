#pragma once

#include "capture/emulator/runtime/runtime.hpp"

namespace warpwatch::emulator {

const char* error_name(cudaError_t error);
const char* error_text(cudaError_t error);

}  // namespace warpwatch::emulator
