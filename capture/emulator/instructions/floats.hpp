// Floating-point values of every precision as a GPU reads and writes them.
#pragma once

#include <bit>
#include <cstdint>

#include "capture/emulator/machine/program.hpp"

namespace warpwatch::emulator {

/// For the exponents of normal doubles. It is far quicker than `ldexp`.
inline double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(1023 + exponent) << 52);
}

/// The value of a float of any type. With `flush`, a subnormal one is a zero of its sign.
double to_real(std::uint64_t bits, ptx::Type type, bool flush);

/// Rounds to `form.result` in the CPU's mode, then flushes and saturates as the form says.
std::uint64_t from_real(double value, const Form& form);

/// Makes the CPU round this way for a while. Every rule runs inside one, for its form.
class RoundingScope {
 public:
  explicit RoundingScope(Rounding rounding);
  RoundingScope(const RoundingScope&) = delete;
  RoundingScope& operator=(const RoundingScope&) = delete;
  ~RoundingScope();

 private:
  bool changed_;
};

/// The exponent of the least normal number of a type.
int least_exponent(ptx::Type type);

/// A double that is not exact, moved to an odd neighbour, so that rounding it again to a narrower
/// type gives what rounding once would. `error` is what the exact value has more.
double keep_inexact(double value, double error);

/// The form of an instruction on pairs, for one element of each.
Form half_form(Form form);

/// Applies a rule for one value to both halves of a pair, and to any other type as it is.
template <Rule kRule>
std::uint64_t each_half(const Form& form, const Inputs& in) {
  if (!ptx::is_pair(form.type)) return kRule(form, in);
  const auto half = [&](int shift) {
    const auto part = [&](std::uint64_t pair) { return pair >> shift & 0xffff; };
    return (kRule(half_form(form), {part(in.a), part(in.b), part(in.c)}) & 0xffff) << shift;
  };
  return half(0) | half(16);
}

}  // namespace warpwatch::emulator
