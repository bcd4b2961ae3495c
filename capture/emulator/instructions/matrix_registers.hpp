// Finds the elements of a matrix in the registers of a warp.
#pragma once

#include <span>
#include <vector>

#include "capture/emulator/decode/decoder.hpp"
#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/machine/warp.hpp"
#include "trace/ptx/matrices.hpp"

namespace warpwatch::emulator {

/// The slot of each 32-bit word of a list of registers.
inline std::vector<Slot> words_of(Decoder& decoder, const ptx::Operand& list, ptx::Type type) {
  std::vector<Slot> words;
  for (const ptx::Operand& operand : list.elements) {
    words.push_back(decoder.source(operand, type));
    if (bits_in(type) == 64) words.push_back(words.back() + 1);
  }
  return words;
}

inline ElementPlace place_of_element(const ptx::Fragment& fragment, std::span<const Slot> words,
                                     int lane, std::uint32_t element) {
  const std::uint32_t bit = element * fragment.bits();
  return {words[bit / 32], static_cast<std::uint8_t>(lane), static_cast<std::uint8_t>(bit % 32)};
}

/// Row by row. Of an element's copies, the first counts.
inline std::vector<ElementPlace> places_by_cell(const ptx::Fragment& fragment,
                                                std::span<const Slot> words) {
  std::vector<ElementPlace> places(std::size_t{fragment.rows} * fragment.columns);
  for (int lane = 0; lane < kWarpSize; ++lane) {
    for (std::uint32_t element = fragment.elements(); element-- > 0;) {
      const ptx::MatrixCell cell = fragment.cell(lane, element);
      places[cell.row * fragment.columns + cell.column] =
          place_of_element(fragment, words, lane, element);
    }
  }
  return places;
}

inline std::uint64_t read_element(const Warp& warp, ElementPlace place, std::uint32_t bits) {
  if (bits == 64) return warp.wide(place.slot, place.lane);
  return warp.in(place.slot)[place.lane] >> place.shift & low_bits(bits);
}

inline void write_element(Warp& warp, ElementPlace place, std::uint32_t bits, std::uint64_t value) {
  if (!trace::has_lane(warp.mask(), place.lane)) return;
  std::uint32_t& word = warp.out(place.slot)[place.lane];
  word = (word & ~(low_bits(bits) << place.shift)) | (value & low_bits(bits)) << place.shift;
  if (bits == 64) warp.out(place.slot + 1)[place.lane] = value >> 32;
}

}  // namespace warpwatch::emulator
