#include "capture/emulator/instructions/floats.hpp"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>

namespace warpwatch::emulator {
namespace {

using ptx::Type;

constexpr int kHalfFractionBits = 10, kHalfLeastExponent = -14;
constexpr std::uint16_t kHalfSign = 0x8000, kHalfInfinity = 0x7c00, kHalfNan = 0x7fff;
constexpr std::uint32_t kFloatNan = 0x7fffffff;

double half_to_real(std::uint16_t bits) {
  const int biased = (bits & ~kHalfSign) >> kHalfFractionBits, fraction = bits & 0x3ff;
  double magnitude = std::ldexp(biased == 0 ? fraction : fraction + 0x400,
                                std::max(biased, 1) - 1 + kHalfLeastExponent - kHalfFractionBits);
  if (biased == 31) magnitude = fraction == 0 ? HUGE_VAL : std::nan("");
  return (bits & kHalfSign) != 0 ? -magnitude : magnitude;
}

std::uint16_t real_to_half(double value, Rounding rounding) {
  if (std::isnan(value)) return kHalfNan;
  const std::uint16_t sign = std::signbit(value) ? kHalfSign : 0;
  if (std::isinf(value)) return sign | kHalfInfinity;
  const int exponent = std::max(std::ilogb(value), kHalfLeastExponent);
  const double steps = std::abs(std::nearbyint(std::ldexp(value, kHalfFractionBits - exponent)));
  // A carry out of the fraction lands in the exponent, as it should.
  const int bits = ((exponent - kHalfLeastExponent) << kHalfFractionBits) + static_cast<int>(steps);
  const bool may_overflow =
      rounding == Rounding::kNearest || rounding == (sign != 0 ? Rounding::kDown : Rounding::kUp);
  return sign | std::min(bits, may_overflow ? int{kHalfInfinity} : kHalfInfinity - 1);
}

std::uint32_t real_to_float(double value) {
  return std::isnan(value) ? kFloatNan : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

std::uint64_t flushed(std::uint64_t bits, Type type) {
  if (type == Type::kF16) return (bits & kHalfInfinity) == 0 ? bits & kHalfSign : bits;
  if (type == Type::kF32) return (bits & 0x7f800000) == 0 ? bits & 0x80000000 : bits;
  return (bits >> 52 & 0x7ff) == 0 ? bits >> 63 << 63 : bits;
}

std::uint64_t rounded_bits(double value, const Form& form) {
  if (form.result == Type::kF32) return real_to_float(value);
  if (form.result == Type::kF16) return real_to_half(value, form.rounding);
  return std::bit_cast<std::uint64_t>(value);
}

/// Whether a value is below the normal range once rounded to full precision, as its double is.
bool is_tiny(double value, const Form& form) {
  const double least = form.result == Type::kF32   ? 0x1p-126
                       : form.result == Type::kF16 ? 0x1p-14
                                                   : 0x1p-1022;
  return std::abs(value) < least &&
         std::abs(to_real(rounded_bits(2 * value, form), form.result, false)) < 2 * least;
}

}  // namespace

double to_real(std::uint64_t bits, Type type, bool flush) {
  if (flush) bits = flushed(bits, type);
  if (type == Type::kF32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return type == Type::kF64 ? std::bit_cast<double>(bits) : half_to_real(bits);
}

std::uint64_t from_real(double value, const Form& form) {
  if (form.saturate) value = value > 0 ? std::min(value, 1.0) : 0;
  if (form.flush && is_tiny(value, form)) value = std::copysign(0.0, value);
  return rounded_bits(value, form);
}

RoundingScope::RoundingScope(Rounding rounding) : changed_(rounding != Rounding::kNearest) {
  constexpr int kModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  if (changed_) std::fesetround(kModes[static_cast<int>(rounding)]);
}

RoundingScope::~RoundingScope() {
  if (changed_) std::fesetround(FE_TONEAREST);
}

Form half_form(Form form) {
  form.type = form.result = Type::kF16;
  form.inputs.fill(Type::kF16);
  return form;
}

}  // namespace warpwatch::emulator
