#include "capture/emulator/instructions/floats.hpp"

#include <xmmintrin.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace warpwatch::emulator {
namespace {

using ptx::Type;

constexpr std::uint32_t kFloatNan = 0x7fffffff;
constexpr float kLeastNormalFloat = std::numeric_limits<float>::min();
/// A tf32 lies in a float's bits, and leaves these low ones out.
constexpr int kTf32Padding = 13;

struct FloatFormat {
  int exponent_bits = 0, fraction_bits = 0;
  /// Without one, only the highest code is no number.
  bool has_infinity = true;

  int least_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
  std::uint64_t sign() const { return std::uint64_t{1} << (exponent_bits + fraction_bits); }
  std::uint64_t exponent_mask() const { return sign() - (std::uint64_t{1} << fraction_bits); }
  std::uint64_t nan() const { return sign() - 1; }
  std::uint64_t largest() const { return (has_infinity ? exponent_mask() : nan()) - 1; }
};

FloatFormat format_of(Type type) {
  // clang-format off
  switch (type) {
    case Type::kF16: return {5, 10};
    case Type::kBf16: return {8, 7};
    case Type::kTf32: return {8, 10};
    case Type::kE4m3: return {4, 3, false};
    case Type::kE5m2: return {5, 2};
    case Type::kF32: return {8, 23};
    default: return {11, 52};
  }
  // clang-format on
}

double narrow_to_real(std::uint64_t bits, FloatFormat format) {
  const std::uint64_t code = bits & format.nan(), one = std::uint64_t{1} << format.fraction_bits;
  const int biased = static_cast<int>(code >> format.fraction_bits);
  double magnitude =
      static_cast<double>((code & (one - 1)) + (biased == 0 ? 0 : one)) *
      power_of_two(std::max(biased, 1) - 1 + format.least_exponent() - format.fraction_bits);
  if (code > format.largest()) {
    magnitude = format.has_infinity && (code & (one - 1)) == 0 ? HUGE_VAL : std::nan("");
  }
  return (bits & format.sign()) != 0 ? -magnitude : magnitude;
}

std::uint64_t real_to_narrow(double value, FloatFormat format, const Form& form) {
  if (std::isnan(value)) return format.nan();
  const std::uint64_t sign = std::signbit(value) ? format.sign() : 0;
  if (std::isinf(value)) return sign | (format.largest() + (form.finite ? 0 : 1));

  const int own_exponent =
      static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 52 & 0x7ff) - 1023;
  const int exponent = std::max(own_exponent, format.least_exponent());
  const double scaled = value * power_of_two(format.fraction_bits - exponent);
  const double steps =
      form.rounding == Rounding::kAway ? std::round(scaled) : std::nearbyint(scaled);
  // A carry out of the fraction lands in the exponent, as it should.
  const std::uint64_t bits =
      (std::uint64_t(exponent - format.least_exponent()) << format.fraction_bits) +
      static_cast<std::uint64_t>(std::abs(steps));
  const bool may_overflow = !form.finite && form.rounding != Rounding::kToZero &&
                            form.rounding != (sign != 0 ? Rounding::kUp : Rounding::kDown);
  return sign | std::min(bits, format.largest() + (may_overflow ? 1 : 0));
}

std::uint64_t rounded_bits(double value, const Form& form) {
  if (form.result == Type::kF64) return std::bit_cast<std::uint64_t>(value);
  if (form.result == Type::kF32) {
    return std::isnan(value) ? kFloatNan : std::bit_cast<std::uint32_t>(static_cast<float>(value));
  }
  return real_to_narrow(value, format_of(form.result), form)
         << (form.result == Type::kTf32 ? kTf32Padding : 0);
}

/// Whether a value is below the normal range once rounded to full precision, as its double is.
bool is_tiny(double value, const Form& form) {
  const double least =
      form.result == Type::kF32 ? kLeastNormalFloat : std::ldexp(1, least_exponent(form.result));
  return std::abs(value) < least &&
         std::abs(to_real(rounded_bits(2 * value, form), form.result, false)) < 2 * least;
}

}  // namespace

int least_exponent(Type type) { return format_of(type).least_exponent(); }

double to_real(std::uint64_t bits, Type type, bool flush) {
  if (type == Type::kF32) {
    const auto single = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return flush && std::abs(single) < kLeastNormalFloat ? std::copysign(0.0F, single) : single;
  }
  if (type == Type::kF64 && !flush) return std::bit_cast<double>(bits);
  const FloatFormat format = format_of(type);
  if (type == Type::kTf32) bits >>= kTf32Padding;
  if (flush && (bits & format.exponent_mask()) == 0) bits &= format.sign();
  return type == Type::kF64 ? std::bit_cast<double>(bits) : narrow_to_real(bits, format);
}

std::uint64_t from_real(double value, const Form& form) {
  if (form.saturate) value = value > 0 ? std::min(value, 1.0) : 0;
  if (form.relu && value <= 0) value = 0;
  if (form.flush && is_tiny(value, form)) value = std::copysign(0.0, value);
  return rounded_bits(value, form);
}

double keep_inexact(double value, double error) {
  const bool is_odd = (std::bit_cast<std::uint64_t>(value) & 1) != 0;
  return is_odd || !std::isfinite(value) || error == 0 ? value
                                                       : std::nextafter(value, error * HUGE_VAL);
}

// `fesetround` would also set the x87's mode, which takes several times as long.
RoundingScope::RoundingScope(Rounding rounding) : changed_(rounding != Rounding::kNearest) {
  constexpr int kModes[] = {_MM_ROUND_NEAREST, _MM_ROUND_TOWARD_ZERO, _MM_ROUND_DOWN, _MM_ROUND_UP,
                            _MM_ROUND_NEAREST};
  if (changed_) _MM_SET_ROUNDING_MODE(kModes[static_cast<int>(rounding)]);
}

RoundingScope::~RoundingScope() {
  if (changed_) _MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST);
}

Form half_form(Form form) {
  form.type = form.result = ptx::element_of(form.type);
  for (Type& input : form.inputs) input = ptx::element_of(input);
  return form;
}

}  // namespace warpwatch::emulator
