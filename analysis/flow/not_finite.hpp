// The first NaN or infinity that was made from finite values and reaches a result.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "trace/flow.hpp"

namespace warpwatch::analysis {

/// Of a half, a float or a double. Any other size is finite.
constexpr bool is_finite(std::uint64_t bits, std::uint32_t bytes) {
  const std::uint64_t exponent = bytes == 8   ? 0x7ffULL << 52
                                 : bytes == 4 ? 0xffULL << 23
                                              : 0x1fULL << 10;
  return bytes < 2 || (bits & exponent) != exponent;
}

/// The few blocks to follow: those that were the first to store such a value on some line. None if
/// no such value was stored in an array that the host gets.
std::map<trace::LaunchId, std::vector<trace::BlockIndex>> blocks_not_finite(
    const trace::Trace& trace);

/// From the trace's flows.
std::optional<trace::Finding> find_first_nan(const trace::Trace& trace);

}  // namespace warpwatch::analysis
