#include "capture/ptx/own_arrays.hpp"

#include <algorithm>
#include <set>

namespace warpwatch::ptx {

std::vector<OwnArray> find_own_arrays(const Module& module, Index index) {
  const auto depot = std::ranges::find_if(module.variables, [&](const Variable& variable) {
    return variable.owner == index && variable.name.starts_with("__local_depot");
  });
  if (depot == module.variables.end()) return {};

  const Function& function = module.functions[index];
  std::vector<OwnArray> arrays;
  std::set<std::uint64_t> bounds = {depot->bytes};
  for (Index at = 0; at < function.instructions.size(); ++at) {
    const Instruction& add = function.instructions[at];
    if (add.mnemonic != "add.u64" || add.operands.size() != 3 ||
        add.operands[1].kind != OperandKind::kRegister ||
        add.operands[2].kind != OperandKind::kInteger) {
      continue;
    }
    const std::string& frame = function.registers[add.operands[1].index].name;
    const auto offset = static_cast<std::uint64_t>(add.operands[2].value);
    if ((frame != "%SP" && frame != "%SPL") || offset >= depot->bytes) continue;
    arrays.push_back({at, static_cast<Index>(depot - module.variables.begin()),
                      static_cast<std::uint32_t>(offset)});
    bounds.insert(offset);
  }
  for (OwnArray& array : arrays) array.bytes = *bounds.upper_bound(array.offset) - array.offset;
  return arrays;
}

Line first_own_array_index(const Module& module, Index kernel) {
  // `sinf` and its kin bring an array of seven words, which bears the line of their call.
  const bool has_sines =
      std::ranges::count(module.variables, "__cudart_i2opi_f", &Variable::name) > 0;
  const Function& function = module.functions[kernel];
  // The registers that hold an array's start, and those that are worked out from one.
  std::set<Index> starts, indexed;
  for (const OwnArray& array : find_own_arrays(module, kernel)) {
    if (has_sines && array.bytes >= 28 && array.bytes <= 32) continue;
    starts.insert(function.instructions[array.instruction].operands[0].index);
  }
  for (const Instruction& instruction : function.instructions) {
    std::set<Index> used;
    for (const Operand& operand : instruction.operands) {
      collect(operand, OperandKind::kRegister, used);
    }
    const auto uses = [&](const std::set<Index>& registers) {
      return std::ranges::any_of(used, [&](Index each) { return registers.contains(each); });
    };
    if (instruction.space == StateSpace::kLocal && uses(indexed) && !instruction.in_library) {
      return instruction.place.line != 0 ? instruction.place.line : function.line;
    }
    const bool derives = instruction.opcode == Opcode::kAdd || instruction.opcode == Opcode::kMov;
    if (!derives || (!uses(starts) && !uses(indexed))) continue;
    if (!starts.contains(instruction.operands[0].index)) {
      indexed.insert(instruction.operands[0].index);
    }
  }
  return 0;
}

}  // namespace warpwatch::ptx
