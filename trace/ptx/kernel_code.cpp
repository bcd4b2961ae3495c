#include "trace/ptx/kernel_code.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "trace/ptx/instruction_table.hpp"

namespace warpwatch::ptx {

std::vector<PlacedInstruction> code_of(const Module& module, Index kernel) {
  std::vector<PlacedInstruction> code;
  std::map<Index, Line> called_at;
  const Line kernel_line = module.functions[kernel].line;
  // Each function comes after one that calls it.
  for (const Index function : reachable_functions(module, kernel)) {
    Line line = called_at.try_emplace(function, kernel_line).first->second;
    for (const Instruction& instruction : module.functions[function].instructions) {
      // Code that the compiler made up takes a neighbour's line, except in a library's kernel.
      if (instruction.place.line != 0 || kernel_line == 0) line = instruction.place.line;
      code.push_back({&instruction, line});
      if (instruction.opcode != Opcode::kCall) continue;
      const Operand& callee = *call_operands(instruction).callee;
      if (callee.kind == OperandKind::kFunction) called_at.try_emplace(callee.index, line);
    }
  }
  return code;
}

std::vector<trace::Unlogged> find_unlogged(const Module& module, Index kernel, bool in_format_1) {
  std::vector<trace::Unlogged> found;
  for (const auto& [instruction, line] : code_of(module, kernel)) {
    Meaning meaning = meaning_of(module, *instruction);
    const bool was_unlogged =
        in_format_1 && meaning.is_newer && meaning.effects != trace::Effects{};
    if (!meaning.is_unlogged && !was_unlogged) continue;
    found.push_back({.line = line,
                     .name = std::move(meaning.name),
                     .effects = meaning.effects,
                     .ptx_line = instruction->ptx_line});
  }
  return found;
}

bool uses_heap(const Module& module, Index kernel) {
  return std::ranges::any_of(reachable_functions(module, kernel), [&](Index function) {
    return module.functions[function].name == "malloc";
  });
}

}  // namespace warpwatch::ptx
