#include "analysis/time/code_plan.hpp"

#include <algorithm>

#include "trace/ptx/parser.hpp"

namespace warpwatch::analysis {
namespace {

class FunctionPlanner {
 public:
  FunctionPlanner(const trace::Trace& trace, trace::ModuleId module_id, const ptx::Module& module,
                  const ptx::Function& function, CodePlan& plan)
      : trace_(trace),
        module_id_(module_id),
        module_(module),
        function_(function),
        plan_(plan),
        first_(plan.instructions.size()),
        flow_(ptx::find_control_flow(function)),
        uses_(find_register_uses(function)),
        loops_(find_waiting_loops(function, flow_, uses_)) {}

  void add(std::map<trace::SiteId, PlannedSite>& sites) {
    const std::vector<bool> varying = find_varying(function_, uses_);
    const std::vector<Adjacent> adjacent = find_adjacent(function_, flow_, uses_);
    readers_.resize(function_.registers.size());
    for (ptx::Index at = 0; at < uses_.size(); ++at) {
      for (const ptx::Index id : uses_[at].reads) readers_[id].push_back(at);
    }
    Line line = function_.line;
    for (ptx::Index at = 0; at < uses_.size(); ++at) {
      if (code(at).place.line != 0) line = code(at).place.line;
      PlannedInstruction& planned = plan_.instructions.emplace_back(describe(at, varying));
      planned.line = line;
      if (!module_.is_debug) planned.adjacent = adjacent[at];
    }
    if (!module_.is_debug) fold();
    share_control_of_unrolled();
    plan_.registers += function_.registers.size();
    add_sites(sites);
  }

 private:
  const ptx::Instruction& code(ptx::Index at) const { return function_.instructions[at]; }
  PlannedInstruction& planned(ptx::Index at) const { return plan_.instructions[first_ + at]; }

  PlannedInstruction describe(ptx::Index at, const std::vector<bool>& varying) const {
    using enum ptx::Opcode;
    const ptx::Instruction& instruction = code(at);
    PlannedInstruction planned{.cost = cost_of(instruction),
                               .is_read_only = instruction.has("nc"),
                               .is_store = instruction.opcode == kSt,
                               .is_shuffle = instruction.opcode == kShfl};
    for (const ptx::Index id : uses_[at].reads) planned.reads.push_back(plan_.registers + id);
    for (const ptx::Index id : uses_[at].writes) planned.writes.push_back(plan_.registers + id);
    if (instruction.opcode == kCall) {
      const ptx::Operand* callee = ptx::call_operands(instruction).callee;
      planned.is_unknown = callee && callee->kind == ptx::OperandKind::kFunction &&
                           !module_.functions[callee->index].has_body;
    }
    if (instruction.mnemonic.starts_with("tex.")) {
      planned.texture_passes = 8;
      planned.cost.latency = 300;
    }
    const ptx::Operand* address = address_operand(instruction);
    if (!address || instruction.types.empty()) return planned;
    const bool has_register = address->elements[0].kind == ptx::OperandKind::kRegister;
    if (has_register) planned.base = plan_.registers + address->elements[0].index;
    if (instruction.space == ptx::StateSpace::kLocal) {
      planned.local_passes =
          std::max(1U, ptx::size_of(instruction.types[0]) * instruction.vector_size / 4);
      // Lanes at different elements are in different lines. No log says whether they are.
      if (has_register && varying[address->elements[0].index]) planned.local_passes *= 1.5;
    }
    if ((instruction.opcode == kAtom || instruction.opcode == kRed) &&
        !ptx::is_float(instruction.types[0]) && !instruction.has("cas") &&
        !instruction.has("exch")) {
      const ptx::Operand& value = instruction.operands.back();
      planned.is_combined = !has_register || !varying[address->elements[0].index];
      planned.counts_lanes =
          instruction.has("add") && value.kind == ptx::OperandKind::kInteger && value.value == 1 &&
          std::ranges::all_of(uses_[at].writes,
                              [&](ptx::Index id) { return readers_[id].empty(); });
    }
    return planned;
  }

  /// The pair costs what the dearer of them does. Each instruction takes in one other at most.
  void fold() {
    std::vector<bool> is_full(uses_.size());
    for (ptx::Index at = 0; at < uses_.size(); ++at) {
      if (uses_[at].writes.size() != 1 || is_full[at]) continue;
      const std::vector<ptx::Index>& readers = readers_[*uses_[at].writes.begin()];
      if (readers.size() != 1 || readers[0] <= at || is_full[readers[0]] ||
          flow_.block_of[readers[0]] != flow_.block_of[at] ||
          !folds_into(code(at), code(readers[0]))) {
        continue;
      }
      is_full[readers[0]] = true;
      InstructionCost &maker = planned(at).cost, &user = planned(readers[0]).cost;
      if (code(at).opcode == ptx::Opcode::kMul) std::swap(maker, user);
      maker = {.instructions = 0, .latency = 0, .flops = maker.flops};
    }
  }

  /// The instruction of the block that sets the register, if there is one.
  std::optional<ptx::Index> maker_in(const ptx::BasicBlock& block, ptx::Index id) const {
    for (ptx::Index at = block.end; at-- > block.first;) {
      if (uses_[at].writes.contains(id)) return at;
    }
    return {};
  }

