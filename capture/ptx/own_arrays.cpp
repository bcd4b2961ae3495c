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
        add.operands[2].kind != OperandKind::kInteger)
      continue;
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

}  // namespace warpwatch::ptx
