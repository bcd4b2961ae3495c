#include "capture/emulator/follow/watch.hpp"

#include "trace/ptx/instruction_table.hpp"

namespace warpwatch::emulator {
namespace {

using ptx::OperandKind;

/// Only what is listed here is followed, so a new instruction is unknown until it has its rule.
Passing passing_of(const ptx::Instruction& instruction) {
  using enum ptx::Opcode;
  if (instruction.is_switched_off_mark) return Passing::kNothing;
  // clang-format off
  switch (instruction.opcode) {
    case kAbs: case kActivemask: case kAdd: case kAddc: case kAnd: case kBfe: case kBfi: case kBfind:
    case kBmsk: case kBrev: case kClz: case kCnot: case kCopysign: case kCos: case kCvt: case kCvta:
    case kDiv: case kDp2a: case kDp4a: case kEx2: case kFma: case kFns: case kIsspacep: case kLg2:
    case kLop3: case kMad: case kMad24: case kMadc: case kMax: case kMin: case kMul: case kMul24:
    case kNeg: case kNot: case kOr: case kPopc: case kPrmt: case kRcp: case kRem: case kRsqrt:
    case kSad: case kSet: case kSetp: case kShf: case kShl: case kShr: case kSin: case kSqrt:
    case kSub: case kSubc: case kSzext: case kTanh: case kTestp: case kXor:
      return Passing::kCompute;
    case kMov: return Passing::kMove;
    case kSelp: return Passing::kSelect;
    case kLd: case kLdu: return Passing::kLoad;
    case kSt: return instruction.has("async") || instruction.has("bulk") ? Passing::kUnfollowed : Passing::kStore;
    case kAtom: case kRed:
      return instruction.vector_size > 1 || instruction.has("async") ? Passing::kUnfollowed : Passing::kAtomic;
    case kShfl: return Passing::kShuffle;
    case kVote: case kMatch: case kRedux: return Passing::kVote;
    case kCall: return Passing::kCall;
    case kRet: return Passing::kReturn;
    case kBar: case kBarrier: return instruction.has("red") ? Passing::kUnfollowed : Passing::kNothing;
    case kBra: case kBrx: case kBrkpt: case kExit: case kFence: case kMembar: case kNanosleep:
    case kPrefetch: case kTrap:
      return Passing::kNothing;
    default: return Passing::kUnfollowed;
  }
  // clang-format on
}

void add_slots(Decoder& decoder, const ptx::Operand& operand, std::vector<Slot>& slots) {
  const std::vector<ptx::Type>& types = decoder.instruction().types;
  if (operand.kind == OperandKind::kVector || operand.kind == OperandKind::kPair) {
    for (const ptx::Operand& element : operand.elements) add_slots(decoder, element, slots);
  } else if (operand.kind == OperandKind::kRegister || operand.kind == OperandKind::kSink) {
    slots.push_back(decoder.destination(operand));
  } else if (operand.kind >= OperandKind::kInteger && operand.kind <= OperandKind::kDouble &&
             !types.empty()) {
    slots.push_back(decoder.source(operand, types.back()));
  } else if (operand.kind != OperandKind::kAddress) {
    slots.push_back(decoder.constant(0));
  }
}

void add_returned(Decoder& decoder, Watch& watch) {
  const ptx::CallOperands call = ptx::call_operands(decoder.instruction());
  if (!call.results || call.callee->kind != OperandKind::kFunction ||
      decoder.module().functions[call.callee->index].has_body) {
    return;
  }
  for (const ptx::Operand& result : call.results->elements) {
    if (const StackRange* range = decoder.stack_range(result)) watch.returned.push_back(*range);
  }
}

}  // namespace

Watch watch_instruction(Decoder& decoder) {
  using enum ptx::Opcode;
  const ptx::Instruction& instruction = decoder.instruction();
  Watch watch{&instruction,
              static_cast<ptx::Index>(&decoder.function() - decoder.module().functions.data()),
              static_cast<ptx::Index>(&instruction - decoder.function().instructions.data()),
              passing_of(instruction)};
  if (watch.passing == Passing::kCall) add_returned(decoder, watch);
  if (watch.passing == Passing::kNothing || watch.passing == Passing::kCall) return watch;
  const bool is_access = watch.passing >= Passing::kLoad && watch.passing <= Passing::kAtomic;
  for (const ptx::Operand& operand : instruction.operands) {
    if (is_access && operand.kind == OperandKind::kAddress) {
      watch.address = decoder.address(operand);
    }
    add_slots(decoder, operand,
              &operand == instruction.operands.data() ? watch.results : watch.inputs);
  }
  std::erase_if(watch.results, [](Slot slot) { return slot >= kFirstConstant; });
  if (instruction.has("cc")) watch.results.push_back(kCarrySlot);
  if (instruction.opcode == kAddc || instruction.opcode == kSubc || instruction.opcode == kMadc) {
    watch.inputs.push_back(kCarrySlot);
  }
  if (watch.passing == Passing::kMove && watch.inputs.size() > 1) watch.passing = Passing::kCompute;
  // `flag ? 1 : 0` is how a condition becomes a number.
  const auto is_literal = [&](std::size_t nth, std::int64_t value) {
    return decoder.operand(nth).kind == OperandKind::kInteger &&
           decoder.operand(nth).value == value;
  };
  if (watch.passing == Passing::kSelect && is_literal(1, 1) && is_literal(2, 0)) {
    watch.passing = Passing::kCompute;
  }
  if (watch.passing == Passing::kUnfollowed && !instruction.mnemonic.starts_with("mbarrier")) {
    watch.writes = ptx::meaning_of(instruction.mnemonic).effects.writes;
    // From here on, other blocks of the cluster may write this one's shared memory.
    if (instruction.mnemonic.starts_with("mapa")) watch.writes = trace::kClusterMemory;
  }
  return watch;
}

}  // namespace warpwatch::emulator
