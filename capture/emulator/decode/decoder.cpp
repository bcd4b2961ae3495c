// Operands, and the time that each operation takes.
#include "capture/emulator/decode/decoder.hpp"

#include <algorithm>
#include <bit>

#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/machine/arithmetic.hpp"

namespace warpwatch::emulator {
namespace {

using ptx::OperandKind;
using ptx::Type;

/// The bits of a literal when an instruction of this type reads it.
std::uint64_t literal_bits(const ptx::Operand& literal, Type type) {
  if (type == Type::kPred) return literal.value != 0 ? ~std::uint64_t{0} : 0;
  if (type != Type::kF32 && type != Type::kF64) return literal.value;
  if (literal.kind == (type == Type::kF32 ? OperandKind::kFloat : OperandKind::kDouble)) {
    return literal.value;
  }
  auto value = static_cast<double>(literal.value);
  if (literal.kind == OperandKind::kDouble) value = std::bit_cast<double>(literal.value);
  if (literal.kind == OperandKind::kFloat) {
    value = std::bit_cast<float>(static_cast<std::uint32_t>(literal.value));
  }
  return type == Type::kF32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                            : std::bit_cast<std::uint64_t>(value);
}

}  // namespace

std::uint8_t Decoder::choice(std::initializer_list<std::string_view> modifiers) const {
  return std::ranges::find_if(modifiers, [&](std::string_view word) { return has(word); }) -
         modifiers.begin();
}

Type Decoder::type(std::size_t nth) const {
  if (nth >= instruction().types.size()) throw Unsupported{};
  return instruction().types[nth];
}

const ptx::Operand& Decoder::operand(std::size_t nth) const {
  if (nth >= operand_count()) throw Unsupported{};
  return instruction().operands[nth];
}

Form Decoder::form() const {
  Form form{.type = type(),
            .result = type(),
            .flush = has("ftz"),
            .saturate = has("sat"),
            .relu = has("relu"),
            .finite = has("satfinite")};
  form.inputs.fill(type());
  form.rounding =
      static_cast<Rounding>(choice({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"}) % 4);
  if (has("rna")) form.rounding = Rounding::kAway;
  return form;
}

Slot Decoder::constant(std::uint64_t value) {
  std::vector<Register>& constants = program().constants;
  const auto [entry, is_new] = draft_.constants.emplace(value, kFirstConstant + constants.size());
  if (is_new) {
    constants.emplace_back().fill(static_cast<std::uint32_t>(value));
    constants.emplace_back().fill(value >> 32);
  }
  return entry->second;
}

Slot Decoder::constant(const Plane& values) {
  std::vector<Register>& constants = program().constants;
  const auto [entry, is_new] =
      draft_.lane_constants.emplace(values, kFirstConstant + constants.size());
  if (is_new) constants.insert(constants.end(), {Register{values}, Register{}});
  return entry->second;
}

Slot Decoder::scratch() { return std::exchange(next_scratch_, next_scratch_ + 2); }

Slot Decoder::source(const ptx::Operand& operand, Type type) {
  switch (operand.kind) {
    case OperandKind::kRegister: {
      const Slot slot = destination(operand);
      if (ptx::size_of(type) == 8 && !is_wide_register(operand)) throw Unsupported{};
      return operand.negated ? emit_not(*this, scratch(), slot) : slot;
    }
    case OperandKind::kInteger:
    case OperandKind::kFloat:
    case OperandKind::kDouble:
      return constant(literal_bits(operand, type));
    case OperandKind::kSpecial:
      return emit_special_register(*this, operand.name);
    case OperandKind::kVariable:
      return variable_address(operand);
    case OperandKind::kFunction:
      return constant(kFunctionWindow + operand.index);
    default:
      throw Unsupported{};
  }
}

Slot Decoder::destination(const ptx::Operand& operand) const {
  if (operand.kind == OperandKind::kSink) return kSinkSlot;
  if (operand.kind != OperandKind::kRegister) throw Unsupported{};
  return slots_.slots[operand.index];
}

bool Decoder::is_wide_register(const ptx::Operand& operand) const {
  return operand.kind == OperandKind::kRegister &&
         slots_for(function_.registers[operand.index].type) > 1;
}

const StackRange* Decoder::stack_range(const ptx::Operand& operand) const {
  const auto found = stack_.find(operand.index);
  return operand.kind == OperandKind::kVariable && found != stack_.end() ? &found->second : nullptr;
}

const std::uint32_t* Decoder::argument_offset(const ptx::Operand& operand) const {
  const auto found = draft_.offsets.find(operand.index);
  const bool is_argument = operand.kind == OperandKind::kVariable &&
                           found != draft_.offsets.end() &&
                           module().variables[operand.index].space == ptx::StateSpace::kParam;
  return is_argument ? &found->second : nullptr;
}

/// Its address in its own state space.
Slot Decoder::variable_address(const ptx::Operand& operand) {
  if (const StackRange* range = stack_range(operand)) {
    return emit_stack_address(*this, range->offset + operand.value);
  }
  if (const auto found = draft_.offsets.find(operand.index); found != draft_.offsets.end()) {
    return constant(found->second + operand.value);
  }
  const auto found = draft_.module.addresses.find(operand.index);
  if (found == draft_.module.addresses.end()) {
    throw Unsupported{module().variables[operand.index].name};
  }
  return constant(found->second + operand.value);
}

AddressOperand Decoder::address(const ptx::Operand& operand, ptx::StateSpace space) {
  if (operand.kind != OperandKind::kAddress || operand.elements.size() != 1) throw Unsupported{};
  const ptx::Operand& base = operand.elements[0];

  if (base.kind == OperandKind::kVariable) space = module().variables[base.index].space;
  if (space == ptx::StateSpace::kParam && (stack_range(base) || !function_.is_kernel)) {
    space = ptx::StateSpace::kLocal;
  }
  const Slot low = source(base, Type::kB32);
  if (const std::uint64_t window = window_of(space)) {
    return {low, constant(window) + 1, operand.value};
  }
  const bool is_narrow = base.kind == OperandKind::kRegister && !is_wide_register(base);
  return {low, is_narrow ? constant(0) : low + 1, operand.value};
}

// As a compiler does for the GPU, stalls for arithmetic are worked out here, once. Only the wait
// for a load is left to run time.
Op& Decoder::emit(Handler run, Slot out, std::initializer_list<Slot> in, Cycles latency) {
  Op op{.run = run, .out = {out}, .line = line_};
  std::ranges::copy(in, op.in.begin());
  Cycles inputs_ready = 0;
  for (const Slot slot : in) {
    inputs_ready = std::max(inputs_ready, ready_[slot]);
    op.waits |= std::ranges::count(loads_, slot) > 0;
  }
  if (op.waits) loads_.clear();
  if (latency != 0) {
    op.cycles = std::max(inputs_ready, cycle_ + 1) - cycle_;
    inputs_ready = cycle_ += op.cycles;
  }
  if (out != kSinkSlot) ready_[out] = inputs_ready + latency;
  return program().code.emplace_back(op);
}

Op& Decoder::emit(const Arithmetic* arithmetic, Slot out, std::initializer_list<Slot> in,
                  Cycles latency) {
  Op& op = emit(arithmetic->for_warp, out, in, latency);
  op.kind = OpKind::kArithmetic;
  op.arithmetic = arithmetic;
  return op;
}

Op& Decoder::emit_event(Handler run, Slot out, std::initializer_list<Slot> in) {
  Op& op = emit(run, out, in);
  if (sites().own != kNone) op.site = sites().own + sites_used_++;
  return op;
}

}  // namespace warpwatch::emulator
