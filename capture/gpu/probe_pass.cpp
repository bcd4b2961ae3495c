#include "capture/gpu/probe_pass.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/rounding.hpp"
#include "capture/gpu/probe.hpp"
#include "capture/gpu/probe_frame.hpp"
#include "capture/gpu/ptx_text.hpp"
#include "trace/ptx/control_flow.hpp"

namespace warpwatch::gpu {
namespace {

using trace::SiteKind;

/// The most registers with which as many warps fit as with `registers`. Each quarter of an SM
/// gives a lane 512 of them, in eights; a block has up to 8 warps there and an SM up to 16.
std::uint32_t register_cap(std::uint32_t registers, bool keep_occupancy) {
  constexpr std::uint32_t kPerQuarter = 512, kUnit = 8, kMost = 255;
  const std::uint32_t rounded = round_up(std::max(1U, registers), kUnit);
  const std::uint32_t warps = std::min(kPerQuarter / rounded, keep_occupancy ? 16U : 8U);
  return std::min(kPerQuarter / warps / kUnit * kUnit, kMost);
}

class ProbePass {
 public:
  ProbePass(const ParsedPtx& parsed, const ProbeOptions& options)
      : parsed_(parsed), options_(options), logs_events_(options.probes == trace::Probes::kAll) {}

  ProbedPtx run() && {
    ProbedPtx probed;
    for (trace::KernelId id = 0; id < parsed_.layout.kernels.size(); ++id) {
      probed.plans.push_back(probe_kernel(id));
    }
    for (ptx::Index index = 0; index < parsed_.module.functions.size(); ++index) {
      const ptx::Function& function = parsed_.module.functions[index];
      if (!function.has_body || function.is_kernel) continue;
      add_parameter(function.signatures, function_parameter(kStateParameter));
      probe_body(index, receive_state());
    }
    probed.text = apply_edits();
    return probed;
  }

 private:
  struct HeldLoads {
    std::uint32_t count = 0;
    std::set<ptx::Index> values;
    std::string stores;
  };

  struct Edit {
    ptx::TextRange range;
    std::string text;
  };

  void insert(std::size_t at, std::string text) { edits_.push_back({{at, at}, std::move(text)}); }

  std::string apply_edits() {
    std::ranges::stable_sort(edits_, {}, [](const Edit& edit) { return edit.range.begin; });
    std::string text;
    std::size_t copied = 0;
    for (const Edit& edit : edits_) {
      text.append(parsed_.text.substr(copied, edit.range.begin - copied)).append(edit.text);
      copied = edit.range.end;
    }
    return text.append(parsed_.text.substr(copied));
  }

  void add_parameter(const std::vector<ptx::ParameterList>& lists, const std::string& parameter) {
    for (const ptx::ParameterList& list : lists) {
      insert(list.end, list.parenthesised ? join(list.empty ? "" : ", ", parameter)
                                          : join("(", parameter, ")"));
    }
  }

  bool has_calls(ptx::Index function) const {
    return std::ranges::any_of(parsed_.sites.functions[function].instructions, [&](const auto& at) {
      return at.own != trace::kNone && parsed_.sites.sites[at.own].kind == SiteKind::kCall;
    });
  }

  std::uint32_t row_bound(ptx::Index kernel) const {
    if (has_calls(kernel) ||
        !find_loops(ptx::find_control_flow(parsed_.module.functions[kernel])).empty()) {
      return 0;
    }
    const ptx::FunctionSites& sites = parsed_.sites.functions[kernel];
    const auto rows = [&](trace::SiteId id) {
      return id == trace::kNone ? 0 : record_rows(parsed_.sites.sites[id]);
    };
    std::uint32_t bound = rows(sites.entry);
    for (const ptx::InstructionSites& at : sites.instructions) {
      bound += rows(at.step) + rows(at.release);
      for (std::uint32_t nth = 0; nth < at.own_count; ++nth) bound += rows(at.own + nth);
    }
    return bound;
  }

  /// Its shared variables, and all of the module's others, since the host can pass it their
  /// addresses. It cannot name one that another function declares.
  std::map<trace::RegionId, const ptx::Variable*> symbols_of(
      const ptx::KernelLayout& kernel) const {
    std::map<trace::RegionId, const ptx::Variable*> symbols;
    for (const auto* regions : {&kernel.regions, &parsed_.layout.module_regions}) {
      for (const auto& [index, region] : *regions) {
        const ptx::Variable& variable = parsed_.module.variables[index];
        if (variable.owner == trace::kNone || variable.owner == kernel.function) {
          symbols.emplace(region, &variable);
        }
      }
    }
    return symbols;
  }

