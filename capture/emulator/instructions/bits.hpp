// Values of PTX's types, held in 64 bits.
#pragma once

#include <cstdint>

#include "trace/ptx/opcode.hpp"

namespace warpwatch::emulator {

__extension__ using Int128 = __int128;

inline constexpr std::uint32_t kTrue = 0xffffffff;

/// A predicate fills its word.
constexpr std::uint32_t bits_in(ptx::Type type) {
  constexpr std::uint8_t kBits[] = {32, 8,  16, 32, 64, 128, 8,  16, 32, 64, 8, 16, 32,
                                    64, 16, 32, 16, 32, 32,  64, 32, 8,  16, 8, 16};
  return kBits[static_cast<int>(type)];
}

constexpr std::uint64_t low_bits(std::uint32_t count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

constexpr std::uint64_t extend(std::uint64_t value, std::uint32_t bits, bool is_signed) {
  const std::uint64_t sign = is_signed && bits > 0 ? std::uint64_t{1} << (bits - 1) : 0;
  return ((value & low_bits(bits)) ^ sign) - sign;
}

constexpr std::uint64_t extend(std::uint64_t value, ptx::Type type) {
  return extend(value, bits_in(type), ptx::is_signed(type));
}

/// The number that an extended integer stands for.
constexpr Int128 number(std::uint64_t value, ptx::Type type) {
  return ptx::is_signed(type) ? Int128{static_cast<std::int64_t>(value)} : Int128{value};
}

constexpr Int128 highest(ptx::Type type) { return low_bits(bits_in(type) - ptx::is_signed(type)); }
constexpr Int128 lowest(ptx::Type type) { return ptx::is_signed(type) ? -highest(type) - 1 : 0; }

constexpr std::uint64_t saturate(Int128 value, ptx::Type type) {
  return value < lowest(type) ? lowest(type) : value > highest(type) ? highest(type) : value;
}

}  // namespace warpwatch::emulator
