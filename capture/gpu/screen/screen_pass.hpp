// Puts calls of the screen into a program's PTX, in place of the probes that log.
#pragma once

#include <string_view>

#include "capture/gpu/ptx_edits.hpp"

namespace warpwatch::gpu {

/// `device_code` is from compile_screen.
ProbedPtx add_screen(const ParsedPtx& parsed, std::string_view device_code, bool keep_occupancy);

}  // namespace warpwatch::gpu
