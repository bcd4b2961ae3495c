// What ICU does for us. A web page, whose sources are all UTF-8, has its own two.
#pragma once

#include <string>
#include <string_view>

namespace warpwatch::source {

/// Throws Error for bytes that are no text.
std::string likeliest_encoding(std::string_view bytes);

std::string to_utf8(std::string_view bytes, const std::string& encoding);

}  // namespace warpwatch::source
