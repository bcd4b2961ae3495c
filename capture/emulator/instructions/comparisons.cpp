// setp, set, slct and testp.
#include <cmath>

#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/floats.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lanewise.hpp"

namespace warpwatch::emulator {
namespace {

using ptx::Type;

/// A comparison is the set of outcomes for which it holds.
enum Outcome : std::uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

std::uint8_t outcomes_of(const Decoder& decoder) {
  // A name's place in this list is its set.
  const std::uint8_t outcomes = decoder.choice(
      {"",    "lt",  "eq",  "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu",
       "gtu", "neu", "geu", "",   "",   "lo", "",   "ls",  "hi",  "",    "hs"});
  if (outcomes > 22) throw Unsupported{};
  return outcomes % 16;
}

U64 compare(const Form& form, const Inputs& in) {
  const auto outcome = [](auto a, auto b) {
    return a < b ? kLess : a == b ? kEqual : a > b ? kGreater : kUnordered;
  };
  const Outcome found =
      ptx::is_float(form.type)
          ? outcome(to_real(in.a, form.type, form.flush), to_real(in.b, form.type, form.flush))
          : outcome(number(in.a, form.type), number(in.b, form.type));
  return (form.mode & found) != 0 ? kTrue : 0;
}

template <typename T>
const Arithmetic* comparer(std::uint8_t outcomes) {
  const auto test = [](T a, T b, U32 if_less, U32 if_equal, U32 if_greater, U32 if_unordered) {
    const auto all = [](bool holds) { return holds ? kTrue : 0; };
    const U32 less = all(a < b), equal = all(a == b), greater = all(a > b);
    const U32 ordered = (less & if_less) | (equal & if_equal) | (greater & if_greater);
    if constexpr (std::is_integral_v<T>) return ordered;
    return ordered | (~(less | equal | greater) & if_unordered);
  };
  const bool tells_order = ((outcomes & kLess) != 0) != ((outcomes & kGreater) != 0);
  return std::is_integral_v<T> && tells_order ? lanewise<Law::kMonotonic>(test) : lanewise(test);
}

const Arithmetic* vectorised_comparer(Type type, std::uint8_t outcomes) {
  // clang-format off
  switch (type) {
    case Type::kB32: case Type::kU32: return comparer<U32>(outcomes);
    case Type::kB64: case Type::kU64: return comparer<U64>(outcomes);
    case Type::kS32: return comparer<S32>(outcomes);
    case Type::kS64: return comparer<S64>(outcomes);
    case Type::kF32: return comparer<float>(outcomes);
    case Type::kF64: return comparer<double>(outcomes);
    default: return nullptr;
  }
  // clang-format on
}

Slot emit_compare(Decoder& decoder, Slot out, Type type, std::uint8_t outcomes, Slot a, Slot b) {
  const bool flush = decoder.has("ftz");
  if (const Arithmetic* const arithmetic = flush ? nullptr : vectorised_comparer(type, outcomes)) {
    const auto holds = [&](Outcome outcome) {
      return decoder.constant((outcomes & outcome) != 0 ? kTrue : 0);
    };
    decoder.emit(arithmetic, out,
                 {a, b, holds(kLess), holds(kEqual), holds(kGreater), holds(kUnordered)});
    return out;
  }
  return emit_rule(decoder, compare,
                   {.type = type, .inputs = {type, type}, .flush = flush, .mode = outcomes}, out,
                   {a, b});
}

/// Compares operands 1 and 2, or one half of each.
Slot emit_test(Decoder& decoder, Slot out, Type type, bool upper_half = false) {
  const auto input = [&](std::size_t nth) {
    const Slot slot = decoder.source(nth, type);
    return upper_half ? emit_extract(decoder, decoder.scratch(), false, slot, 16, Type::kB16)
                      : slot;
  };
  const Slot a = input(1), b = input(2);
  return emit_compare(decoder, out, ptx::element_of(type), outcomes_of(decoder), a, b);
}

/// Joins a result with the predicate in operand 3, if there is one.
Slot emit_combined(Decoder& decoder, Slot result) {
  if (decoder.operand_count() < 4) return result;
  return emit_logic(decoder, static_cast<Logic>(decoder.choice({"and", "or", "xor"})), result,
                    result, decoder.source(3, Type::kPred));
}

void decode_setp(Decoder& decoder) {
  const ptx::Operand& result = decoder.operand(0);
  const bool is_pair = result.kind == ptx::OperandKind::kPair;
  if (!is_pair && decoder.operand_count() == 3) {
    emit_test(decoder, decoder.destination(), decoder.type());
    return;
  }
  const Slot first = emit_test(decoder, decoder.scratch(), decoder.type());
  const Slot second = ptx::is_pair(decoder.type())
                          ? emit_test(decoder, decoder.scratch(), decoder.type(), true)
                          : emit_not(decoder, decoder.scratch(), first);
  emit_combined(decoder, first);
  emit_combined(decoder, second);
  emit_copy(decoder, decoder.destination(is_pair ? result.elements[0] : result), first);
  if (is_pair) emit_copy(decoder, decoder.destination(result.elements[1]), second);
}

void decode_set(Decoder& decoder) {
  const Type result = decoder.type(0), compared = decoder.type(1);
  const U32 truth =
      ptx::is_float(result) ? from_real(1, {.result = ptx::element_of(result)}) : kTrue;
  const auto value = [&](bool upper_half) {
    const Slot holds =
        emit_combined(decoder, emit_test(decoder, decoder.scratch(), compared, upper_half));
    return emit_logic(decoder, Logic::kAnd, holds, holds, decoder.constant(truth));
  };
  const Slot low = value(false);
  if (ptx::is_pair(compared)) emit_append(decoder, low, low, 16, value(true));
  emit_copy(decoder, decoder.destination(), low);
}

void decode_slct(Decoder& decoder) {
  const Slot first = emit_compare(decoder, decoder.scratch(), decoder.type(1), kEqual | kGreater,
                                  decoder.source(3, decoder.type(1)), decoder.constant(0));
  const Slot a = decoder.source(1), b = decoder.source(2);
  emit_select(decoder, decoder.destination(), a, b, first, bits_in(decoder.type()) == 64);
}

U64 test_class(const Form& form, const Inputs& in) {
  const double value = to_real(in.a, form.type, false);
  const bool is_subnormal = value != 0 && to_real(in.a, form.type, true) == 0;
  const bool answers[] = {std::isfinite(value),
                          std::isinf(value),
                          !std::isnan(value),
                          std::isnan(value),
                          std::isfinite(value) && !is_subnormal,
                          is_subnormal};
  return answers[form.mode] ? kTrue : 0;
}

}  // namespace

void decode_comparison(Decoder& decoder) {
  if (decoder.opcode() == ptx::Opcode::kSetp) return decode_setp(decoder);
  if (decoder.opcode() == ptx::Opcode::kSet) return decode_set(decoder);
  if (decoder.opcode() == ptx::Opcode::kSlct) return decode_slct(decoder);
  Form form = decoder.form();
  form.result = Type::kPred;
  form.mode = decoder.choice({"finite", "infinite", "number", "notanumber", "normal"});
  emit_rule(decoder, test_class, form);
}

}  // namespace warpwatch::emulator
