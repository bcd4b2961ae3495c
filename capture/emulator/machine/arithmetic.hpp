// An operation whose result in each thread follows from that thread's inputs alone.
#pragma once

#include <array>
#include <cstdint>

#include "capture/emulator/machine/program.hpp"

namespace warpwatch::emulator {

/// One word of every thread of a block, warp by warp.
struct Column {
  const Register* at = nullptr;
  /// 0 if all warps hold the same.
  std::size_t step = 0;

  const Register& operator[](std::uint32_t warp) const { return at[warp * step]; }
  void advance(std::uint32_t warps = 1) { at += warps * step; }
};

/// What a few threads' results tell of the others'.
enum class Law : std::uint8_t {
  kLawless,
  /// Threads whose inputs lie a fixed way apart get results that do.
  kAdds,
  /// The same, if one of the first two inputs is alike in all threads.
  kMultiplies,
  /// The same, if the second is.
  kShifts,
  /// As one input rises, the result never comes back to an earlier value.
  kMonotonic,
};

/// Three forms of one function, all made by `lanewise`.
struct Arithmetic {
  static constexpr std::size_t kMostInputs = 6;

  /// The lower and the upper word of each input.
  using Words = std::array<std::array<std::uint32_t, 2>, kMostInputs>;
  struct Operands {
    std::array<std::array<Column, 2>, kMostInputs> in;
    Register* out;
    std::size_t step;
  };

  /// Writes the active lanes only.
  Handler for_warp = nullptr;
  void (*for_warps)(const Operands&, std::uint32_t first, std::uint32_t end) = nullptr;
  std::uint64_t (*for_thread)(const Words&) = nullptr;

  /// 0 beyond the last input.
  std::array<std::uint8_t, kMostInputs> input_words{};
  std::uint8_t result_words = 1;
  Law law = Law::kLawless;
};

}  // namespace warpwatch::emulator
