#include "capture/gpu/screen/screen_pass.hpp"

#include <algorithm>

#include "capture/gpu/probe_frame.hpp"
#include "capture/gpu/record_writer.hpp"
#include "capture/gpu/screen/board.hpp"
#include "trace/ptx/kernel_code.hpp"

namespace warpwatch::gpu {
namespace {

using trace::SiteKind;

struct CallArgument {
  int bits;
  std::string value;
};

/// Of a function of device.cu, by the lanes where %ww_guard is true.
std::string call_screen(std::string_view function, const std::vector<CallArgument>& arguments) {
  PtxText emit{"{\n\t"};
  std::string names;
  const auto pass = [&](const CallArgument& argument) {
    const std::string name = join("warpwatch_argument_", names.size());
    emit(".param .b", argument.bits, " ", name);
    emit("st.param.b", argument.bits, " [", name, "], ", argument.value);
    names += join(names.empty() ? "" : ", ", name);
  };
  pass({64, "%ww_state"});
  std::ranges::for_each(arguments, pass);
  emit("@%ww_guard call ", function, ", (", names, ")");
  return emit.text + "}\n\t";
}

class InstructionScreener : RecordWriter {
 public:
  explicit InstructionScreener(const ProbedInstruction& probed) : RecordWriter(probed) {}

  /// What goes before the instruction.
  std::string screen() && {
    if (is_plain_access(site_)) return screen_access();
    if (site_.kind == SiteKind::kBarrierArrive && site_.barrier != trace::BarrierForm::kCounted) {
      return before_.text + call_screen("warpwatch_pass_barrier", {});
    }
    if (site_.kind != SiteKind::kWarpSync) return "";
    capture_word(before_, operands_.back(), 0);
    return before_.text + call_screen("warpwatch_pass_warp_sync", {{32, word(0)}});
  }

 private:
  std::string screen_access() {
    using ptx::StateSpace;
    const auto address =
        std::ranges::find(operands_, ptx::OperandKind::kAddress, &ptx::Operand::kind);
    const StateSpace space = load_address(before_, *address, instruction_.space);
    if (space == StateSpace::kLocal || space == StateSpace::kParam) return "";
    const screen::Use use = site_.kind == SiteKind::kLoad    ? screen::kRead
                            : site_.kind == SiteKind::kStore ? screen::kWrite
                                                             : screen::kAtomic;
    const bool is_of_block = use == screen::kAtomic && site_.scope == trace::Scope::kBlock;
    const screen::Space in = space == StateSpace::kGeneric  ? screen::kGeneric
                             : space == StateSpace::kShared ? screen::kShared
                             : space == StateSpace::kConst  ? screen::kConstant
                                                            : screen::kGlobal;
    std::vector<CallArgument> arguments = {{64, "%ww_d0"}};
    for (const std::uint32_t value : std::initializer_list<std::uint32_t>{
             probed_.own, in, use, is_of_block ? screen::kWrite : use, site_.width,
             site_.in_library}) {
      arguments.push_back({32, join(value)});
    }
    return before_.text + call_screen("warpwatch_access", arguments);
  }
};

std::uint32_t narrowest_access(const ParsedPtx& parsed, trace::KernelId kernel) {
  const auto is_unseen = [](const trace::Unlogged& code) {
    return code.kind != trace::UnloggedKind::kOwnArray;
  };
  if (std::ranges::any_of(parsed.layout.kernels[kernel].unlogged, is_unseen)) return 0;
  // The heap is in no range of the board.
  if (ptx::uses_heap(parsed.module, parsed.layout.kernel_layouts[kernel].function)) return 0;
  std::uint32_t narrowest = sizeof(float[4]);
  for (const ptx::Index function :
       ptx::reachable_functions(parsed.module, parsed.layout.kernel_layouts[kernel].function)) {
    for (const ptx::InstructionSites& at : parsed.sites.functions[function].instructions) {
      if (at.own == trace::kNone) continue;
      const trace::Site& site = parsed.sites.sites[at.own];
      if (is_plain_access(site)) {
        narrowest = std::min<std::uint32_t>(narrowest, site.width);
      } else if (site.has_address() || site.kind == SiteKind::kFetch) {
        return 0;
      }
    }
  }
  return narrowest;
}

std::string open_screen(const std::vector<const ptx::Variable*>& symbols) {
  PtxText emit{locate(symbols)};
  emit("setp.ne.u64 %ww_p, %ww_d0, 0");
  emit("@%ww_p exit");
  emit("mov.pred %ww_guard, 1");
  return emit.text + make_state_place(sizeof(screen::Thread)) + load_screen_board("%ww_d0") +
         call_screen("warpwatch_start", {{64, "%ww_d0"}, {64, "%ww_block"}, {32, "%ww_thread"}});
}

void screen_body(const ParsedPtx& parsed, ptx::Index index, const std::string& opening,
                 PtxEdits& edits) {
  const ptx::Function& function = parsed.module.functions[index];
  edits.insert(function.code_begin, probe_registers() + opening);
  for (ptx::Index at = 0; at < function.instructions.size(); ++at) {
    const ptx::Instruction& instruction = function.instructions[at];
    const ptx::InstructionSites& sites = parsed.sites.functions[index].instructions[at];
    if (sites.own == trace::kNone) continue;
    const ProbedInstruction probed{parsed.text,        parsed.module, function,     instruction,
                                   parsed.sites.sites, sites.own,     sites.release};
    edits.insert(instruction.text.begin, InstructionScreener(probed).screen());
    if (parsed.sites.sites[sites.own].kind == SiteKind::kCall) edits.extend_call(instruction);
  }
}

}  // namespace

ProbedPtx add_screen(const ParsedPtx& parsed, std::string_view device_code, bool keep_occupancy) {
  PtxEdits edits(parsed);
  edits.insert(end_of_heading(parsed.text), std::string(device_code));
  ProbedPtx screened;
  for (trace::KernelId id = 0; id < parsed.layout.kernels.size(); ++id) {
    KernelPlan plan{.narrowest_access = narrowest_access(parsed, id)};
    screen_body(parsed, parsed.layout.kernel_layouts[id].function,
                open_screen(edits.extend_kernel(id, keep_occupancy, plan)), edits);
    screened.plans.push_back(std::move(plan));
  }
  for (ptx::Index index = 0; index < parsed.module.functions.size(); ++index) {
    const ptx::Function& function = parsed.module.functions[index];
    if (!function.has_body || function.is_kernel) continue;
    edits.extend_function(function);
    screen_body(parsed, index, receive_state(), edits);
  }
  screened.text = std::move(edits).apply();
  return screened;
}

}  // namespace warpwatch::gpu
