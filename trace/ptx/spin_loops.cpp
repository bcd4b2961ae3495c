#include "trace/ptx/spin_loops.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "trace/ptx/assignments.hpp"
#include "trace/ptx/instruction_table.hpp"

namespace warpwatch::ptx {
namespace {

bool is_volatile_load(const Instruction& instruction) {
  return instruction.opcode == Opcode::kLd && instruction.has("volatile") &&
         meaning_of(instruction.mnemonic).event.has_value();
}

class LoopBody {
 public:
  LoopBody(const Function& function, const ControlFlow& flow, const std::set<Index>& blocks)
      : function_(function), flow_(flow), blocks_(blocks) {
    for (const Index block : blocks) {
      for (Index at = flow.blocks[block].first; at < flow.blocks[block].end; ++at) {
        code_[at] = assignment_of(function, function.instructions[at], block);
      }
    }
  }

  void add_spun_on_loads(std::set<Index>& found) const {
    if (std::ranges::any_of(code_, [&](const auto& entry) { return works(entry.first); })) return;
    const Holders changing = find_changing();
    for (const auto& [at, load] : code_) {
      if (is_volatile_load(function_.instructions[at]) && !share_any(load.inputs, changing) &&
          ends_by(load.outputs)) {
        found.insert(at);
      }
    }
  }

 private:
  bool works(Index at) const {
    const Instruction& instruction = function_.instructions[at];
    const auto event = meaning_of(instruction.mnemonic).event;
    return event == trace::SiteKind::kBarrierArrive ||
           (event == trace::SiteKind::kStore && !is_on_stack(function_, instruction));
  }

  /// What may differ from trip to trip: all that the loop sets, less what it sets in one place
  /// from values that stay.
  Holders find_changing() const {
    Holders changing;
    std::map<Holder, int> times_set;
    for (const auto& [at, step] : code_) {
      changing.insert(step.outputs.begin(), step.outputs.end());
      for (const Holder& output : step.outputs) ++times_set[output];
    }
    for (std::size_t before = 0; std::exchange(before, changing.size()) != changing.size();) {
      for (const auto& [at, step] : code_) {
        const Instruction& instruction = function_.instructions[at];
        if (instruction.opcode == Opcode::kAtom || is_volatile_load(instruction) ||
            share_any(step.inputs, changing)) {
          continue;
        }
        for (const Holder& output : step.outputs) {
          if (times_set[output] == 1) changing.erase(output);
        }
      }
    }
    return changing;
  }

  /// The blocks that run or not by the branch that ends this one.
  std::set<Index> blocks_chosen_by(Index branch) const {
    std::set<Index> chosen;
    std::vector<Index> open = flow_.blocks[branch].successors;
    while (!open.empty()) {
      const Index block = open.back();
      open.pop_back();
      if (block == flow_.blocks[branch].rejoin || !chosen.insert(block).second) continue;
      const std::vector<Index>& next = flow_.blocks[block].successors;
      open.insert(open.end(), next.begin(), next.end());
    }
    return chosen;
  }

  /// Whether these values decide a way out of the loop, by themselves or through a branch.
  bool ends_by(Holders deciding) const {
    std::set<Index> chosen;
    const auto known = [&] { return deciding.size() + chosen.size(); };
    for (std::size_t before = 0; std::exchange(before, known()) != known();) {
      for (const auto& [at, step] : code_) {
        if (!share_any(step.inputs, deciding) && !chosen.contains(step.block)) continue;
        deciding.insert(step.outputs.begin(), step.outputs.end());
        const BasicBlock& block = flow_.blocks[step.block];
        if (at + 1 != block.end || !function_.instructions[at].guard) continue;
        const auto stays = [&](Index next) { return blocks_.contains(next); };
        if (!std::ranges::all_of(block.successors, stays)) return true;
        chosen.merge(blocks_chosen_by(step.block));
      }
    }
    return false;
  }

  const Function& function_;
  const ControlFlow& flow_;
  const std::set<Index>& blocks_;
  /// By instruction.
  std::map<Index, Assignment> code_;
};

}  // namespace

std::vector<Index> find_spun_on_loads(const Function& function, const ControlFlow& flow) {
  const std::vector<Instruction>& code = function.instructions;
  if (std::ranges::none_of(code, is_volatile_load)) return {};
  std::set<Index> in_loops;
  for (const std::set<Index>& blocks : find_loops(flow)) {
    LoopBody(function, flow, blocks).add_spun_on_loads(in_loops);
  }
  std::vector<Index> loads;
  for (Index at = 0; at < code.size(); ++at) {
    const auto has_its_address = [&](Index other) {
      return holder_at(code[other].operands[1]) == holder_at(code[at].operands[1]);
    };
    if (is_volatile_load(code[at]) &&
        std::any_of(in_loops.lower_bound(at), in_loops.end(), has_its_address)) {
      loads.push_back(at);
    }
  }
  return loads;
}

}  // namespace warpwatch::ptx
