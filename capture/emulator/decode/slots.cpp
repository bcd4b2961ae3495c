#include "capture/emulator/decode/slots.hpp"

#include <map>

namespace warpwatch::emulator {
namespace {

using ptx::Index;

struct Lifetime {
  Index first = kNone, last = kNone;
  /// It is written before it is read, and never leaves its basic block.
  bool is_brief = false;
};

bool writes_first_operand(const ptx::Instruction& instruction) {
  using enum ptx::Opcode;
  switch (instruction.opcode) {
    case kBar:
    case kBarrier:
    case kBrx:
    case kCall:
    case kNanosleep:
    case kStackrestore:
    case kOther:
      return false;
    default:
      return !instruction.guard && !instruction.operands.empty() &&
             instruction.operands[0].kind != ptx::OperandKind::kAddress;
  }
}

std::vector<Lifetime> find_lifetimes(const ptx::Function& function, const ptx::ControlFlow& flow) {
  std::vector<Lifetime> lifetimes(function.registers.size());
  for (Index at = 0; at < function.instructions.size(); ++at) {
    const auto mention = [&](auto& self, const ptx::Operand& operand, bool is_write) -> void {
      for (const ptx::Operand& element : operand.elements) self(self, element, is_write);
      if (operand.kind != ptx::OperandKind::kRegister) return;
      Lifetime& life = lifetimes[operand.index];
      if (life.first == kNone) life = {.first = at, .is_brief = is_write};
      life.last = at;
      if (flow.block_of[life.first] != flow.block_of[at]) life.is_brief = false;
    };
    const ptx::Instruction& instruction = function.instructions[at];
    if (instruction.guard) mention(mention, *instruction.guard, false);
    for (std::size_t nth = instruction.operands.size(); nth-- > 0;) {
      mention(mention, instruction.operands[nth], nth == 0 && writes_first_operand(instruction));
    }
  }
  return lifetimes;
}

}  // namespace

SlotAssignment assign_slots(const ptx::Function& function, const ptx::ControlFlow& flow, Slot first,
                            bool may_take_turns) {
  const std::vector<Lifetime> lifetimes = find_lifetimes(function, flow);
  std::vector<std::vector<Index>> born(function.instructions.size()), dying(born.size());
  for (Index id = 0; id < lifetimes.size(); ++id) {
    if (lifetimes[id].first != kNone) born[lifetimes[id].first].push_back(id);
    if (lifetimes[id].is_brief && may_take_turns) dying[lifetimes[id].last].push_back(id);
  }

  SlotAssignment assignment{std::vector<Slot>(lifetimes.size()), first};
  std::map<std::uint32_t, std::vector<Slot>> free_by_size;
  for (Index at = 0; at < born.size(); ++at) {
    for (const Index id : born[at]) {
      const std::uint32_t size = slots_for(function.registers[id].type);
      std::vector<Slot>& free = free_by_size[size];
      if (lifetimes[id].is_brief && !free.empty()) {
        assignment.slots[id] = free.back();
        free.pop_back();
      } else {
        assignment.slots[id] = assignment.end;
        assignment.end += size;
      }
    }
    for (const Index id : dying[at]) {
      free_by_size[slots_for(function.registers[id].type)].push_back(assignment.slots[id]);
    }
  }
  return assignment;
}

}  // namespace warpwatch::emulator
