// The counts of an mbarrier, as the emulator keeps them and the checks follow them.
#pragma once

#include <cstdint>

#include "trace/site.hpp"

namespace warpwatch::analysis {

struct PhaseCounter {
  explicit PhaseCounter(std::uint32_t count = 0) : expected(count), pending(count) {}

  /// Whether that ends the phase: no arrival is pending and no byte is still to come.
  bool arrive(trace::Arrival how, std::int64_t count, std::int64_t more_bytes) {
    bytes += how == trace::Arrival::kBytesLand ? -more_bytes : more_bytes;
    pending -= count;
    if (how == trace::Arrival::kDrop) expected -= count;
    if (pending != 0 || bytes != 0 || (count == 0 && more_bytes == 0)) return false;
    pending = expected;
    ++phase;
    return true;
  }

  std::int64_t expected = 0, pending = 0, bytes = 0;
  /// How many have ended.
  std::uint32_t phase = 0;
};

}  // namespace warpwatch::analysis
