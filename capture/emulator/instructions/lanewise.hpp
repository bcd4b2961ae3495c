// Turns a function of one lane's values into a vectorised handler for the whole warp.
#pragma once

#include <bit>
#include <utility>

#include "capture/emulator/machine/warp.hpp"

namespace warpwatch::emulator {

/// Whether the CPU has AVX2 and FMA, and the environment does not forbid them.
bool use_wide_vectors();

template <Handler kBody>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]] const Op* with_wide_vectors(
    Warp& warp, const Op& op) {
  return kBody(warp, op);
}

/// A handler, compiled twice, in the version that suits this CPU.
template <Handler kBody>
Handler vectorised() {
  return use_wide_vectors() ? with_wide_vectors<kBody> : kBody;
}

template <typename T>
T lane_value(const Register* words, int lane) {
  if constexpr (sizeof(T) == 8) {
    return std::bit_cast<T>(std::uint64_t{words[1][lane]} << 32 | words[0][lane]);
  } else {
    return std::bit_cast<T>(words[0][lane]);
  }
}

template <typename Function, typename Signature = decltype(&Function::operator())>
struct Lanewise;

template <typename Function, typename Result, typename... Parameters>
struct Lanewise<Function, Result (Function::*)(Parameters...) const> {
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
      const Result result = Function{}(lane_value<Parameters>(in[kNth], lane)...);
      if constexpr (sizeof(Result) == 8) {
        put(out[0], static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(result)));
        put(out[1], std::bit_cast<std::uint64_t>(result) >> 32);
      } else {
        put(out[0], std::bit_cast<std::uint32_t>(result));
      }
    }
  }

  static const Op* run(Warp& warp, const Op& op) {
    apply(warp, op, std::index_sequence_for<Parameters...>{});
    return &op + 1;
  }
};

/// `Function` is a lambda over 32- and 64-bit numbers. It also runs on the junk of inactive lanes.
template <typename Function>
Handler lanewise(Function) {
  return vectorised<Lanewise<Function>::run>();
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
