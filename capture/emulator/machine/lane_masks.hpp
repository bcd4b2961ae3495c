// A set of lanes as one bit for each, or as a word of all ones.
#pragma once

#include <emmintrin.h>

#include "capture/emulator/machine/program.hpp"

namespace warpwatch::emulator {

inline LaneMask mask_of(const Register& words) {
  const auto* quads = reinterpret_cast<const __m128i*>(words.data());
  const auto sixteen = [](const __m128i* four) {
    return static_cast<LaneMask>(_mm_movemask_epi8(
        _mm_packs_epi16(_mm_packs_epi32(four[0], four[1]), _mm_packs_epi32(four[2], four[3]))));
  };
  return sixteen(quads) | sixteen(quads + 4) << 16;
}

inline Register mask_words_of(LaneMask mask) {
  static constexpr Plane kLaneBits = [] {
    Plane bits{};
    for (int lane = 0; lane < kWarpSize; ++lane) bits[lane] = trace::lane_bit(lane);
    return bits;
  }();
  Register words;
  for (int lane = 0; lane < kWarpSize; ++lane) words[lane] = (mask & kLaneBits[lane]) ? ~0U : 0;
  return words;
}

inline void blend(Plane& to, const Plane& from, const Register& mask_words) {
#pragma GCC ivdep
  for (int lane = 0; lane < kWarpSize; ++lane) {
    to[lane] = (from[lane] & mask_words[lane]) | (to[lane] & ~mask_words[lane]);
  }
}

}  // namespace warpwatch::emulator
