#pragma once

#include <string_view>

#include "capture/ptx/module.hpp"

namespace warpwatch::ptx {

/// Parses nvcc's output, with all names resolved. `input_file` is the name, with no folder, of the
/// file whose lines instructions are given. Throws Error with the PTX line on anything malformed.
Module parse(std::string_view text, std::string_view input_file);

}  // namespace warpwatch::ptx
