// Integer and bit instructions, one lane at a time.
#include <algorithm>
#include <bit>

#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/instructions.hpp"

namespace warpwatch::emulator {
namespace {

using enum ptx::Opcode;
using ptx::Type;
using U64 = std::uint64_t;
__extension__ using UInt128 = unsigned __int128;

enum ProductPart : std::uint8_t { kLow, kHigh, kWide };

U64 fit(Int128 value, const Form& form) {
  return form.saturate ? saturate(value, form.type) : static_cast<U64>(value);
}

U64 product(const Form& form, U64 a, U64 b) {
  const UInt128 whole = static_cast<UInt128>(number(a, form.type)) * number(b, form.type);
  return form.mode == kHigh ? whole >> bits_in(form.type) : whole;
}

U64 multiply_add(const Form& form, const Inputs& in) {
  return fit(number(product(form, in.a, in.b), form.type) + number(in.c, form.type), form);
}

U64 multiply_add_24(const Form& form, const Inputs& in) {
  const bool is_signed = ptx::is_signed(form.type);
  const U64 whole = extend(in.a, 24, is_signed) * extend(in.b, 24, is_signed);
  const U64 part = extend(form.mode == kHigh ? whole >> 16 : whole, form.type);
  return fit(number(part, form.type) + number(in.c, form.type), form);
}

U64 divide(const Form& form, const Inputs& in) {
  if (in.b == 0) return ~U64{0};
  return ptx::is_signed(form.type) ? number(in.a, form.type) / number(in.b, form.type)
                                   : in.a / in.b;
}

U64 remainder(const Form& form, const Inputs& in) {
  return in.b == 0 ? ~U64{0} : in.a - divide(form, in) * in.b;
}

U64 find_top_bit(const Form& form, const Inputs& in) {
  const U64 bits = number(in.a, form.type) < 0 ? ~in.a : in.a;
  if (bits == 0) return kTrue;
  const std::uint32_t place = std::bit_width(bits) - 1;
  return form.mode != 0 ? bits_in(form.type) - 1 - place : place;
}

U64 reverse_bits(const Form& form, const Inputs& in) {
  U64 reversed = 0;
  for (std::uint32_t bit = 0; bit < bits_in(form.type); ++bit) {
    reversed = reversed << 1 | (in.a >> bit & 1);
  }
  return reversed;
}

U64 extract_field(const Form& form, const Inputs& in) {
  const std::uint32_t first = in.b & 0xff, length = in.c & 0xff;
  if (length == 0) return 0;
  const U64 shifted = number(in.a, form.type) >> std::min(first, 64U);
  return extend(shifted, std::min(length, 64U), ptx::is_signed(form.type));
}

U64 insert_field(const Form&, const Inputs& in) {
  const std::uint32_t first = in.c & 0xff;
  if (first >= 64) return in.b;
  const U64 field = low_bits(in.d & 0xff) << first;
  return (in.b & ~field) | (in.a << first & field);
}

/// A count of bits for an instruction with `.wrap` (mode 0) or `.clamp`.
std::uint32_t bit_count(const Form& form, U64 count) {
  return form.mode == 0 ? count % 32 : std::min<U64>(count, 32);
}

U64 find_nth_set_bit(const Form&, const Inputs& in) {
  auto left = static_cast<std::int32_t>(in.c);
  if (left == 0) return in.b < 32 && (in.a >> in.b & 1) != 0 ? in.b : kTrue;
  const int step = left > 0 ? 1 : -1;
  for (U64 place = in.b; place < 32; place += step) {
    if ((in.a >> place & 1) == 0) continue;
    left -= step;
    if (left == 0) return place;
  }
  return kTrue;
}

U64 look_up_logic(const Form&, const Inputs& in) {
  U64 result = 0;
  for (int row = 0; row < 8; ++row) {
    if ((in.d >> row & 1) == 0) continue;
    result |= (row & 4 ? in.a : ~in.a) & (row & 2 ? in.b : ~in.b) & (row & 1 ? in.c : ~in.c);
  }
  return result;
}

U64 permute_bytes(const Form& form, const Inputs& in) {
  // The selectors that f4e, b4e, rc8, ecl, ecr and rc16 stand for.
  constexpr std::uint16_t kSelectors[][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  const U64 selectors = form.mode < std::size(kSelectors) ? kSelectors[form.mode][in.c % 4] : in.c;
  U64 result = 0;
  for (int nth = 0; nth < 4; ++nth) {
    const U64 selector = selectors >> 4 * nth;
    const U64 byte = (in.b << 32 | in.a) >> 8 * (selector & 7) & 0xff;
    result |= ((selector & 8) == 0 ? byte : byte >= 0x80 ? 0xff : 0) << 8 * nth;
  }
  return result;
}

template <int kTerms>
U64 dot_product(const Form& form, const Inputs& in) {
  constexpr int kBits = 32 / kTerms;
  const U64 bytes = kTerms == 2 && form.mode == kHigh ? in.b >> 16 : in.b;
  U64 sum = in.c;
  for (int nth = 0; nth < kTerms; ++nth) {
    sum += extend(in.a >> kBits * nth, kBits, ptx::is_signed(form.inputs[0])) *
           extend(bytes >> 8 * nth, 8, ptx::is_signed(form.inputs[1]));
  }
  return sum;
}

bool is_less(const Form& form, const Inputs& in) {
  return number(in.a, form.type) < number(in.b, form.type);
}

template <bool kGreatest>
U64 integer_extreme(const Form& form, const Inputs& in) {
  const U64 chosen = is_less(form, in) == kGreatest ? in.b : in.a;
  return form.relu && number(chosen, form.type) < 0 ? 0 : chosen;
}

Rule find_rule(const Decoder& decoder) {
  using F = const Form&;
  using In = const Inputs&;
  // clang-format off
  switch (decoder.opcode()) {
    case kAdd: return [](F f, In in) { return fit(number(in.a, f.type) + number(in.b, f.type), f); };
    case kSub: return [](F f, In in) { return fit(number(in.a, f.type) - number(in.b, f.type), f); };
    case kMul: case kMad: return multiply_add;
    case kMul24: case kMad24: return multiply_add_24;
    case kDiv: return divide;
    case kRem: return remainder;
    case kSad: return [](F f, In in) { return in.c + (is_less(f, in) ? in.b - in.a : in.a - in.b); };
    case kAbs: return [](F f, In in) { return number(in.a, f.type) < 0 ? 0 - in.a : in.a; };
    case kNeg: return [](F, In in) { return 0 - in.a; };
    case kMin: return integer_extreme<false>;
    case kMax: return integer_extreme<true>;
    case kNot: return [](F, In in) { return ~in.a; };
    case kCnot: return [](F, In in) -> U64 { return in.a == 0; };
    case kShr: return [](F f, In in) -> U64 { return number(in.a, f.type) >> std::min<U64>(in.b, 64); };
    case kPopc: return [](F, In in) -> U64 { return std::popcount(in.a); };
    case kClz: return [](F f, In in) -> U64 { return bits_in(f.type) - std::bit_width(in.a); };
    case kBfind: return find_top_bit;
    case kFns: return find_nth_set_bit;
    case kBrev: return reverse_bits;
    case kBfe: return extract_field;
    case kBfi: return insert_field;
    case kBmsk: return [](F f, In in) { return low_bits(bit_count(f, in.b)) << bit_count(f, in.a); };
    case kSzext: return [](F f, In in) { return extend(in.a, bit_count(f, in.b), is_signed(f.type)); };
    case kShf:
      if (decoder.has("l")) return [](F f, In in) { return (in.b << 32 | in.a) << bit_count(f, in.c) >> 32; };
      return [](F f, In in) { return (in.b << 32 | in.a) >> bit_count(f, in.c); };
    case kLop3: return look_up_logic;
    case kPrmt: return permute_bytes;
    case kDp2a: return dot_product<2>;
    case kDp4a: return dot_product<4>;
    default: throw Unsupported{};
  }
  // clang-format on
}

Form find_form(const Decoder& decoder) {
  Form form = decoder.form();
  form.mode = decoder.choice({"hi", "clamp", "shiftamt"}) < 3;
  if (decoder.has("wide")) {
    form.result = form.inputs[2] = static_cast<Type>(static_cast<int>(form.type) + 1);
  }
  // clang-format off
  switch (decoder.opcode()) {
    case kPopc: case kClz: case kBfind: form.result = Type::kU32; break;
    case kShr: case kSzext: case kBfe: form.inputs[1] = form.inputs[2] = Type::kU32; break;
    case kBfi: form.inputs[2] = form.inputs[3] = Type::kU32; break;
    case kDp2a: case kDp4a: form.inputs[1] = decoder.type(1); break;
    case kPrmt: form.mode = decoder.choice({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}); break;
    default: break;
  }
  // clang-format on
  return form;
}

/// The sum of `add.cc`, `subc`, `madc` and their kin, with room for its carry. `d` is the flag.
UInt128 sum_with_carry(const Form& form, const Inputs& in) {
  const U64 word = low_bits(bits_in(form.type));
  return UInt128{product(form, in.a, in.b) & word} + (in.c & word) + in.d;
}

// All are decoded as a * b + c + carry. As on the GPU, a subtraction adds the complement, so its
// flag is set when it did not borrow.
void decode_with_carry(Decoder& decoder) {
  const ptx::Opcode opcode = decoder.opcode();
  const bool multiplies = opcode == kMad || opcode == kMadc;
  const bool subtracts = opcode == kSub || opcode == kSubc;
  Form form = find_form(decoder);
  form.inputs[3] = Type::kU32;
  const Slot a = decoder.source(1), b = multiplies ? decoder.source(2) : decoder.constant(1);
  Slot c = decoder.source(multiplies ? 3 : 2);
  if (subtracts) {
    c = emit_rule(
        decoder, [](const Form&, const Inputs& in) { return ~in.a; }, form, decoder.scratch(), {c},
        0);
  }
  const bool takes_carry = opcode == kAddc || opcode == kSubc || opcode == kMadc;
  const Slot carry = takes_carry ? kCarrySlot : decoder.constant(subtracts);
  const Slot next_carry = emit_rule(
      decoder,
      [](const Form& f, const Inputs& in) -> U64 {
        return sum_with_carry(f, in) >> bits_in(f.type);
      },
      form, decoder.scratch(), {a, b, c, carry}, 0);
  emit_rule(decoder, [](const Form& f, const Inputs& in) -> U64 { return sum_with_carry(f, in); },
            form, decoder.destination(), {a, b, c, carry});
  if (decoder.has("cc")) emit_copy(decoder, kCarrySlot, next_carry);
}

}  // namespace

void decode_integer(Decoder& decoder) {
  const ptx::Opcode opcode = decoder.opcode();
  if (decoder.has("cc") || opcode == kAddc || opcode == kSubc || opcode == kMadc) {
    return decode_with_carry(decoder);
  }
  emit_rule(decoder, find_rule(decoder), find_form(decoder));
}

}  // namespace warpwatch::emulator
