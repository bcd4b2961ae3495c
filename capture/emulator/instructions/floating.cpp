// Floating-point arithmetic in every rounding and precision, one lane at a time.
//
// Narrower values are worked out as doubles. That rounds twice, which gives the same result for
// sums, products, quotients and roots; only a single-precision `fma` needs its own path.
// Approximate instructions are worked out exactly, which is within their stated error.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/floats.hpp"
#include "capture/emulator/instructions/instructions.hpp"

namespace warpwatch::emulator {
namespace {

using enum ptx::Opcode;
using ptx::Type;
using U64 = std::uint64_t;

using Formula = double (*)(double, double, double);

template <Formula kFormula>
U64 evaluate(const Form& form, const Inputs& in) {
  const auto real = [&](U64 bits) { return to_real(bits, form.type, form.flush); };
  return from_real(kFormula(real(in.a), real(in.b), real(in.c)), form);
}

template <Formula kFormula>
constexpr Rule kRule = each_half<evaluate<kFormula>>;

double add(double a, double b, double) { return a + b; }
double subtract(double a, double b, double) { return a - b; }
double multiply(double a, double b, double) { return a * b; }
double divide_reals(double a, double b, double) { return a / b; }
double fused(double a, double b, double c) { return std::fma(a, b, c); }
double fused_single(double a, double b, double c) {
  const auto [small, large] = std::minmax<float>(
      {float(a), float(b)}, [](float one, float other) { return std::abs(one) < std::abs(other); });
  const float result = std::fma(small, large, static_cast<float>(c));
  if (std::abs(result) != std::numeric_limits<float>::min()) return result;
  // Whether it is flushed depends on a bit that a subnormal has no room for.
  return std::fma(2 * small, large, static_cast<float>(2 * c)) / 2.0;
}
/// Their product is exact, but a bfloat16 may lie too far from it for a double to hold the sum.
double fused_halves(double a, double b, double c) {
  const double product = a * b, sum = product + c, part = sum - product;
  return keep_inexact(sum, (product - (sum - part)) + (c - part));
}
double reciprocal(double a, double, double) { return 1 / a; }
double root(double a, double, double) { return std::sqrt(a); }
double reciprocal_root(double a, double, double) { return 1 / std::sqrt(a); }
double sine(double a, double, double) { return std::sin(a); }
double cosine(double a, double, double) { return std::cos(a); }
double logarithm(double a, double, double) { return std::log2(a); }
double power(double a, double, double) { return std::exp2(a); }
double hyperbolic_tangent(double a, double, double) { return std::tanh(a); }
double magnitude(double a, double, double) { return std::isnan(a) ? a + a : std::abs(a); }
double negate(double a, double, double) { return std::isnan(a) ? a + a : -a; }

/// It multiplies by a reciprocal, which is flushed for a huge divisor.
double divide_roughly(double a, double b, double) {
  return std::abs(b) > 0x1p126 ? a * std::copysign(0.0, b) : a / b;
}

// A NaN loses to any number, and -0 is below +0.
double least(double a, double b, double) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(b) ? (std::isnan(a) ? b + b : a) : b;
  return a < b || (a == b && std::signbit(a)) ? a : b;
}
double greatest(double a, double b, double) { return -least(-a, -b, 0); }

/// `Form::mode` of a minimum or maximum.
enum ExtremeMode : std::uint8_t { kKeepsNan = 1, kMultipliesSigns = 2 };

template <Formula kFormula>
U64 extreme(const Form& form, const Inputs& in) {
  const double a = to_real(in.a, form.type, form.flush), b = to_real(in.b, form.type, form.flush);
  if ((form.mode & kKeepsNan) != 0 && std::isunordered(a, b)) return from_real(a + b, form);
  if ((form.mode & kMultipliesSigns) == 0) return from_real(kFormula(a, b, 0), form);
  const double size = kFormula(std::abs(a), std::abs(b), 0);
  return from_real(std::signbit(a) != std::signbit(b) ? -size : size, form);
}

U64 copy_sign(const Form& form, const Inputs& in) {
  const U64 rest = low_bits(bits_in(form.type) - 1);
  return (in.a & ~rest) | (in.b & rest);
}

/// `rcp.approx.ftz.f64` and its `rsqrt` read and write only the upper words.
template <Formula kFormula>
U64 on_upper_word(const Form& form, const Inputs& in) {
  const U64 result = evaluate<kFormula>(form, {in.a >> 32 << 32});
  return std::isnan(std::bit_cast<double>(result)) ? U64{0x7fffffff} << 32 : result >> 32 << 32;
}

Rule find_float_rule(const Decoder& decoder) {
  const bool is_coarse = decoder.type() == Type::kF64 && decoder.has("ftz");
  // clang-format off
  switch (decoder.opcode()) {
    case kAdd: return kRule<add>;
    case kSub: return kRule<subtract>;
    case kMul: return kRule<multiply>;
    case kFma: case kMad: return decoder.type() == Type::kF32 ? kRule<fused_single> : decoder.type() == Type::kF64 ? kRule<fused> : kRule<fused_halves>;
    case kDiv: return decoder.has("approx") ? kRule<divide_roughly> : kRule<divide_reals>;
    case kRcp: return is_coarse ? on_upper_word<reciprocal> : kRule<reciprocal>;
    case kSqrt: return kRule<root>;
    case kRsqrt: return is_coarse ? on_upper_word<reciprocal_root> : kRule<reciprocal_root>;
    case kSin: return kRule<sine>;
    case kCos: return kRule<cosine>;
    case kLg2: return kRule<logarithm>;
    case kEx2: return kRule<power>;
    case kTanh: return kRule<hyperbolic_tangent>;
    case kAbs: return kRule<magnitude>;
    case kNeg: return kRule<negate>;
    case kMin: return each_half<extreme<least>>;
    case kMax: return each_half<extreme<greatest>>;
    case kCopysign: return copy_sign;
    default: throw Unsupported{};
  }
  // clang-format on
}

}  // namespace

void decode_floating(Decoder& decoder) {
  const bool is_special = decoder.has("approx") || decoder.opcode() == kDiv ||
                          decoder.opcode() == kRcp || decoder.opcode() == kSqrt;
  Form form = decoder.form();
  form.mode =
      (decoder.has("NaN") ? kKeepsNan : 0) | (decoder.has("xorsign") ? kMultipliesSigns : 0);
  emit_rule(decoder, find_float_rule(decoder), form,
            is_special ? hardware::kSpecialFunctionLatency : hardware::kArithmeticLatency);
}

}  // namespace warpwatch::emulator
