#include "analysis/time/code_facts.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include "trace/ptx/spin_loops.hpp"

namespace warpwatch::analysis {
namespace {

using ptx::Index;
using ptx::Opcode;
using ptx::OperandKind;

bool reads_special(const ptx::Instruction& instruction,
                   std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(instruction.operands, [&](const ptx::Operand& operand) {
    return operand.kind == OperandKind::kSpecial &&
           std::ranges::any_of(
               names, [&](std::string_view name) { return operand.name.starts_with(name); });
  });
}

/// The registers that these instructions work out from what the `sources` among them give.
std::vector<bool> spread_from(const std::function<bool(Index)>& sources,
                              const std::vector<Index>& code, const std::vector<RegisterUse>& uses,
                              std::size_t registers) {
  std::vector<bool> reached(registers);
  for (bool grows = true; std::exchange(grows, false);) {
    for (const Index at : code) {
      const auto is_reached = [&](Index id) -> bool { return reached[id]; };
      if (std::ranges::all_of(uses[at].writes, is_reached) ||
          (!std::ranges::any_of(uses[at].reads, is_reached) && !sources(at))) {
        continue;
      }
      for (const Index id : uses[at].writes) reached[id] = grows = true;
    }
  }
  return reached;
}

bool ends_by(const std::function<bool(Index)>& sources, const ptx::Function& function,
             const ptx::ControlFlow& flow, const std::set<Index>& loop,
             const std::vector<RegisterUse>& uses) {
  std::vector<Index> code;
  for (const Index block : loop) {
    for (Index at = flow.blocks[block].first; at < flow.blocks[block].end; ++at) code.push_back(at);
  }
  if (std::ranges::none_of(code, sources)) return false;
  const std::vector<bool> reached = spread_from(sources, code, uses, function.registers.size());
  return std::ranges::any_of(loop, [&](Index block) {
    const auto& guard = function.instructions[flow.blocks[block].end - 1].guard;
    return guard && guard->kind == OperandKind::kRegister && reached[guard->index] &&
           std::ranges::any_of(flow.blocks[block].successors,
                               [&](Index next) { return !loop.contains(next); });
  });
}

/// Like accesses from one base, by their offsets.
using Neighbours = std::multimap<std::int64_t, Index>;

void note_adjacent(const Neighbours& accesses, std::int64_t width,
                   std::vector<Adjacent>& adjacent) {
  constexpr std::int64_t kWidest = 16;
  for (const auto& [offset, at] : accesses) {
    Adjacent& run = adjacent[at];
    while (run.before < kWidest && accesses.contains(offset - run.before - width)) {
      run.before += width;
    }
    while (run.after < kWidest && accesses.contains(offset + run.after + width)) run.after += width;
  }
}

}  // namespace

const ptx::Operand* address_operand(const ptx::Instruction& instruction) {
  const auto found =
      std::ranges::find(instruction.operands, OperandKind::kAddress, &ptx::Operand::kind);
  return found == instruction.operands.end() || found->elements.empty() ? nullptr : &*found;
}

std::vector<RegisterUse> find_register_uses(const ptx::Function& function) {
  std::vector<RegisterUse> uses;
  for (const ptx::Instruction& instruction : function.instructions) {
    RegisterUse& use = uses.emplace_back();
    const bool is_barrier =
        instruction.opcode == Opcode::kBar || instruction.opcode == Opcode::kBarrier;
    bool is_result = !is_barrier || instruction.has("red");
    for (const ptx::Operand& operand : instruction.operands) {
      const bool writes = std::exchange(is_result, false) && operand.kind != OperandKind::kAddress;
      ptx::collect(operand, OperandKind::kRegister, writes ? use.writes : use.reads);
    }
    if (instruction.guard) ptx::collect(*instruction.guard, OperandKind::kRegister, use.reads);
  }
  return uses;
}

std::vector<bool> find_varying(const ptx::Function& function,
                               const std::vector<RegisterUse>& uses) {
  std::vector<Index> code(uses.size());
  std::iota(code.begin(), code.end(), 0);
  const auto varies = [&](Index at) {
    const ptx::Instruction& instruction = function.instructions[at];
    const bool is_argument = function.is_kernel && instruction.space == ptx::StateSpace::kParam;
    return reads_special(instruction, {"%tid", "%lane"}) ||
           (address_operand(instruction) && !is_argument);
  };
  return spread_from(varies, code, uses, function.registers.size());
}

std::vector<WaitingLoop> find_waiting_loops(const ptx::Function& function,
                                            const ptx::ControlFlow& flow,
                                            const std::vector<RegisterUse>& uses) {
  std::vector<std::set<Index>> loops = ptx::find_loops(flow);
  std::ranges::stable_sort(loops, std::greater(), [](const auto& loop) { return loop.size(); });
  const auto spun_on = ptx::find_spun_on_loads(function, flow);
  const auto polls = [&](Index at) {
    const ptx::Instruction& instruction = function.instructions[at];
    return std::ranges::count(spun_on, at) > 0 || instruction.has("cas") ||
           instruction.has("exch") || instruction.has("acquire") || instruction.has("try_wait") ||
           instruction.has("test_wait");
  };
  const auto tells_time = [&](Index at) {
    return reads_special(function.instructions[at], {"%clock", "%globaltimer"});
  };
  std::vector<WaitingLoop> waiting;
  // A loop round a waiting one does real work.
  for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) {
    const auto is_inside = [&](const WaitingLoop& inner) {
      return loop->contains(*inner.blocks.begin());
    };
    if (std::ranges::any_of(waiting, is_inside)) continue;
    const bool is_polling = ends_by(polls, function, flow, *loop, uses);
    if (is_polling || ends_by(tells_time, function, flow, *loop, uses)) {
      waiting.push_back({*loop, !is_polling});
    }
  }
  return waiting;
}

