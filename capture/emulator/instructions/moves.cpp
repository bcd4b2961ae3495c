// Moving, selecting, packing and unpacking bits, and converting addresses.
#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lane_events.hpp"
#include "capture/emulator/instructions/lanewise.hpp"
#include "capture/emulator/machine/block.hpp"

namespace warpwatch::emulator {
namespace {

using ptx::OperandKind;
using ptx::Type;

void decode_unpack(Decoder& decoder) {
  const std::vector<ptx::Operand>& parts = decoder.operand(0).elements;
  const std::uint32_t bits = bits_in(decoder.type()) / parts.size();
  const Slot whole = decoder.source(1);
  for (std::uint32_t nth = 0; nth < parts.size(); ++nth) {
    emit_extract(decoder, decoder.destination(parts[nth]), bits == 64, whole + nth * bits / 32,
                 nth * bits % 32,
                 bits == 64   ? Type::kB64
                 : bits == 32 ? Type::kB32
                              : Type::kB16);
  }
}

void decode_pack(Decoder& decoder) {
  const std::vector<ptx::Operand>& parts = decoder.operand(1).elements;
  const std::uint32_t bits = bits_in(decoder.type()) / parts.size();
  for (std::uint32_t nth = 0; nth < parts.size(); ++nth) {
    const Slot word = decoder.destination() + nth * bits / 32;
    const Slot part = decoder.source(parts[nth], Type::kB32);
    if (nth * bits % 32 == 0) {
      emit_copy(decoder, word, part, bits == 64);
    } else {
      emit_append(decoder, word, word, nth * bits % 32, part);
    }
  }
}

void decode_mov(Decoder& decoder) {
  if (const std::uint32_t size = decoder.instruction().vector_size; size != 1) {
    const std::vector<ptx::Operand>&to = decoder.operand(0).elements,
          &from = decoder.operand(1).elements;
    if (to.size() != size || from.size() != size) throw Unsupported{};
    std::vector<Slot> held;
    const bool is_wide = bits_in(decoder.type()) == 64;
    for (const ptx::Operand& element : from) {
      held.push_back(
          emit_copy(decoder, decoder.scratch(), decoder.source(element, decoder.type()), is_wide));
    }
    for (std::uint32_t nth = 0; nth < size; ++nth) {
      emit_copy(decoder, decoder.destination(to[nth]), held[nth], is_wide);
    }
    return;
  }
  if (decoder.operand(0).kind == OperandKind::kVector) return decode_unpack(decoder);
  if (decoder.operand(1).kind == OperandKind::kVector) return decode_pack(decoder);
  if (decoder.type() == Type::kB128) throw Unsupported{};
  emit_copy(decoder, decoder.destination(), decoder.source(1), bits_in(decoder.type()) == 64);
}

void decode_cvta(Decoder& decoder) {
  if (bits_in(decoder.type()) != 64) throw Unsupported{};
  const std::uint64_t window = window_of(decoder.instruction().space);
  const Slot from = decoder.source(1), to = decoder.destination();
  emit_copy(decoder, to, from, window == 0);
  if (window != 0) emit_copy(decoder, to + 1, decoder.constant(decoder.has("to") ? 0 : window) + 1);
}

ptx::StateSpace space_at(Block& block, U64 address) {
  using enum ptx::StateSpace;
  for (const ptx::StateSpace space : {kShared, kLocal, kParam}) {
    if (is_in_window(address, window_of(space))) return space;
  }
  return block.extent_at(address).space == trace::Space::kConstant ? kConst : kGlobal;
}

const Op* test_space(Warp& warp, const Op& op) {
  for (const int lane : Lanes{warp.mask()}) {
    const U64 address = warp.wide(op.in[0], lane);

    const bool is_in_space = static_cast<int>(space_at(warp.block(), address)) == op.immediate;
    warp.out(op.out[0])[lane] =
        is_in_space && (!is_in_another_block(address) || op.form.mode != 0) ? kTrue : 0;
  }
  return &op + 1;
}

void decode_isspacep(Decoder& decoder) {
  Op& op = decoder.emit(test_space, decoder.destination(), {decoder.source(1, Type::kU64)});
  op.immediate = static_cast<int>(decoder.instruction().space);
  op.form.mode = decoder.instruction().mnemonic.ends_with("::cluster");
}

}  // namespace

Slot emit_copy(Decoder& decoder, Slot out, Slot in, bool is_wide) {
  // A GPU's compiler removes nearly all moves, so they take no time.
  decoder.emit(lanewise<Law::kAdds>([](U32 a) { return a; }), out, {in}, 0);
  if (is_wide) emit_copy(decoder, out + 1, in + 1);
  return out;
}

Slot emit_select(Decoder& decoder, Slot out, Slot a, Slot b, Slot predicate, bool is_wide) {
  decoder.emit(lanewise([](U32 yes, U32 no, U32 which) { return (yes & which) | (no & ~which); }),
               out, {a, b, predicate});
  if (is_wide) emit_select(decoder, out + 1, a + 1, b + 1, predicate, false);
  return out;
}

Slot emit_extract(Decoder& decoder, Slot out, bool is_wide, Slot word, std::uint32_t first_bit,
                  Type type) {
  const std::uint32_t bits = bits_in(type);
  if (bits == 64) return emit_copy(decoder, out, word, is_wide);
  if (bits == 32) {
    emit_copy(decoder, out, word);
  } else {
    decoder.emit(lanewise([](U32 a, U32 shift, U32 kept, U32 sign) {
                   return ((a >> shift & kept) ^ sign) - sign;
                 }),
                 out,
                 {word, decoder.constant(first_bit), decoder.constant(low_bits(bits)),
                  decoder.constant(ptx::is_signed(type) ? 1U << (bits - 1) : 0)},
                 0);
  }
  if (is_wide && !ptx::is_signed(type)) emit_copy(decoder, out + 1, decoder.constant(0));
  if (is_wide && ptx::is_signed(type)) {
    decoder.emit(lanewise<Law::kMonotonic>([](S32 a) { return a >> 31; }), out + 1, {out}, 0);
  }
  return out;
}

Slot emit_append(Decoder& decoder, Slot out, Slot word, std::uint32_t bits, Slot value) {
  decoder.emit(lanewise([](U32 low, U32 high, U32 count) {
                 return (low & ((1U << count) - 1)) | high << count;
               }),
               out, {word, value, decoder.constant(bits)}, 0);
  return out;
}

void decode_move(Decoder& decoder) {
  if (decoder.opcode() == ptx::Opcode::kMov) return decode_mov(decoder);
  if (decoder.opcode() == ptx::Opcode::kCvta) return decode_cvta(decoder);
  if (decoder.opcode() == ptx::Opcode::kIsspacep) return decode_isspacep(decoder);
  const Slot yes = decoder.source(1), no = decoder.source(2);
  emit_select(decoder, decoder.destination(), yes, no, decoder.source(3, Type::kPred),
              bits_in(decoder.type()) == 64);
}

}  // namespace warpwatch::emulator
