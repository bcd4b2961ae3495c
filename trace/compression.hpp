// The Zstandard frame of a trace file. A web page has its own `decompress`, and never writes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpwatch::trace {

inline constexpr std::uint64_t kLargestContent = std::uint64_t{2} << 30;

enum class Compression : std::uint8_t { kFast, kSmall };

std::string compress(std::string_view content, Compression compression);

/// Throws Error unless the bytes are one whole frame whose checksum holds.
std::string decompress(std::string_view frame);

}  // namespace warpwatch::trace