std::vector<Adjacent> find_adjacent(const ptx::Function& function, const ptx::ControlFlow& flow,
                                    const std::vector<RegisterUse>& uses) {
  struct Key {
    Opcode opcode;
    OperandKind kind;
    Index base;
    std::uint32_t width;
    auto operator<=>(const Key&) const = default;
  };
  std::vector<Adjacent> adjacent(uses.size());
  std::map<Key, Neighbours> open;
  const auto close = [&](const auto& which) {
    std::erase_if(open, [&](const auto& entry) {
      if (!which(entry.first)) return false;
      note_adjacent(entry.second, entry.first.width, adjacent);
      return true;
    });
  };
  for (Index at = 0; at < uses.size(); ++at) {
    const ptx::Instruction& access = function.instructions[at];
    const ptx::Operand* address = address_operand(access);
    const bool is_shared = access.space == ptx::StateSpace::kShared;
    const bool is_plain = (access.opcode == Opcode::kLd || access.opcode == Opcode::kSt) &&
                          address && access.modifiers.empty() && !access.types.empty() &&
                          !access.guard;
    const bool ends_all = flow.blocks[flow.block_of[at]].end == at + 1;
    if (is_shared && is_plain) {
      const ptx::Operand& base = address->elements[0];
      const Key key{access.opcode, base.kind, base.index,
                    ptx::size_of(access.types[0]) * access.vector_size};
      if (key.width >= 4) open[key].emplace(base.value + address->value, at);
    }
    if (!is_shared && !ends_all && access.opcode != Opcode::kBar && uses[at].writes.empty()) {
      continue;
    }
    close([&](const Key& key) {
      return ends_all || access.opcode == Opcode::kBar ||
             (is_shared && access.opcode != key.opcode) ||
             (key.kind == OperandKind::kRegister && uses[at].writes.contains(key.base));
    });
  }
  return adjacent;
}

}  // namespace warpwatch::analysis
