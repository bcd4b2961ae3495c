#pragma once

#include <string>
#include <string_view>

namespace warpwatch::capture {

/// A source file's bytes as text with LF line ends and no byte-order mark.
std::string decode_source(std::string_view bytes);

}  // namespace warpwatch::capture
