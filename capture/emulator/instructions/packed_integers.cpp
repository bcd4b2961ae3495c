// Integers side by side in one word, and the video instructions.
#include <algorithm>

#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lanewise.hpp"

namespace warpwatch::emulator {
namespace {

/// `vabsdiff2` and `vabsdiff4`: the only packed video instructions that nvcc does not spell out.
template <int kParts>
U64 packed_distances(const Form& form, const Inputs& in) {
  constexpr int kBits = 32 / kParts;
  const bool sums = form.mode != 0;
  U64 result = sums ? in.c : 0;
  for (int shift = 0; shift < 32; shift += kBits) {
    const U64 a = in.a >> shift & low_bits(kBits), b = in.b >> shift & low_bits(kBits);
    result += (std::max(a, b) - std::min(a, b)) << (sums ? 0 : shift);
  }
  return result;
}

enum IntegerStep : std::uint8_t { kPlus, kLeast, kMost, kMinus, kDistance, kIntegerSteps };

Int128 take_step(int step, Int128 a, Int128 b) {
  const Int128 results[] = {
      a + b, std::min(a, b), std::max(a, b), a - b, std::max(a, b) - std::min(a, b), a};
  return results[step];
}

U64 on_short_pairs(const Form& form, const Inputs& in) {
  U64 result = 0;
  for (const int shift : {0, 16}) {
    const auto half = [&](U64 pair) { return number(extend(pair >> shift, form.type), form.type); };
    const Int128 value = take_step(form.mode, half(in.a), half(in.b));
    result |= static_cast<U64>(form.relu && value < 0 ? 0 : value & 0xffff) << shift;
  }
  return result;
}

/// `mode` has the instruction's step in its low half and the one that takes in `c` above it.
U64 on_video_words(const Form& form, const Inputs& in) {
  Int128 value =
      take_step(form.mode % 16, number(in.a, form.inputs[0]), number(in.b, form.inputs[1]));
  if (form.saturate) value = std::clamp(value, lowest(form.type), highest(form.type));
  // As measured: a sum or a difference wraps to a signed word, and is compared at 64 bits.
  if (!form.saturate && (form.mode % 16 == kPlus || form.mode % 16 == kMinus)) {
    const auto wrapped = static_cast<S64>(static_cast<S32>(value));
    value = ptx::is_signed(form.type) ? Int128{wrapped} : Int128{static_cast<U64>(wrapped)};
  }
  return take_step(form.mode / 16, value, number(in.c, form.type));
}

}  // namespace

void decode_short_pairs(Decoder& decoder) {
  Form form{.type = decoder.has("s16x2") ? ptx::Type::kS16 : ptx::Type::kU16,
            .relu = decoder.has("relu")};
  form.inputs.fill(ptx::Type::kB32);
  form.mode = decoder.opcode() == ptx::Opcode::kAdd   ? kPlus
              : decoder.opcode() == ptx::Opcode::kMin ? kLeast
                                                      : kMost;
  emit_rule(decoder, on_short_pairs, form);
}

void decode_video(Decoder& decoder) {
  constexpr std::string_view kNames[] = {"vadd.", "vmin.", "vmax.", "vsub.", "vabsdiff."};
  std::string_view mnemonic = decoder.instruction().mnemonic;
  Form form = decoder.form();
  const auto* name = std::ranges::find_if(
      kNames, [&](std::string_view start) { return mnemonic.starts_with(start); });
  if (name != std::end(kNames)) {
    const std::uint8_t second = decoder.choice({"add", "min", "max"});
    if (second > kMost && decoder.operand_count() > 3) throw Unsupported{};
    form.inputs = {decoder.type(1), decoder.type(2), form.type};
    form.mode = (name - kNames) + 16 * (second > kMost ? std::uint8_t{kIntegerSteps} : second);
    return emit_rule(decoder, on_video_words, form);
  }
  form.mode = mnemonic.ends_with(".add");
  if (form.mode != 0) mnemonic.remove_suffix(4);
  if (mnemonic == "vabsdiff2.u32.u32.u32") return emit_rule(decoder, packed_distances<2>, form);
  if (mnemonic == "vabsdiff4.u32.u32.u32") return emit_rule(decoder, packed_distances<4>, form);
  throw Unsupported{};
}

}  // namespace warpwatch::emulator
