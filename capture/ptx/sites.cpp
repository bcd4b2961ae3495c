#include "capture/ptx/sites.hpp"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <utility>

#include "capture/ptx/own_sites.hpp"
#include "trace/ptx/control_flow.hpp"
#include "trace/ptx/spin_loops.hpp"

namespace warpwatch::ptx {
namespace {

using trace::Site;
using trace::SiteId;
using trace::SiteKind;

/// The compiler fetches a parameter where it is first used, but gives that the kernel's first line.
bool is_plumbing(const Instruction& instruction) {
  return instruction.opcode == Opcode::kCvta ||
         (instruction.opcode == Opcode::kLd && instruction.space == StateSpace::kParam);
}

class FunctionSiteFinder {
 public:
  FunctionSiteFinder(const Module& module, const Function& function, std::vector<Site>& sites)
      : module_(module), function_(function), flow_(find_control_flow(function)), sites_(sites) {}

  FunctionSites find() && {
    found_.instructions.resize(function_.instructions.size());
    if (function_.is_kernel && !function_.instructions.empty()) {
      found_.entry = add({.kind = SiteKind::kEntry}, {function_.line}, 0);
    }
    for (const BasicBlock& block : flow_.blocks) add_block(block);
    for (const BasicBlock& block : flow_.blocks) link_branch(block);
    for (const Index load : find_spun_on_loads(function_, flow_)) {
      const SiteId id = found_.instructions[load].own;
      if (id != trace::kNone) sites_[id].is_spun_on = true;
    }
    return std::move(found_);
  }

 private:
  SiteId add(Site site, trace::Place place, Index instruction) {
    site.line = place.line;
    site.inlined_at = place.inlined_at;
    site.ptx_line = function_.instructions[instruction].ptx_line;
    sites_.push_back(std::move(site));
    return sites_.size() - 1;
  }

  /// A lone jump, which nvcc puts after a conditional branch and ptxas removes.
  bool is_trampoline(const BasicBlock& block) const {
    const Instruction& first = function_.instructions[block.first];
    return first.opcode == Opcode::kBra && !first.guard && block.successors.size() == 1 &&
           flow_.blocks[block.successors[0]].first > block.first;
  }

  void add_block(const BasicBlock& block) {
    if (is_trampoline(block)) return;
    Site step{.kind = SiteKind::kStep};
    // The compiler gives line 0 to code that it merged or made up; that takes a neighbour's.
    trace::Place place{function_.line};
    for (Index at = block.first; at < block.end; ++at) {
      const trace::Place source = function_.instructions[at].place;
      if (source.line == 0 || is_plumbing(function_.instructions[at]) ||
          std::ranges::count(step.lines, source.line) > 0) {
        continue;
      }
      if (step.lines.empty()) place = source;
      step.lines.push_back(source.line);
    }
    found_.instructions[block.first].step = add(std::move(step), place, block.first);

    for (Index at = block.first; at < block.end; ++at) {
      const Instruction& instruction = function_.instructions[at];
      if (instruction.place.line != 0) place = instruction.place;
      const std::vector<Site> own = own_sites(module_, function_, instruction);
      if (own.empty()) continue;
      found_.instructions[at].own = sites_.size();
      found_.instructions[at].own_count = own.size();
      for (const Site& site : own) add(site, place, at);
      if (own[0].kind == SiteKind::kBarrierArrive && !instruction.has("arrive")) {
        found_.instructions[at].release = add({.kind = SiteKind::kBarrierRelease}, place, at);
      }
    }
  }

  SiteId step_of(Index block) const {
    if (block == trace::kNone) return trace::kNone;
    while (is_trampoline(flow_.blocks[block])) block = flow_.blocks[block].successors[0];
    return found_.instructions[flow_.blocks[block].first].step;
  }

  void link_branch(const BasicBlock& block) {
    const SiteId id = found_.instructions[block.end - 1].own;
    if (id == trace::kNone || sites_[id].kind != SiteKind::kBranch) return;
    if (block.successors.size() < 2) return;
    sites_[id].taken = step_of(block.successors[0]);
    sites_[id].not_taken = step_of(block.successors[1]);
    sites_[id].rejoin = step_of(block.rejoin);
  }

  const Module& module_;
  const Function& function_;
  ControlFlow flow_;
  std::vector<Site>& sites_;
  FunctionSites found_;
};

}  // namespace

SiteTable find_sites(const Module& module) {
  SiteTable table;
  for (const Function& function : module.functions) {
    table.functions.push_back(FunctionSiteFinder(module, function, table.sites).find());
  }
  return table;
}

}  // namespace warpwatch::ptx
