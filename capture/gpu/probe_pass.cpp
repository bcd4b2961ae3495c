#include "capture/gpu/probe_pass.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "capture/gpu/probe.hpp"
#include "capture/gpu/probe_frame.hpp"
#include "capture/gpu/ptx_text.hpp"
#include "trace/ptx/control_flow.hpp"

namespace warpwatch::gpu {
namespace {

using trace::SiteKind;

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
      edits_.extend_function(function);
      probe_body(index, receive_state() + load_state());
    }
    probed.text = std::move(edits_).apply();
    return probed;
  }

 private:
  struct HeldLoads {
    std::uint32_t count = 0;
    std::set<ptx::Index> values;
    std::string stores;
  };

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

  KernelPlan probe_kernel(trace::KernelId id) {
    const ptx::KernelLayout& layout = parsed_.layout.kernel_layouts[id];
    KernelPlan plan{.row_bound = row_bound(layout.function)};
    std::string opening =
        open_log(edits_.extend_kernel(id, options_.keep_occupancy, plan), options_.named_blocks);
    if (options_.is_doomed) opening += leave_if_unwanted();
    if (has_calls(layout.function)) opening += make_state_place(kLogStateBytes);
    probe_body(layout.function, opening + passage(parsed_.sites.functions[layout.function].entry));
    return plan;
  }

  std::string passage(trace::SiteId id) const {
    return logs_events_ && id != trace::kNone ? probe_passage(id, parsed_.sites.sites[id]) : "";
  }

  void probe_body(ptx::Index index, const std::string& opening) {
    const ptx::Function& function = parsed_.module.functions[index];
    edits_.insert(function.code_begin, probe_registers() + opening);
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
    if (options_.is_doomed && sites.own != trace::kNone) keep_log_whole(sites.own, probe);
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
      probe.before += store_state();
      probe.after += load_state();
    } else if (instruction.opcode == ptx::Opcode::kRet) {
      probe.before += store_state();
    }
    edits_.insert(instruction.text.begin, passage(sites.step) + probe.before);
    if (is(SiteKind::kCall)) edits_.extend_call(instruction);
    if (!probe.replacement.empty()) edits_.replace(instruction.text, probe.replacement);
    if (!instruction.is_switched_off_mark) edits_.insert(instruction.text.end, probe.after);
  }

  /// An access may be the one that faults, so its record is also written ahead, with no value.
  void keep_log_whole(trace::SiteId id, Probe& probe) const {
    const trace::Site& site = parsed_.sites.sites[id];
    probe.after += std::exchange(probe.later, {});
    const std::string published = publish_log(id, site);
    probe.before +=
        is_plain_access(site) ? undone_after(probe.after + published) + probe.before : published;
  }

  const ParsedPtx& parsed_;
  const ProbeOptions& options_;
  bool logs_events_;
  PtxEdits edits_{parsed_};
  HeldLoads held_;
};

}  // namespace

ProbedPtx add_probes(const ParsedPtx& parsed, const ProbeOptions& options) {
  return ProbePass(parsed, options).run();
}

}  // namespace warpwatch::gpu
