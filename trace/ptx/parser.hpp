#pragma once

#include <string_view>

#include "trace/ptx/module.hpp"

namespace warpwatch::ptx {

/// Parses nvcc's output, with all names resolved. Instructions have places where the text went
/// through trace::name_user_files. Throws Error with the PTX line on anything malformed.
Module parse(std::string_view text);

/// For the PTX of a trace file, which may hold anything.
Module parse_or_empty(std::string_view text);

}  // namespace warpwatch::ptx