  KernelPlan probe_kernel(trace::KernelId id) {
    const ptx::KernelLayout& layout = parsed_.layout.kernel_layouts[id];
    const ptx::Function& function = parsed_.module.functions[layout.function];
    add_parameter(function.signatures, kernel_parameter());
    if (function.max_threads == 0 && !function.has_register_limit) {
      const std::uint32_t registers = parsed_.layout.kernels[id].registers;
      insert(function.body.begin,
             join(".maxnreg ", register_cap(registers, options_.keep_occupancy), "\n"));
    }

    KernelPlan plan{.row_bound = row_bound(layout.function)};
    std::vector<const ptx::Variable*> variables;
    for (const auto& [region, variable] : symbols_of(layout)) {
      plan.symbols.push_back(region);
      variables.push_back(variable);
    }
    std::string opening = open_log(variables, options_.named_blocks);
    if (has_calls(layout.function)) opening += make_state_place();
    probe_body(layout.function, opening + passage(parsed_.sites.functions[layout.function].entry));
    return plan;
  }

  std::string passage(trace::SiteId id) const {
    return logs_events_ && id != trace::kNone ? probe_passage(id, parsed_.sites.sites[id]) : "";
  }

  void probe_body(ptx::Index index, const std::string& opening) {
    const ptx::Function& function = parsed_.module.functions[index];
    insert(function.code_begin, probe_registers() + opening);
    add_parameter(function.call_prototypes, function_parameter("_"));
    for (ptx::Index at = 0; at < function.instructions.size(); ++at) {
      probe(function, parsed_.sites.functions[index], at);
    }
  }

  /// Whether another load follows in the same block and scope, before anything touches the values
  /// of the held loads. Their records then wait, so that the loads overlap as they do unprobed.
  bool another_load_follows(const ptx::Function& function, const ptx::FunctionSites& sites,
                            ptx::Index at) const {
    while (++at < function.instructions.size()) {
      const ptx::Instruction& next = function.instructions[at];
      const std::size_t gap = function.instructions[at - 1].text.end;
      const ptx::InstructionSites& its = sites.instructions[at];
      const bool changes_flow =
          next.opcode == ptx::Opcode::kBra || next.opcode == ptx::Opcode::kBrx ||
          next.opcode == ptx::Opcode::kRet || next.opcode == ptx::Opcode::kCall;
      if (its.step != trace::kNone || changes_flow ||
          parsed_.text.substr(gap, next.text.begin - gap).find_first_of("{}") !=
              std::string::npos) {
        return false;
      }
      std::set<ptx::Index> touched;
      for (const ptx::Operand& operand : next.operands) {
        ptx::collect(operand, ptx::OperandKind::kRegister, touched);
      }
      if (std::ranges::any_of(touched,
                              [&](ptx::Index reg) { return held_.values.contains(reg); })) {
        return false;
      }
      if (its.own != trace::kNone) {
        return next.opcode == ptx::Opcode::kLd || next.opcode == ptx::Opcode::kLdu;
      }
    }
    return false;
  }

  void probe(const ptx::Function& function, const ptx::FunctionSites& all_sites, ptx::Index at) {
    const ptx::Instruction& instruction = function.instructions[at];
    const ptx::InstructionSites& sites = all_sites.instructions[at];
    Probe probe;
    if (logs_events_ && sites.own != trace::kNone) {
      probe = probe_instruction({parsed_.text, parsed_.module, function, instruction,
                                 parsed_.sites.sites, sites.own, sites.release, held_.count});
    }
    if (!probe.later.empty()) {
      held_.stores += probe.later;
      ptx::collect(instruction.operands[0], ptx::OperandKind::kRegister, held_.values);
      if (++held_.count == kMostLoadsHeld || !another_load_follows(function, all_sites, at)) {
        probe.after += std::exchange(held_, {}).stores;
      }
    }
    const auto is = [&](SiteKind kind) {
      return sites.own != trace::kNone && parsed_.sites.sites[sites.own].kind == kind;
    };
    if (is(SiteKind::kExit)) {
      probe.before += capture_guard(instruction, parsed_.text) + close_log();
    } else if (is(SiteKind::kCall)) {
      pass_state(instruction, probe);
    } else if (instruction.opcode == ptx::Opcode::kRet) {
      probe.before += store_state();
    }
    insert(instruction.text.begin, passage(sites.step) + probe.before);
    if (!probe.replacement.empty()) edits_.push_back({instruction.text, probe.replacement});
    if (!instruction.is_switched_off_mark) insert(instruction.text.end, probe.after);
  }

  void pass_state(const ptx::Instruction& call, Probe& probe) {
    probe.before += join(store_state(), "{ ", function_parameter(kStateArgument),
                         "; st.param.b64 [", kStateArgument, "], %ww_state;\n\t");
    probe.after += "}\n\t" + load_state();
    const ptx::CallOperands operands = ptx::call_operands(call);
    if (const ptx::Operand* list = operands.arguments) {
      insert(list->text.end - 1, join(list->elements.empty() ? "" : ", ", kStateArgument));
    } else {
      insert(operands.callee->text.end, join(", (", kStateArgument, ")"));
    }
  }

  const ParsedPtx& parsed_;
  const ProbeOptions& options_;
  bool logs_events_;
  std::vector<Edit> edits_;
  HeldLoads held_;
};

}  // namespace

ProbedPtx add_probes(const ParsedPtx& parsed, const ProbeOptions& options) {
  return ProbePass(parsed, options).run();
}

}  // namespace warpwatch::gpu