  /// `ptxas` unrolls a short loop whose counter goes by a constant. Gives that loop's step, test
  /// and branch; nothing for any other block.
  std::vector<ptx::Index> control_of_unrolled(ptx::Index number) const {
    constexpr ptx::Index kLongestUnrolled = 80;
    const ptx::BasicBlock& block = flow_.blocks[number];
    const auto& guard = code(block.end - 1).guard;
    if (module_.is_debug || block.first == 0 || block.end - block.first > kLongestUnrolled ||
        !guard || std::ranges::count(block.successors, number) == 0) {
      return {};
    }
    const std::size_t from = code(block.first - 1).text.end;
    const std::string_view text = trace_.modules[module_id_].ptx;
    const std::optional<ptx::Index> test = maker_in(block, guard->index);
    if (!test || text.substr(from, code(block.first).text.begin - from).find("nounroll") !=
                     std::string_view::npos) {
      return {};
    }
    for (ptx::Index at = block.first; at < block.end; ++at) {
      if (planned(at).cost.branches) return {};
    }
    for (const ptx::Index counter : uses_[*test].reads) {
      const std::optional<ptx::Index> step = maker_in(block, counter);
      if (step && code(*step).opcode == ptx::Opcode::kAdd &&
          uses_[*step].reads == std::set{counter} &&
          code(*step).operands.back().kind == ptx::OperandKind::kInteger) {
        return {*step, *test, block.end - 1};
      }
    }
    return {};
  }

  void share_control_of_unrolled() {
    for (ptx::Index block = 0; block < flow_.blocks.size(); ++block) {
      for (const ptx::Index at : control_of_unrolled(block)) {
        InstructionCost& cost = planned(at).cost;
        for (float* part : {&cost.instructions, &cost.floats, &cost.integers}) {
          *part /= kUnrolledTrips;
        }
      }
    }
  }

  PlannedSite step_at(ptx::Index at) const {
    const ptx::Index block = flow_.block_of[at];
    PlannedSite step{first_ + flow_.blocks[block].first, first_ + flow_.blocks[block].end};
    step.is_unrolled = !control_of_unrolled(block).empty();
    for (ptx::Index each = flow_.blocks[block].first; each < flow_.blocks[block].end; ++each) {
      step.instructions += planned(each).cost.instructions;
      step.delays |= code(each).opcode == ptx::Opcode::kNanosleep;
    }
    for (std::uint32_t nth = 0; nth < loops_.size(); ++nth) {
      const std::set<ptx::Index>& blocks = loops_[nth].blocks;
      if (!blocks.contains(block)) continue;
      step.waiting_loop = first_ + nth + 1;
      step.bit = std::uint64_t{1} << std::distance(blocks.begin(), blocks.find(block)) % 64;
      step.delays = loops_[nth].watches_clock;
    }
    return step;
  }

  void add_sites(std::map<trace::SiteId, PlannedSite>& sites) const {
    const auto& instructions = function_.instructions;
    for (trace::SiteId id = 0; id < trace_.sites.size(); ++id) {
      const trace::Site& site = trace_.sites[id];
      if (site.module != module_id_ || site.ptx_line < instructions.front().ptx_line ||
          site.ptx_line > instructions.back().ptx_line) {
        continue;
      }
      const auto on_line =
          std::ranges::equal_range(instructions, site.ptx_line, {}, &ptx::Instruction::ptx_line);
      if (on_line.empty()) continue;
      // Inline assembly may have several instructions on one line.
      auto own = std::ranges::find_if(on_line, [&](const ptx::Instruction& instruction) {
        const ptx::Index at = &instruction - instructions.data();
        return site.kind == trace::SiteKind::kStep ? flow_.blocks[flow_.block_of[at]].first == at
                                                   : address_operand(instruction) != nullptr;
      });
      const ptx::Index at = (own == on_line.end() ? on_line.begin() : own) - instructions.begin();
      sites[id] = site.kind == trace::SiteKind::kStep ? step_at(at)
                                                      : PlannedSite{first_ + at, first_ + at + 1};
      if (site.kind == trace::SiteKind::kMatrixProduct) planned(at).cost = cost_of(site.matrix);
    }
  }

  const trace::Trace& trace_;
  trace::ModuleId module_id_;
  const ptx::Module& module_;
  const ptx::Function& function_;
  CodePlan& plan_;
  std::uint32_t first_;
  ptx::ControlFlow flow_;
  std::vector<RegisterUse> uses_;
  std::vector<WaitingLoop> loops_;
  /// The instructions that read each register.
  std::vector<std::vector<ptx::Index>> readers_;
};

}  // namespace

const CodePlan& CodePlans::of(trace::KernelId id) {
  if (const auto known = plans_.find(id); known != plans_.end()) return known->second;
  const trace::Kernel& kernel = trace_.kernels[id];
  if (!modules_.contains(kernel.module)) {
    modules_[kernel.module] = ptx::parse_or_empty(trace_.modules[kernel.module].ptx);
  }
  const ptx::Module& module = modules_[kernel.module];
  CodePlan& plan = plans_[id];
  const auto entry = ptx::function_named(module, kernel.mangled_name);
  if (!entry) return plan;

  std::map<trace::SiteId, PlannedSite> sites;
  for (const ptx::Index index : ptx::reachable_functions(module, *entry)) {
    const ptx::Function& function = module.functions[index];
    if (!function.instructions.empty()) {
      FunctionPlanner(trace_, kernel.module, module, function, plan).add(sites);
    }
  }
  for (PlannedInstruction& instruction : plan.instructions) {
    if (instruction.line == 0 || instruction.line.file() >= trace_.source.files.size()) {
      instruction.line = kernel.line;
    }
  }
  if (sites.empty()) return plan;
  plan.first_site = sites.begin()->first;
  plan.sites.resize(sites.rbegin()->first - plan.first_site + 1);
  for (const auto& [site, planned] : sites) plan.sites[site - plan.first_site] = planned;
  return plan;
}

}  // namespace warpwatch::analysis
