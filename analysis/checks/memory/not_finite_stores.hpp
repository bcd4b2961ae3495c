// Notices a NaN or an infinity that is stored to global memory. Whether that is worth a note
// depends on where it came from, which analysis/flow/not_finite.hpp finds out.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/checks/ledger.hpp"
#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// The size of the floats that a site writes at an address of global memory; 1 for anything else.
std::uint8_t float_bytes(const trace::Trace& trace, trace::LaunchId launch, const trace::Site& site,
                         trace::Address address);

/// Where the sign and the exponent of one float lie among the words of a stored value.
struct FloatPlace {
  FloatPlace(std::uint32_t offset, std::uint32_t bytes)
      : top_word((offset + bytes - 1) / 4),
        shift(bytes == 2 && offset % 4 == 0 ? 16 : 0),
        exponent(bytes == 8   ? 0x7ff00000
                 : bytes == 4 ? 0x7f800000
                              : 0x7c000000) {}

  bool is_finite(std::uint32_t word) const { return (word << shift & exponent) != exponent; }
  trace::LaneMask not_finite(const trace::Plane& words) const {
    std::uint32_t any = 0;
    for (const std::uint32_t word : words) any |= is_finite(word) ? 0 : 1;
    trace::LaneMask lanes = 0;
    for (int lane = 0; any != 0 && lane < trace::kWarpSize; ++lane) {
      if (!is_finite(words[lane])) lanes |= trace::lane_bit(lane);
    }
    return lanes;
  }

  /// `shift` moves them to the top of their word.
  std::uint32_t top_word, shift, exponent;
};

/// Of a value of up to 8 bytes.
inline bool is_finite(std::uint64_t value, std::uint32_t width, std::uint32_t float_bytes) {
  for (std::uint32_t at = 0; float_bytes > 1 && at < width; at += float_bytes) {
    const FloatPlace place(at, float_bytes);
    if (!place.is_finite(value >> 32 * place.top_word)) return false;
  }
  return true;
}

class NotFiniteStores {
 public:
  explicit NotFiniteStores(const trace::Trace& trace) : trace_(trace) {}

  /// Takes any event.
  void check(const trace::BlockLog& log, const trace::WarpEvent& event, trace::EventIndex index,
             Ledger& ledger);

 private:
  const trace::Trace& trace_;
  struct Known {
    trace::LaunchId launch = trace::kNone;
    trace::RegionId region = 0;
    std::uint8_t float_bytes = 1;
  };
  /// By site, for the array that it last wrote.
  std::vector<Known> known_;
};

}  // namespace warpwatch::analysis
