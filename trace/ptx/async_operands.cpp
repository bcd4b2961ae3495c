#include "trace/ptx/async_operands.hpp"

#include <algorithm>

namespace warpwatch::ptx {

CopyOperands copy_operands(const Instruction& copy) {
  const std::vector<Operand>& operands = copy.operands;
  CopyOperands found{&operands[0], &operands[1], &operands[2]};
  // The source's space is named last.
  if (copy.space == StateSpace::kShared) std::swap(found.to_space, found.from_space);
  if (operands.size() > (copy.has("L2::cache_hint") ? 4U : 3U)) {
    (copy.has("bulk") ? found.barrier : found.read) = &operands[3];
  }
  return found;
}

PhaseOperands phase_operands(const Instruction& instruction) {
  using enum trace::Arrival;
  const std::vector<Operand>& operands = instruction.operands;
  const auto address = std::ranges::find(operands, OperandKind::kAddress, &Operand::kind);
  const Operand* const given = address + 1 == operands.end() ? nullptr : &address[1];
  PhaseOperands found{.barrier = &*address,
                      .result = address == operands.begin() ? nullptr : operands.data()};

  if (instruction.opcode == Opcode::kCp) {
    found.arrival = kAfterCopies;
    found.count.value = instruction.has("noinc");
    return found;
  }
  if (instruction.has("arrive_drop")) found.arrival = kDrop;
  if (instruction.has("complete_tx")) found.arrival = kBytesLand;
  found.count.value = instruction.has("arrive") || found.arrival == kDrop;
  if (instruction.has("test_wait") || instruction.has("try_wait")) {
    found.phase = given;
  } else if (given) {
    (instruction.has("expect_tx") || found.arrival == kBytesLand ? found.bytes : found.count) =
        *given;
  }
  return found;
}

bool has_async_operands(const Instruction& instruction) {
  const std::vector<Operand>& operands = instruction.operands;
  const auto is = [&](std::size_t at, OperandKind kind) {
    return at < operands.size() && operands[at].kind == kind;
  };
  if (instruction.has("commit_group") || instruction.has("wait_all")) return true;
  if (instruction.has("wait_group")) return is(0, OperandKind::kInteger);
  if (instruction.has("test_wait") || instruction.has("try_wait")) {
    return is(1, OperandKind::kAddress) && operands.size() > 2;
  }
  if (instruction.opcode == Opcode::kMbarrier || instruction.has("mbarrier")) {
    return is(0, OperandKind::kAddress) || is(1, OperandKind::kAddress);
  }
  if (!is(0, OperandKind::kAddress) || !is(1, OperandKind::kAddress) || operands.size() < 3) {
    return false;
  }
  if (instruction.has("bulk")) {
    return !copy_operands(instruction).barrier || is(3, OperandKind::kAddress);
  }
  return is(2, OperandKind::kInteger) &&
         (operands[2].value == 4 || operands[2].value == 8 || operands[2].value == 16);
}

}  // namespace warpwatch::ptx
