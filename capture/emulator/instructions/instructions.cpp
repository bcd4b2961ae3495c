#include "capture/emulator/instructions/instructions.hpp"

#include <algorithm>

#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/floats.hpp"
#include "capture/emulator/machine/warp.hpp"
#include "trace/ptx/images.hpp"
#include "trace/ptx/instruction_table.hpp"

namespace warpwatch::emulator {
namespace {

using ptx::Type;

// Those of instructions that make no event; the instruction table lists the others. One that is
// not listed could change a result unnoticed, so its instruction is refused.
constexpr std::string_view kKnownModifiers =
    " rn rz rm rp rni rzi rmi rpi ftz sat approx full lo hi wide cc shiftamt l r wrap clamp to"
    " eq ne lt le gt ge ls hs equ neu ltu leu gtu geu num nan and or xor pack"
    " finite infinite number notanumber normal subnormal f4e b4e rc8 ecl ecr rc16"
    " add uni idx L1 L2 min max relu satfinite rna NaN xorsign abs s16x2 u16x2"
    " sync aligned m8n8 trans inval pending_count launch_dependents wait ";

bool is_known(const std::string& modifier) {
  const bool is_cache_hint = modifier.starts_with("L1::") || modifier.starts_with("L2::");
  return is_cache_hint || kKnownModifiers.find(' ' + modifier + ' ') != std::string_view::npos;
}

trace::PerLane<std::uint64_t> read_input(const Warp& warp, Slot slot, Type type) {
  trace::PerLane<std::uint64_t> values;
  const std::uint32_t bits = bits_in(type);
  const Register &low = warp.in(slot), &high = warp.in(bits == 64 ? slot + 1 : slot);
  const std::uint64_t kept = low_bits(bits), sign = ptx::is_signed(type) ? kept / 2 + 1 : 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    values[lane] = (((std::uint64_t{high[lane]} << 32 | low[lane]) & kept) ^ sign) - sign;
  }
  return values;
}

const Op* apply_rule(Warp& warp, const Op& op) {
  std::array<trace::PerLane<std::uint64_t>, 4> in;
  for (std::size_t nth = 0; nth < in.size(); ++nth) {
    in[nth] = nth < op.width ? read_input(warp, op.in[nth], op.form.inputs[nth])
                             : trace::PerLane<std::uint64_t>{};
  }
  const bool is_wide = bits_in(op.form.result) == 64;
  const RoundingScope scope(op.form.rounding);
  for (const int lane : Lanes{warp.mask()}) {
    const std::uint64_t result =
        op.rule(op.form, {in[0][lane], in[1][lane], in[2][lane], in[3][lane]});
    warp.out(op.out[0])[lane] = static_cast<std::uint32_t>(result);
    if (is_wide) warp.out(op.out[0] + 1)[lane] = result >> 32;
  }
  return &op + 1;
}

}  // namespace

Slot emit_rule(Decoder& decoder, Rule rule, const Form& form, Slot out,
               std::initializer_list<Slot> in, Cycles latency) {
  Op& op = decoder.emit(apply_rule, out, in, latency);
  op.kind = OpKind::kRule;
  op.rule = rule;
  op.form = form;
  op.width = in.size();
  return out;
}

void emit_rule(Decoder& decoder, Rule rule, const Form& form, Cycles latency) {
  const std::size_t count = decoder.operand_count() - 1;
  if (count > form.inputs.size()) throw Unsupported{};
  const auto input = [&](std::size_t nth) {
    return nth < count ? decoder.source(nth + 1, form.inputs[nth]) : kSinkSlot;
  };
  emit_rule(decoder, rule, form, decoder.destination(), {input(0), input(1), input(2), input(3)},
            latency);
  decoder.program().code.back().width = count;
}

void decode_instruction(Decoder& decoder) {
  using enum ptx::Opcode;
  const ptx::Instruction& instruction = decoder.instruction();
  if (instruction.is_switched_off_mark) {
    decoder.emit_event(record_event, kSinkSlot, {}).kind = OpKind::kMark;
    return;
  }
  if (ptx::uses_image(instruction)) return decode_image(decoder);
  const ptx::Meaning meaning = ptx::meaning_of(instruction.mnemonic);
  // These fences order only what lands later, which here never overtakes the thread's own accesses.
  if (!meaning.is_unlogged && !meaning.event && instruction.opcode == kFence) return;
  if (meaning.is_unlogged ||
      (!meaning.event && !std::ranges::all_of(instruction.modifiers, is_known))) {
    throw Unsupported{};
  }
  // clang-format off
  switch (instruction.opcode) {
    case kLd: case kLdu: case kSt: case kPrefetch: return decode_access(decoder);
    case kAtom: case kRed: case kFence: case kMembar: return decode_atomic(decoder);
    case kBra: case kBrx: case kCall: case kRet: case kExit: case kTrap: case kBrkpt:
    case kNanosleep: return decode_control(decoder);
    case kBar: case kBarrier:
      if (decoder.has("cluster")) return decode_cluster(decoder);
      return decoder.has("warp") ? decode_warp_function(decoder) : decode_barrier(decoder);
    case kShfl: case kVote: case kMatch: case kActivemask: case kRedux: case kElect: return decode_warp_function(decoder);
    case kMov: case kCvta: case kIsspacep: case kSelp: return decode_move(decoder);
    case kSet: case kSetp: case kSlct: case kTestp: return decode_comparison(decoder);
    case kCvt: return decode_conversion(decoder);
    case kMma: return decode_matrix_product(decoder);
    case kWmma: return decoder.has("mma") ? decode_matrix_product(decoder) : decode_matrix_move(decoder);
    case kLdmatrix: case kStmatrix: case kMovmatrix: return decode_matrix_move(decoder);
    case kCp: return decoder.has("mbarrier") ? decode_mbarrier(decoder) : decode_copy(decoder);
    case kMbarrier: return decode_mbarrier(decoder);
    case kMapa: case kGetctarank: return decode_cluster(decoder);
    // Kernels run one after another here, so the one before has ended.
    case kGriddepcontrol: return;
    case kOther: return decode_video(decoder);
    default: break;
  }
  // clang-format on
  if (decoder.has("s16x2") || decoder.has("u16x2")) return decode_short_pairs(decoder);
  if (decode_common_form(decoder)) return;
  return ptx::is_float(decoder.type()) ? decode_floating(decoder) : decode_integer(decoder);
}

}  // namespace warpwatch::emulator
