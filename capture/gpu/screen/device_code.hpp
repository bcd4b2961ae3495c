#pragma once

#include <stop_token>
#include <string>

#include "capture/build/toolkit.hpp"

namespace warpwatch::gpu {

/// The functions of device.cu as PTX with no heading, from this toolkit. Kept in the cache.
std::string compile_screen(const capture::Toolkit& toolkit, const std::stop_token& stop);

}  // namespace warpwatch::gpu
