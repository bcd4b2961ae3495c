#include "analysis/checks/gaps/kernel_paths.hpp"

#include <algorithm>

#include "trace/ptx/instruction_table.hpp"
#include "trace/ptx/kernel_code.hpp"
#include "trace/ptx/parser.hpp"

namespace warpwatch::analysis {

const KernelPaths::KernelGraph& KernelPaths::graph_of(trace::KernelId id) {
  const auto [entry, is_new] = graphs_.try_emplace(id);
  KernelGraph& graph = entry->second;
  if (!is_new) return graph;
  const trace::Kernel& kernel = trace_.kernels[id];
  if (!modules_.contains(kernel.module)) {
    modules_[kernel.module] = ptx::parse_or_empty(trace_.modules[kernel.module].ptx);
  }
  const ptx::Module& module = modules_[kernel.module];
  const auto index = ptx::function_named(module, kernel.mangled_name);
  if (!index) return graph;

  graph = {&module.functions[*index], ptx::find_control_flow(module.functions[*index])};
  graph.has_fence = false;
  ptx::Index at = 0;
  for (const auto& [instruction, line] : ptx::code_of(module, *index)) {
    const ptx::Meaning meaning = ptx::meaning_of(module, *instruction);
    const bool is_access = meaning.event && meaning.width != ptx::Width::kNoBytes;
    const bool is_ordered = instruction->has("release") || instruction->has("acq_rel");
    graph.has_fence |= meaning.event == trace::SiteKind::kFence || (is_access && is_ordered);
    if (is_access && at >= graph.function->instructions.size()) {
      graph.lines_in_calls.insert(line);
    } else if (is_access && !ptx::is_on_stack(*graph.function, *instruction)) {
      graph.accesses.emplace(line, at);
    }
    ++at;
  }
  return graph;
}

bool KernelPaths::may_come(bool before, trace::KernelId kernel, const trace::Unlogged& code,
                           Line line) {
  const KernelGraph& graph = graph_of(kernel);
  if (!graph.accesses.contains(line) || graph.lines_in_calls.contains(line)) return true;
  const std::vector<ptx::Instruction>& body = graph.function->instructions;
  const ptx::Index own =
      std::ranges::find(body, code.ptx_line, &ptx::Instruction::ptx_line) - body.begin();
  if (own == body.size()) return true;
  const auto [first, last] = graph.accesses.equal_range(line);
  return std::any_of(first, last, [&](const auto& access) {
    const ptx::Index earlier = before ? own : access.second, later = before ? access.second : own;
    // On two sides of a branch, other threads may run them in either order.
    return ptx::can_follow(graph.flow, earlier, later) ||
           !ptx::can_follow(graph.flow, later, earlier);
  });
}

bool KernelPaths::may_come_before(trace::KernelId kernel, const trace::Unlogged& code, Line line) {
  return may_come(true, kernel, code, line);
}

bool KernelPaths::may_come_after(trace::KernelId kernel, const trace::Unlogged& code, Line line) {
  return may_come(false, kernel, code, line);
}

bool KernelPaths::has_fence(trace::KernelId kernel) { return graph_of(kernel).has_fence; }

}  // namespace warpwatch::analysis
