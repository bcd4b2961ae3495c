#include "capture/gpu/ptx_edits.hpp"

#include <algorithm>

#include "base/rounding.hpp"
#include "capture/gpu/probe_frame.hpp"
#include "capture/gpu/ptx_text.hpp"

namespace warpwatch::gpu {
namespace {

/// The most registers with which as many warps fit as with `registers`. Each quarter of an SM
/// gives a lane 512 of them, in eights; a block has up to 8 warps there and an SM up to 16.
std::uint32_t register_cap(std::uint32_t registers, bool keep_occupancy) {
  constexpr std::uint32_t kPerQuarter = 512, kUnit = 8, kMost = 255;
  const std::uint32_t rounded = round_up(std::max(1U, registers), kUnit);
  const std::uint32_t warps = std::min(kPerQuarter / rounded, keep_occupancy ? 16U : 8U);
  return std::min(kPerQuarter / warps / kUnit * kUnit, kMost);
}

/// Its shared variables, and all of the module's others, since the host can pass it their
/// addresses. It cannot name one that another function declares.
std::map<trace::RegionId, const ptx::Variable*> symbols_of(const ParsedPtx& parsed,
                                                           const ptx::KernelLayout& kernel) {
  std::map<trace::RegionId, const ptx::Variable*> symbols;
  for (const auto* regions : {&kernel.regions, &parsed.layout.module_regions}) {
    for (const auto& [index, region] : *regions) {
      const ptx::Variable& variable = parsed.module.variables[index];
      if (variable.owner == trace::kNone || variable.owner == kernel.function) {
        symbols.emplace(region, &variable);
      }
    }
  }
  return symbols;
}

}  // namespace

std::size_t end_of_heading(std::string_view ptx) {
  return ptx.find('\n', ptx.find(".address_size")) + 1;
}

void PtxEdits::replace(ptx::TextRange range, std::string text) {
  edits_.push_back({range, std::move(text)});
}

void PtxEdits::add_parameter(const std::vector<ptx::ParameterList>& lists,
                             const std::string& parameter) {
  for (const ptx::ParameterList& list : lists) {
    insert(list.end, list.parenthesised ? join(list.empty ? "" : ", ", parameter)
                                        : join("(", parameter, ")"));
  }
}

std::vector<const ptx::Variable*> PtxEdits::extend_kernel(trace::KernelId kernel,
                                                          bool keep_occupancy, KernelPlan& plan) {
  const ptx::KernelLayout& layout = parsed_.layout.kernel_layouts[kernel];
  const ptx::Function& function = parsed_.module.functions[layout.function];
  add_parameter(function.signatures, kernel_parameter());
  add_parameter(function.call_prototypes, function_parameter("_"));
  if (function.max_threads == 0 && !function.has_register_limit) {
    const std::uint32_t registers = parsed_.layout.kernels[kernel].registers;
    insert(function.body.begin, join(".maxnreg ", register_cap(registers, keep_occupancy), "\n"));
  }
  std::vector<const ptx::Variable*> variables;
  for (const auto& [region, variable] : symbols_of(parsed_, layout)) {
    plan.symbols.push_back(region);
    variables.push_back(variable);
  }
  return variables;
}

void PtxEdits::extend_function(const ptx::Function& function) {
  add_parameter(function.signatures, function_parameter(kStateParameter));
  add_parameter(function.call_prototypes, function_parameter("_"));
}

void PtxEdits::extend_call(const ptx::Instruction& call) {
  constexpr std::string_view kArgument = "warpwatch_state_argument";
  insert(call.text.begin, join("{ ", function_parameter(kArgument), "; st.param.b64 [", kArgument,
                               "], %ww_state;\n\t"));
  insert(call.text.end, "\n\t}\n\t");
  const ptx::CallOperands operands = ptx::call_operands(call);
  if (const ptx::Operand* list = operands.arguments) {
    insert(list->text.end - 1, join(list->elements.empty() ? "" : ", ", kArgument));
  } else {
    insert(operands.callee->text.end, join(", (", kArgument, ")"));
  }
}

std::string PtxEdits::apply() && {
  std::ranges::stable_sort(edits_, {}, [](const Edit& edit) { return edit.range.begin; });
  std::string text;
  std::size_t copied = 0;
  for (const Edit& edit : edits_) {
    text.append(parsed_.text.substr(copied, edit.range.begin - copied)).append(edit.text);
    copied = edit.range.end;
  }
  return text.append(parsed_.text.substr(copied));
}

}  // namespace warpwatch::gpu
