// Turns a function of one lane's values into vectorised code for a warp, and for a whole block.
#pragma once

#include <bit>
#include <utility>

#include "capture/emulator/machine/arithmetic.hpp"
#include "capture/emulator/machine/vectors.hpp"
#include "capture/emulator/machine/warp.hpp"

namespace warpwatch::emulator {

template <typename T>
T from_words(std::uint32_t low, std::uint32_t high) {
  if constexpr (sizeof(T) == 8) {
    return std::bit_cast<T>(std::uint64_t{high} << 32 | low);
  } else {
    return std::bit_cast<T>(low);
  }
}

template <typename T>
std::uint64_t to_bits(T value) {
  return std::bit_cast<std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>(value);
}

template <typename Function, typename Signature = decltype(&Function::operator())>
struct Lanewise;

template <typename Function, typename Result, typename... Parameters>
struct Lanewise<Function, Result (Function::*)(Parameters...) const> {
  using Each = std::index_sequence_for<Parameters...>;
  /// How far each input's upper word lies from its lower one.
  static constexpr std::array<std::size_t, sizeof...(Parameters)> kUpper = {sizeof(Parameters) /
                                                                            8 ...};
  static constexpr bool kIsWide = sizeof(Result) == 8;

  template <std::size_t... kNth>
  static void apply(Warp& warp, const Op& op, std::index_sequence<kNth...>) {
    const Register* const in[] = {&warp.in(op.in[kNth])...};
    Register* const out = &warp.out(op.out[0]);
    const Register& active = warp.mask_words();
#pragma GCC ivdep
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const auto put = [&](Register& words, std::uint32_t word) {
        words[lane] = (word & active[lane]) | (words[lane] & ~active[lane]);
      };
      const std::uint64_t result = to_bits(
          Function{}(from_words<Parameters>(in[kNth][0][lane], in[kNth][kUpper[kNth]][lane])...));
      put(out[0], static_cast<std::uint32_t>(result));
      if constexpr (kIsWide) put(out[1], result >> 32);
    }
  }

  template <std::size_t... kNth>
  static void apply(const Arithmetic::Operands& operands, std::uint32_t first, std::uint32_t end,
                    std::index_sequence<kNth...>) {
    Column low[] = {operands.in[kNth][0]...}, high[] = {operands.in[kNth][kUpper[kNth]]...};
    ((low[kNth].advance(first), high[kNth].advance(first)), ...);
    const std::size_t step = operands.step;
    Register* out = operands.out + first * step;
    for (std::uint32_t warp = first; warp < end; ++warp, out += step) {
#pragma GCC ivdep
      for (int lane = 0; lane < kWarpSize; ++lane) {
        const std::uint64_t result = to_bits(
            Function{}(from_words<Parameters>((*low[kNth].at)[lane], (*high[kNth].at)[lane])...));
        out[0][lane] = static_cast<std::uint32_t>(result);
        if constexpr (kIsWide) out[1][lane] = result >> 32;
      }
      ((low[kNth].advance(), high[kNth].advance()), ...);
    }
  }

  template <std::size_t... kNth>
  static std::uint64_t apply(const Arithmetic::Words& in, std::index_sequence<kNth...>) {
    return to_bits(Function{}(from_words<Parameters>(in[kNth][0], in[kNth][kUpper[kNth]])...));
  }

  static const Op* for_warp(Warp& warp, const Op& op) {
    apply(warp, op, Each{});
    return &op + 1;
  }
  static void for_warps(const Arithmetic::Operands& operands, std::uint32_t first,
                        std::uint32_t end) {
    apply(operands, first, end, Each{});
  }
  static std::uint64_t for_thread(const Arithmetic::Words& in) { return apply(in, Each{}); }

  static Arithmetic describe(Law law) {
    return {.for_warp = vectorised<for_warp>(),
            .for_warps = widely_vectorised<for_warps>(),
            .for_thread = for_thread,
            .input_words = {sizeof(Parameters) / 4 ...},
            .result_words = sizeof(Result) / 4,
            .law = law};
  }
};

/// `Function` is a lambda over 32- and 64-bit numbers. It also runs on the junk of inactive lanes.
template <Law kLaw = Law::kLawless, typename Function>
const Arithmetic* lanewise(Function) {
  static const Arithmetic arithmetic = Lanewise<Function>::describe(kLaw);
  return &arithmetic;
}

// Short names, since these files are tables of tiny functions.
using U32 = std::uint32_t;
using S32 = std::int32_t;
using U64 = std::uint64_t;
using S64 = std::int64_t;

/// Every single-precision operation gives the same NaN.
inline U32 canonical(float value) {
  return value == value ? std::bit_cast<U32>(value) : 0x7fffffff;
}
inline double canonical(double value) { return value; }

}  // namespace warpwatch::emulator
