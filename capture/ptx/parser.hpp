#pragma once

#include <string>
#include <string_view>

#include "capture/ptx/module.hpp"

namespace warpwatch::ptx {

/// Parses nvcc's output, with all names resolved. `input_file` is the name, with no folder, of the
/// file whose lines instructions are given. Throws Error with the PTX line on anything malformed.
Module parse(std::string_view text, std::string_view input_file);

/// The name under which a source file is compiled. nvcc hands names to a shell unescaped, so this
/// keeps only harmless characters.
std::string compiled_name(std::string_view input_file);

}  // namespace warpwatch::ptx
