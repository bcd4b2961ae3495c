// Finds the elements of a matrix in the registers of a warp.
#pragma once

#include <cstring>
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

/// Some registers of a warp, one after another.
using MatrixWords = std::array<Register, 32>;

/// Calls `visit(cell_byte, register_byte)` for each byte of each element. The first counts row by
/// row, and the second within MatrixWords. A cell's first copy in a lane comes last.
template <typename Visit>
void for_each_byte(const ptx::Fragment& fragment, Visit visit) {
  const std::uint32_t size = fragment.bits() / 8;
  if (fragment.elements() * size > 4 * MatrixWords().size()) throw Unsupported{};
  for (int lane = 0; lane < kWarpSize; ++lane) {
    for (std::uint32_t byte = fragment.elements() * size; byte-- > 0;) {
      const ptx::MatrixCell cell = fragment.cell(lane, byte / size);
      visit((cell.row * fragment.columns + cell.column) * size + byte % size,
            byte / 4 * sizeof(Register) + 4 * lane + byte % 4);
    }
  }
}

/// For each byte of the cells, where the registers have it.
inline std::vector<std::uint16_t> cells_from_registers(const ptx::Fragment& fragment) {
  std::vector<std::uint16_t> sources(fragment.rows * fragment.columns * fragment.bits() / 8);
  for_each_byte(fragment, [&](std::size_t cell, std::size_t place) { sources[cell] = place; });
  return sources;
}

/// The other way round.
inline std::vector<std::uint16_t> registers_from_cells(const ptx::Fragment& fragment) {
  std::vector<std::uint16_t> sources((fragment.elements() * fragment.bits() + 31) / 32 *
                                     sizeof(Register));
  for_each_byte(fragment, [&](std::size_t cell, std::size_t place) { sources[place] = cell; });
  return sources;
}

/// In pieces as large as the bytes' sources allow, up to a word.
inline Gather gather_of(std::vector<std::uint16_t> bytes) {
  Gather gather{1, std::move(bytes)};
  for (; gather.piece_bytes < 4; gather.piece_bytes *= 2) {
    std::vector<std::uint16_t> pairs;
    for (std::size_t at = 0; at < gather.sources.size(); at += 2) {
      if (gather.sources[at + 1] != gather.sources[at] + gather.piece_bytes) return gather;
      pairs.push_back(gather.sources[at]);
    }
    gather.sources = std::move(pairs);
  }
  return gather;
}

inline void apply(const Gather& gather, const void* from, void* to) {
  const auto in_pieces = [&]<std::size_t kBytes> {
    auto* next = static_cast<std::uint8_t*>(to);
#pragma GCC unroll 8
    for (const std::uint16_t source : std::span(gather.sources)) {
      std::memcpy(next, static_cast<const std::uint8_t*>(from) + source, kBytes);
      next += kBytes;
    }
  };
  if (gather.piece_bytes == 4) return in_pieces.operator()<4>();
  gather.piece_bytes == 2 ? in_pieces.operator()<2>() : in_pieces.operator()<1>();
}

inline void gather_from(const Warp& warp, std::span<const Slot> slots, const Gather& gather,
                        void* to) {
  MatrixWords words;
  for (std::size_t at = 0; at < slots.size(); ++at) words[at] = warp.in(slots[at]);
  apply(gather, words.data(), to);
}

inline void write_words(Warp& warp, std::span<const Slot> slots, const MatrixWords& words) {
  for (std::size_t at = 0; at < slots.size(); ++at) warp.write(slots[at], words[at]);
}

}  // namespace warpwatch::emulator
