#include "trace/ptx/assignments.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace warpwatch::ptx {
namespace {

/// It ignores the order of the code, so a holder counts if it ever gets such a value.
Holders holders_of_read_values(const Function& kernel) {
  Holders read;
  std::vector<Assignment> flows;
  for (const Instruction& instruction : kernel.instructions) {
    const Assignment& flow = flows.emplace_back(assignment_of(kernel, instruction, 0));
    const bool may_read =
        instruction.opcode == Opcode::kCall ||
        std::ranges::count(instruction.operands, OperandKind::kAddress, &Operand::kind) > 0;
    if (may_read && instruction.space != StateSpace::kParam) {
      read.insert(flow.outputs.begin(), flow.outputs.end());
    }
  }
  for (std::size_t known = 0; std::exchange(known, read.size()) != read.size();) {
    for (const Assignment& flow : flows) {
      if (share_any(flow.inputs, read)) read.insert(flow.outputs.begin(), flow.outputs.end());
    }
  }
  return read;
}

}  // namespace

Holder holder_at(const Operand& address) {
  const Operand& base = address.elements[0];
  return {base.kind, base.index, base.value + address.value};
}

void add_holders(const Operand& operand, Holders& holders) {
  // A register's offset is one that no address has. A variable is here as a call's argument.
  if (operand.kind == OperandKind::kRegister) holders.emplace(operand.kind, operand.index, -1);
  if (operand.kind == OperandKind::kVariable) holders.emplace(operand.kind, operand.index, 0);
  for (const Operand& element : operand.elements) add_holders(element, holders);
}

bool share_any(const Holders& some, const Holders& others) {
  return std::ranges::any_of(some, [&](const Holder& holder) { return others.contains(holder); });
}

Assignment assignment_of(const Function& function, const Instruction& instruction, Index block) {
  Assignment flow{block};
  if (instruction.guard) add_holders(*instruction.guard, flow.inputs);
  for (const Operand& operand : instruction.operands) {
    const bool is_first = &operand == &instruction.operands.front();
    if (operand.kind == OperandKind::kAddress && is_on_stack(function, instruction)) {
      (is_first ? flow.outputs : flow.inputs).insert(holder_at(operand));
      continue;
    }
    const bool is_result = instruction.opcode == Opcode::kCall
                               ? &operand == call_operands(instruction).results
                               : is_first && operand.kind != OperandKind::kAddress &&
                                     instruction.opcode != Opcode::kNanosleep;
    add_holders(operand, is_result ? flow.outputs : flow.inputs);
  }
  return flow;
}

std::set<std::uint32_t> find_stores_of_fresh_values(const Module& module) {
  std::set<std::uint32_t> lines;
  for (const Function& function : module.functions) {
    if (!function.is_kernel) continue;
    const Holders read = holders_of_read_values(function);
    for (const Instruction& instruction : function.instructions) {
      if (instruction.opcode == Opcode::kSt &&
          !share_any(assignment_of(function, instruction, 0).inputs, read)) {
        lines.insert(instruction.ptx_line);
      }
    }
  }
  return lines;
}

}  // namespace warpwatch::ptx
