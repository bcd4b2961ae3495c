// cvt.
#include <algorithm>
#include <cmath>

#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/floats.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lanewise.hpp"

namespace warpwatch::emulator {
namespace {

using ptx::Type;

/// `form.type` is the type converted to; `form.result` is that of the register, which may be wider.
double source_value(const Form& form, U64 bits) {
  return to_real(bits, form.inputs[0], form.flush && form.inputs[0] == Type::kF32);
}

double round_to_whole(double value, Rounding rounding) {
  if (rounding == Rounding::kNearest) return std::nearbyint(value);
  if (rounding == Rounding::kToZero) return std::trunc(value);
  return rounding == Rounding::kDown ? std::floor(value) : std::ceil(value);
}

U64 clamp_integer(const Form& form, const Inputs& in) {
  return saturate(number(in.a, form.inputs[0]), form.type);
}

U64 float_to_integer(const Form& form, const Inputs& in) {
  const double value = source_value(form, in.a);
  if (std::isnan(value)) {
    const bool gives_top_bit = form.inputs[0] == Type::kF64 || bits_in(form.type) == 64;
    return gives_top_bit ? extend(U64{1} << (bits_in(form.type) - 1), form.type) : 0;
  }
  const double whole = std::clamp(round_to_whole(value, form.rounding), -0x1p65, 0x1p65);
  return saturate(static_cast<Int128>(whole), form.type);
}

U64 integer_to_float(const Form& form, const Inputs& in) {
  const bool is_signed = ptx::is_signed(form.inputs[0]);
  const auto as = [&]<typename Real>(Real) {
    return is_signed ? static_cast<Real>(static_cast<S64>(in.a)) : static_cast<Real>(in.a);
  };
  // A long double holds any 64-bit integer, so the result is rounded once.
  const long double exact = as(0.0L);
  const double near = as(0.0);
  return from_real(
      form.type == Type::kF64 ? near : keep_inexact(near, static_cast<double>(exact - near)), form);
}

U64 float_to_float(const Form& form, const Inputs& in) {
  const double value = source_value(form, in.a);
  Form result = form;
  result.flush &= form.type == Type::kF32;
  if (std::isnan(value) && !form.saturate) {
    // A double's NaN keeps its sign and the top of its payload. Flushing makes a single's
    // canonical.
    const bool from_double = form.inputs[0] == Type::kF64;
    if (from_double && form.type == Type::kF32) {
      return std::bit_cast<U32>(static_cast<float>(value));
    }
    if (from_double && form.type == Type::kF16) {
      return (in.a >> 48 & 0x8000) | 0x7e00 | (in.a >> 42 & 0x1ff);
    }
    if (from_double && form.type == Type::kBf16) {
      return (in.a >> 48 & 0x8000) | 0x7fc0 | (in.a >> 45 & 0x3f);
    }
    // These two only move bits.
    if (form.inputs[0] == Type::kBf16 && form.type == Type::kF32) return (in.a & 0xffff) << 16;
    if (form.rounding == Rounding::kAway) return (in.a & 0xffffe000) - (form.finite ? 0x2000 : 0);
    if (form.flush && form.type == Type::kF64) return 0x7fffffffe0000000;
  }
  return from_real(form.mode != 0 ? round_to_whole(value, form.rounding) : value, result);
}

/// From a pair, or from two floats of which the first becomes the upper half.
U64 floats_to_pair(const Form& form, const Inputs& in) {
  const Form each = half_form(form);
  const bool from_pair = ptx::is_pair(form.inputs[0]);
  const U64 upper = from_pair ? in.a >> bits_in(each.inputs[0]) : in.a,
            lower = from_pair ? in.a : in.b;
  return float_to_float(each, {upper}) << bits_in(each.type) | float_to_float(each, {lower});
}

/// Truncates and saturates, and gives 0 for a NaN.
S32 to_word(float value) {
  const S32 clamped =
      static_cast<S32>(value == value ? std::clamp(value, -0x1p31F, 0x1.fffffep30F) : 0);
  return value >= 0x1p31F ? INT32_MAX : clamped;
}

const Arithmetic* vectorised_conversion(const Form& form) {
  const auto converts = [&](Type to, Type from, Rounding rounding = Rounding::kNearest) {
    return form.result == to && form.inputs[0] == from && form.rounding == rounding;
  };
  if (form.flush) return nullptr;
  if (form.saturate) {
    if (!converts(Type::kF32, Type::kF32) || form.mode != 0) return nullptr;
    return lanewise([](float a) { return a > 0 ? std::min(a, 1.F) : 0; });
  }
  if (converts(Type::kS32, Type::kF32, Rounding::kToZero)) {
    return lanewise([](float a) { return to_word(a); });
  }
  if (converts(Type::kS32, Type::kF32)) {
    return lanewise([](float a) { return to_word(std::nearbyint(a)); });
  }
  if (converts(Type::kF32, Type::kS32)) {
    return lanewise([](S32 a) { return static_cast<float>(a); });
  }
  if (converts(Type::kF32, Type::kU32)) {
    return lanewise([](U32 a) { return static_cast<float>(a); });
  }
  if (converts(Type::kF64, Type::kS32)) return lanewise([](S32 a) -> double { return a; });
  if (converts(Type::kF64, Type::kF32)) return lanewise([](float a) -> double { return a; });
  if (converts(Type::kF32, Type::kF64)) {
    return lanewise([](double a) { return static_cast<float>(a); });
  }
  return nullptr;
}

/// `cvt.pack.sat`: two clamped values side by side, below what fits of a third.
U64 clamp_and_pack(const Form& form, const Inputs& in) {
  const std::uint32_t bits = bits_in(form.type);
  const auto part = [&](U64 value) {
    return saturate(number(value, Type::kS32), form.type) & low_bits(bits);
  };
  return (in.c << bits | part(in.a)) << bits | part(in.b);
}

}  // namespace

void decode_conversion(Decoder& decoder) {
  const Type to = decoder.type(0), from = decoder.type(1);

  const bool is_wide = decoder.is_wide_register(decoder.operand(0));
  Form form = decoder.form();
  form.inputs.fill(from);
  form.mode = decoder.choice({"rni", "rzi", "rmi", "rpi"}) < 4;
  if (!ptx::is_float(to) && is_wide) form.result = Type::kB64;

  if (decoder.has("pack")) return emit_rule(decoder, clamp_and_pack, form);
  if (ptx::is_pair(to)) return emit_rule(decoder, floats_to_pair, form);
  if (const Arithmetic* const arithmetic = vectorised_conversion(form)) {
    decoder.emit(arithmetic, decoder.destination(), {decoder.source(1, from)});
  } else if (ptx::is_float(from)) {
    emit_rule(decoder, ptx::is_float(to) ? float_to_float : float_to_integer, form);
  } else if (ptx::is_float(to) || form.saturate) {
    emit_rule(decoder, ptx::is_float(to) ? integer_to_float : clamp_integer, form);
  } else if (bits_in(to) <= bits_in(from)) {
    emit_extract(decoder, decoder.destination(), is_wide, decoder.source(1, from), 0, to);
  } else {
    const Slot out = decoder.destination();
    emit_extract(decoder, out, is_wide, decoder.source(1, from), 0, from);
    if (bits_in(to) < (is_wide ? 64 : 32)) emit_extract(decoder, out, is_wide, out, 0, to);
  }
}

}  // namespace warpwatch::emulator
