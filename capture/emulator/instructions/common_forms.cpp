// The arithmetic that nearly every kernel is made of. integer.cpp and floating.cpp have the rest.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/floats.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lanewise.hpp"

namespace warpwatch::emulator {
namespace {

using enum ptx::Opcode;
using enum Law;
using ptx::Type;

/// Added to a double, it rounds that to an integer in the low bits of the sum.
constexpr double kMovesIntegerToLowBits = 0x1.8p52;

const Arithmetic* logic_arithmetic(Logic logic) {
  if (logic == Logic::kAnd) return lanewise([](U32 a, U32 b) { return a & b; });
  if (logic == Logic::kOr) return lanewise([](U32 a, U32 b) { return a | b; });
  return lanewise([](U32 a, U32 b) { return a ^ b; });
}

/// Those whose low bits depend only on low bits, so that they serve 16-bit types too.
const Arithmetic* low_bits_arithmetic(const Decoder& decoder) {
  const bool is_low = decoder.has("lo");
  // clang-format off
  switch (decoder.opcode()) {
    case kAdd: return lanewise<kAdds>([](U32 a, U32 b) { return a + b; });
    case kSub: return lanewise<kAdds>([](U32 a, U32 b) { return a - b; });
    case kNeg: return lanewise<kAdds>([](U32 a) { return 0 - a; });
    case kMul: return is_low ? lanewise<kMultiplies>([](U32 a, U32 b) { return a * b; }) : nullptr;
    case kMad:
      return is_low ? lanewise<kMultiplies>([](U32 a, U32 b, U32 c) { return a * b + c; }) : nullptr;
    case kAnd: return logic_arithmetic(Logic::kAnd);
    case kOr: return logic_arithmetic(Logic::kOr);
    case kXor: return logic_arithmetic(Logic::kXor);
    case kNot: return lanewise([](U32 a) { return ~a; });
    case kShl: return lanewise<kShifts>([](U32 a, U32 b) { return b < 32 ? a << b : 0; });
    default: return nullptr;
  }
  // clang-format on
}

/// A double holds a 32-bit quotient exactly enough, and unlike an integer it divides in vectors.
template <typename T>
U32 quotient(T a, T b) {
  const double whole = std::trunc(static_cast<double>(a) / static_cast<double>(b));
  return static_cast<U32>(std::bit_cast<U64>(whole + kMovesIntegerToLowBits));
}

template <typename T, typename Wide>
const Arithmetic* word_arithmetic(const Decoder& decoder) {
  // clang-format off
  switch (decoder.opcode()) {
    case kMin: return lanewise([](T a, T b) { return a < b ? a : b; });
    case kMax: return lanewise([](T a, T b) { return a < b ? b : a; });
    case kDiv: return lanewise([](T a, T b) { return quotient(a, b) | (b == 0 ? kTrue : 0); });
    case kRem:
      return lanewise([](T a, T b) { return (a - quotient(a, b) * b) | (b == 0 ? kTrue : 0); });
    case kShr:
      return lanewise([](T a, U32 b) { return a >> std::min(b, 31U) >> (b > 31 ? 1 : 0); });
    case kAbs: return lanewise([](S32 a) { return a < 0 ? 0 - static_cast<U32>(a) : a; });
    case kMad:
      if (!decoder.has("wide")) return nullptr;
      return lanewise<kMultiplies>([](T a, T b, U64 c) { return Wide{a} * b + c; });
    case kMul:
      if (decoder.has("wide")) return lanewise<kMultiplies>([](T a, T b) { return Wide{a} * b; });
      return lanewise([](T a, T b) { return static_cast<U32>(Wide{a} * b >> 32); });
    default: return nullptr;
  }
  // clang-format on
}

const Arithmetic* long_arithmetic(const Decoder& decoder) {
  // clang-format off
  switch (decoder.opcode()) {
    case kAdd: return lanewise<kAdds>([](U64 a, U64 b) { return a + b; });
    case kSub: return lanewise<kAdds>([](U64 a, U64 b) { return a - b; });
    case kMul:
      return decoder.has("lo") ? lanewise<kMultiplies>([](U64 a, U64 b) { return a * b; }) : nullptr;
    case kMad:
      if (!decoder.has("lo")) return nullptr;
      return lanewise<kMultiplies>([](U64 a, U64 b, U64 c) { return a * b + c; });
    case kAnd: return lanewise([](U64 a, U64 b) { return a & b; });
    case kOr: return lanewise([](U64 a, U64 b) { return a | b; });
    case kXor: return lanewise([](U64 a, U64 b) { return a ^ b; });
    case kShl: return lanewise<kShifts>([](U64 a, U32 b) { return b < 64 ? a << b : 0; });
    case kShr:
      if (ptx::is_signed(decoder.type())) return nullptr;
      return lanewise([](U64 a, U32 b) { return b < 64 ? a >> b : 0; });
    default: return nullptr;
  }
  // clang-format on
}

template <typename T>
const Arithmetic* float_arithmetic(const Decoder& decoder) {
  // clang-format off
  switch (decoder.opcode()) {
    case kAdd: return lanewise([](T a, T b) { return canonical(a + b); });
    case kSub: return lanewise([](T a, T b) { return canonical(a - b); });
    case kMul: return lanewise([](T a, T b) { return canonical(a * b); });
    case kFma: return lanewise([](T a, T b, T c) { return canonical(std::fma(a, b, c)); });
    case kDiv: return lanewise([](T a, T b) { return canonical(a / b); });
    case kSqrt: return lanewise([](T a) { return canonical(std::sqrt(a)); });
    default: return nullptr;
  }
  // clang-format on
}

/// A NaN loses to any number, and -0 is below +0.
float least_single(float a, float b) {
  const float either = std::bit_cast<float>(std::bit_cast<U32>(a) | std::bit_cast<U32>(b));
  return a == b ? either : a < b || b != b ? a : b;
}

const Arithmetic* single_arithmetic(const Decoder& decoder) {
  // clang-format off
  switch (decoder.opcode()) {
    case kAbs: return lanewise([](float a) { return canonical(std::abs(a)); });
    case kNeg: return lanewise([](float a) { return canonical(-a); });
    case kMin: return lanewise([](float a, float b) { return canonical(least_single(a, b)); });
    case kMax: return lanewise([](float a, float b) { return canonical(-least_single(-a, -b)); });
    default: return float_arithmetic<float>(decoder);
  }
  // clang-format on
}

/// `expf` and its kin are made with one that rounds down.
const Op* directed_fma(Warp& warp, const Op& op) {
  const RoundingScope rounding(op.form.rounding);
  return op.arithmetic->for_warp(warp, op);
}

/// Far beyond a float's precision, by a series that vectorises, as the C library's function does
/// not.
double power_of_two(float exponent) {
  const double bounded = std::clamp(exponent, -200.F, 200.F);
  const double shifted = bounded + kMovesIntegerToLowBits;
  const double rest = (bounded - (shifted - kMovesIntegerToLowBits)) * std::numbers::ln2;
  constexpr int kTerms = 11;
  static constexpr std::array kFactors = [] {
    std::array<double, kTerms + 1> factors{1};
    for (int term = 1; term <= kTerms; ++term) factors[term] = factors[term - 1] / term;
    return factors;
  }();
  double series = kFactors[kTerms];
#pragma GCC unroll 11
  for (int term = kTerms; term-- > 0;) series = std::fma(series, rest, kFactors[term]);
  return series * std::bit_cast<double>((std::bit_cast<U64>(shifted) + 1023) << 52);
}

const Arithmetic* power_arithmetic(bool flushes) {
  if (!flushes) return lanewise([](float a) { return canonical(float(power_of_two(a))); });
  return lanewise([](float a) { return canonical(a < -126 ? 0 : float(power_of_two(a))); });
}

const Arithmetic* find_arithmetic(const Decoder& decoder) {
  const Form form = decoder.form();
  if (decoder.opcode() == kEx2 && form.type == Type::kF32) return power_arithmetic(form.flush);
  if (form.flush || form.saturate || decoder.has("cc") ||
      decoder.choice({"approx", "relu", "NaN", "xorsign"}) < 4) {
    return nullptr;
  }
  const bool is_single_fma = form.type == Type::kF32 && decoder.opcode() == kFma;
  if (form.rounding != Rounding::kNearest && !is_single_fma) return nullptr;
  if (form.type == Type::kF32) return single_arithmetic(decoder);
  if (form.type == Type::kF64) return float_arithmetic<double>(decoder);
  if (ptx::is_float(form.type)) return nullptr;
  if (bits_in(form.type) == 64) return long_arithmetic(decoder);
  if (const Arithmetic* const arithmetic = low_bits_arithmetic(decoder)) return arithmetic;
  if (bits_in(form.type) != 32) return nullptr;
  return ptx::is_signed(form.type) ? word_arithmetic<S32, S64>(decoder)
                                   : word_arithmetic<U32, U64>(decoder);
}

}  // namespace

bool decode_common_form(Decoder& decoder) {
  const Arithmetic* const arithmetic = find_arithmetic(decoder);
  if (!arithmetic) return false;
  const ptx::Opcode opcode = decoder.opcode();
  const auto input = [&](std::size_t nth) {
    if (nth >= decoder.operand_count()) return kSinkSlot;
    const bool is_shift_count = nth == 2 && (opcode == kShl || opcode == kShr);
    if (nth == 3 && decoder.has("wide")) return decoder.source(nth, Type::kU64);
    return decoder.source(nth, is_shift_count ? Type::kU32 : decoder.type());
  };
  const bool is_slow = opcode == kDiv || opcode == kRem || opcode == kSqrt;
  Op& op = decoder.emit(arithmetic, decoder.destination(), {input(1), input(2), input(3)},
                        is_slow          ? 2 * hardware::kSpecialFunctionLatency
                        : opcode == kEx2 ? hardware::kSpecialFunctionLatency
                                         : hardware::kArithmeticLatency);
  op.form = decoder.form();
  if (op.form.rounding != Rounding::kNearest) op.run = directed_fma;
  return true;
}

Slot emit_logic(Decoder& decoder, Logic logic, Slot out, Slot a, Slot b) {
  decoder.emit(logic_arithmetic(logic), out, {a, b}, 0);
  return out;
}

Slot emit_not(Decoder& decoder, Slot out, Slot in) {
  return emit_logic(decoder, Logic::kXor, out, in, decoder.constant(kTrue));
}

}  // namespace warpwatch::emulator
