#include "analysis/time/instruction_cost.hpp"

#include <algorithm>

namespace warpwatch::analysis {
namespace {

using enum ptx::Opcode;
using ptx::Instruction;
using ptx::Type;

constexpr InstructionCost kLogic{.integers = 2};
/// Either of two pipes can add integers, and `ptxas` shares the work out.
constexpr InstructionCost kAddition{.floats = 1, .integers = 1};
constexpr InstructionCost kSpecialFunction{.special = 8, .latency = 18};

Type type_of(const Instruction& instruction) {
  return instruction.types.empty() ? Type::kB32 : instruction.types.back();
}

bool is_among(const Instruction& instruction, std::initializer_list<ptx::Opcode> opcodes) {
  return std::ranges::find(opcodes, instruction.opcode) != opcodes.end();
}

InstructionCost repeated(InstructionCost cost, float times) {
  for (float* part : {&cost.instructions, &cost.floats, &cost.integers}) *part *= times;
  cost.latency = static_cast<std::uint32_t>(static_cast<float>(cost.latency) * times);
  return cost;
}

InstructionCost double_cost(const Instruction& instruction) {
  if (is_among(instruction, {kDiv, kSqrt, kRcp, kRsqrt}) && !instruction.has("ftz")) {
    return {.instructions = 16,
            .integers = 8,
            .doubles = 16,
            .special = 8,
            .latency = 130,
            .branches = true};
  }
  return {.doubles = 2, .latency = 8};
}

InstructionCost float_cost(const Instruction& instruction) {
  if (is_among(instruction, {kMin, kMax, kSetp, kSet, kCopysign, kTestp})) return kLogic;
  if (!is_among(instruction, {kDiv, kSqrt, kRcp, kRsqrt, kEx2, kLg2, kSin, kCos, kTanh})) {
    return {.floats = ptx::size_of(type_of(instruction)) == 2 ? 2.F : 1.F};
  }
  // An exact result is an estimate, refined, and a check for the cases that need a slower way.
  if (!instruction.has("approx") && !instruction.has("full")) {
    return {.instructions = 10,
            .floats = 5,
            .integers = 3,
            .special = 12,
            .latency = 75,
            .branches = true};
  }
  if (is_among(instruction, {kSin, kCos, kDiv})) {
    return {.instructions = 2, .floats = 1, .special = 8, .latency = 23};
  }
  if (instruction.has("ftz")) return kSpecialFunction;
  // Tiny numbers are scaled up before, and down after.
  return {.instructions = 4, .floats = 2, .integers = 2, .special = 8, .latency = 35};
}

InstructionCost integer_cost(const Instruction& instruction) {
  const bool is_wide = ptx::size_of(type_of(instruction)) == 8;
  if (is_among(instruction, {kDiv, kRem})) {
    if (instruction.operands.back().kind == ptx::OperandKind::kInteger) {
      return repeated(kAddition, is_wide ? 12 : 4);
    }
    return repeated(
        {.instructions = 19, .floats = 12, .integers = 18, .special = 24, .latency = 120},
        is_wide ? 4 : 1);
  }
  if (is_among(instruction, {kPopc, kClz, kBfind, kBrev})) return kSpecialFunction;
  if (is_among(instruction, {kMul, kMad, kMadc, kMul24, kMad24, kDp2a, kDp4a})) {
    return repeated({.floats = 2}, is_wide ? 3 : 1);
  }
  const bool adds = is_among(instruction, {kAdd, kAddc, kSub, kSubc, kNeg, kShl});
  return repeated(adds ? kAddition : kLogic, is_wide ? 2 : 1);
}

InstructionCost conversion_cost(const Instruction& instruction) {
  if (instruction.types.size() < 2) return kLogic;
  const Type to = instruction.types[0], from = instruction.types[1];
  if (!ptx::is_float(to) && !ptx::is_float(from)) {
    return ptx::is_signed(from) && ptx::size_of(to) > ptx::size_of(from) ? kLogic : kFree;
  }
  const bool is_slow = ptx::size_of(to) == 8 || ptx::size_of(from) == 8 || !ptx::is_float(to) ||
                       (to == from && !instruction.has("sat"));
  return is_slow ? kSpecialFunction : kLogic;
}

InstructionCost arithmetic_cost(const Instruction& instruction) {
  const Type type = type_of(instruction);
  if (!ptx::is_float(type) || instruction.opcode == kSelp) return integer_cost(instruction);
  InstructionCost cost = type == Type::kF64 ? double_cost(instruction) : float_cost(instruction);
  cost.flops =
      is_among(instruction, {kFma, kMad}) ? 2 : is_among(instruction, {kAdd, kSub, kMul, kDiv});
  if (type == Type::kF16x2 || type == Type::kBf16x2) cost.flops *= 2;
  return cost;
}

/// Such a constant is an operand of the instructions that use it.
bool has_fixed_address(const Instruction& load) {
  const auto& elements = load.operands.back().elements;
  return !elements.empty() && elements[0].kind == ptx::OperandKind::kVariable &&
         (load.space == ptx::StateSpace::kParam || load.space == ptx::StateSpace::kConst);
}

}  // namespace

InstructionCost cost_of(const Instruction& instruction) {
  if (instruction.is_switched_off_mark) return kFree;
  if (instruction.opcode == kRet || instruction.opcode == kExit) return {};
  if (instruction.opcode == kFence || instruction.opcode == kMembar) {
    return {.latency = instruction.has("cta") ? 30U : 500U};
  }
  if (instruction.operands.empty()) return {};
  switch (instruction.opcode) {
    case kMov:
      return instruction.operands.back().name.starts_with("%tid") ||
                     instruction.operands.back().name.starts_with("%ctaid")
                 ? InstructionCost{.latency = 24}
                 : kFree;
    case kCvta:
      return kFree;
    case kCvt:
      return conversion_cost(instruction);
    case kLd:
    case kLdu:
      return has_fixed_address(instruction) ? kFree : InstructionCost{.latency = 33};
    case kSt:
      return instruction.space == ptx::StateSpace::kParam ? kFree : InstructionCost{};
    case kShfl:
    case kRedux:
    case kMatch:
      return {.latency = 24};
    case kBra:
      return instruction.guard ? InstructionCost{.latency = 10} : kFree;
    case kAtom:
    case kRed:
    case kBar:
    case kBarrier:
    case kBrx:
    case kCall:
    case kNanosleep:
    case kOther:
      return {};
    default:
      return arithmetic_cost(instruction);
  }
}

InstructionCost cost_of(const trace::Matrix& product) {
  // In a cycle, a tensor core does 1,024 multiply-adds of 16 bits, or 32 of 64.
  const float operations = static_cast<float>(product.m) * product.n * product.k;
  const float cycles = product.bits == 64 ? operations / 32 : operations * product.bits / 16 / 1024;
  return {.instructions = std::max(1.F, cycles / 2), .tensor = cycles, .latency = 33};
}

bool folds_into(const Instruction& maker, const Instruction& user) {
  const bool is_real = ptx::is_float(type_of(maker));
  if (is_among(maker, {kNeg, kAbs})) return is_real;
  if (is_among(maker, {kAnd, kOr, kXor, kNot})) {
    return is_among(user, {kAnd, kOr, kXor, kNot}) ||
           (type_of(maker) == Type::kPred && user.opcode == kBra);
  }
  if (maker.opcode == kCvt) return !is_real && user.opcode == kShl;
  if (!is_among(user, {kAdd, kSub})) return false;
  if (is_real) return maker.opcode == kMul && !maker.has("rn") && !user.has("rn");
  return is_among(maker, {kMul, kShl, kAdd, kSub});
}

}  // namespace warpwatch::analysis
