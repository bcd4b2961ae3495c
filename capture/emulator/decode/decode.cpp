// The layout of a kernel's memory and the order of its operations.
#include "capture/emulator/decode/decode.hpp"

#include <algorithm>
#include <utility>

#include "base/rounding.hpp"
#include "capture/emulator/decode/decoder.hpp"
#include "capture/emulator/decode/rejoins.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lanewise.hpp"

namespace warpwatch::emulator {
namespace {

using ptx::Index;

constexpr std::uint32_t kFrameAlignment = 16, kDynamicSharedAlignment = 16;

StackRange append(std::uint32_t& end, const ptx::Variable& variable, std::uint32_t unit = 1) {
  const StackRange range{round_up(end, std::max(variable.alignment, unit)),
                         static_cast<std::uint32_t>(variable.bytes)};
  end = range.offset + range.bytes;
  return range;
}

void lay_out_shared(KernelDraft& draft, const ptx::KernelLayout& layout) {
  DecodedKernel& program = draft.program;
  for (const bool dynamic : {false, true}) {
    const std::size_t first = program.shared.size();
    for (const auto& [id, region] : layout.regions) {
      const ptx::Variable& variable = draft.module.ptx.variables[id];
      if (variable.space != ptx::StateSpace::kShared || variable.is_extern != dynamic) continue;
      // All dynamic arrays are one.
      if (!dynamic || program.shared.size() == first) {
        const StackRange range =
            append(program.static_shared_bytes, variable, dynamic ? kDynamicSharedAlignment : 1);
        program.shared.push_back(
            {region, range.offset, range.bytes, dynamic, variable.name == ptx::kGroupScratch});
      }
      draft.offsets[id] = shared_address(program.shared.size() - 1, program.shared.back().offset);
    }
  }
}

void lay_out_arguments(KernelDraft& draft, const ptx::Function& kernel) {
  DecodedKernel& program = draft.program;
  for (const Index id : kernel.parameters) {
    program.arguments.push_back(append(program.argument_bytes, draft.module.ptx.variables[id]));
    draft.offsets[id] = program.arguments.back().offset;
  }
}

}  // namespace

DecodedKernel decode(const LoadedModule& module, trace::KernelId kernel, const DecodeHooks* hooks) {
  const ptx::KernelLayout& layout = module.layout.kernel_layouts[kernel];
  KernelDraft draft{.module = module, .hooks = hooks};
  draft.program.kernel = layout.function;
  draft.program.routines.resize(module.ptx.functions.size());
  lay_out_shared(draft, layout);
  lay_out_arguments(draft, module.ptx.functions[layout.function]);
  for (const Index function : ptx::reachable_functions(module.ptx, layout.function)) {
    if (module.ptx.functions[function].has_body) Decoder(draft, function).decode_function();
  }
  return std::move(draft.program);
}

Decoder::Decoder(KernelDraft& draft, Index function)
    : draft_(draft),
      function_index_(function),
      function_(draft.module.ptx.functions[function]),
      sites_(draft.module.sites.functions[function]),
      flow_(ptx::find_control_flow(function_)),
      rejoins_(find_rejoins(function_, flow_)),
      slots_(assign_slots(function_, flow_, kCarrySlot + 1, !draft.hooks)),
      own_arrays_(ptx::find_own_arrays(draft.module.ptx, function)),
      line_(function_.line) {}

void Decoder::lay_out_stack() {
  Routine& routine = program().routines[function_index_];
  for (Index id = 0; id < module().variables.size(); ++id) {
    const ptx::Variable& variable = module().variables[id];
    const bool is_on_stack =
        variable.space == ptx::StateSpace::kLocal || variable.space == ptx::StateSpace::kParam;
    if (variable.owner != function_index_ || !is_on_stack || draft_.offsets.contains(id)) continue;
    stack_[id] = append(routine.stack_bytes, variable, 4);
  }
  routine.stack_bytes = round_up(routine.stack_bytes, kFrameAlignment);
  if (function_.is_kernel) return;
  for (const Index id : function_.parameters) routine.parameters.push_back(stack_[id]);
  for (const Index id : function_.results) routine.results.push_back(stack_[id]);
}

StackRange Decoder::reserve_stack(std::uint32_t bytes) {
  std::uint32_t& end = program().routines[function_index_].stack_bytes;
  return {std::exchange(end, end + round_up(bytes, kFrameAlignment)), bytes};
}

void Decoder::decode_function() {
  Routine& routine = program().routines[function_index_];
  routine.entry = program().code.size();
  routine.slots = slots_.end;
  lay_out_stack();
  if (sites_.entry != kNone) emit_mark(record_event, sites_.entry);

  std::vector<bool> is_rejoin(flow_.blocks.size());
  for (const Index block : rejoins_) {
    if (block != kNone) is_rejoin[block] = true;
  }
  for (Index block = 0; block < flow_.blocks.size(); ++block) {
    for (at_ = flow_.blocks[block].first; at_ < flow_.blocks[block].end; ++at_) {
      pc_of_instruction_.push_back(program().code.size());
      if (at_ == flow_.blocks[block].first) begin_block(is_rejoin[block]);
      if (instruction().place.line != 0) line_ = instruction().place.line;
      next_scratch_ = slots_.end;
      sites_used_ = 0;
      decode_guarded();
      routine.slots = std::max(routine.slots, next_scratch_);
    }
  }
  pc_of_instruction_.push_back(program().code.size());
  emit(function_.is_kernel ? end_lanes : leave_function, kSinkSlot, {});
  link();
}

void Decoder::emit_mark(Handler run, trace::SiteId site) {
  Op& op = emit(run, kSinkSlot, {}, 0);
  op.kind = OpKind::kMark;
  op.site = site;
}

void Decoder::begin_block(bool is_rejoin) {
  if (sites().step != kNone) line_ = draft_.module.sites.sites[sites().step].line;
  if (is_rejoin) emit_mark(rejoin);
  if (sites().step != kNone) emit_mark(record_event, sites().step);
}

/// A guard becomes a branch around the instruction, so that no handler need know of guards.
void Decoder::decode_guarded() {
  if (!instruction().guard || opcode() == ptx::Opcode::kBra) return decode_instruction();
  const Slot guard = source(*instruction().guard, ptx::Type::kPred);
  const Pc skip = program().code.size();
  emit(skip_unless, kSinkSlot, {guard}, 0).kind = OpKind::kSkip;
  decode_instruction();
  program().code[skip].target = program().code[skip].rejoin = program().code.size();
  emit_mark(rejoin);
}

void Decoder::decode_instruction() {
  const std::size_t before = program().code.size();
  try {
    if (draft_.hooks) draft_.hooks->before(*this);
    if (!decode_own_array()) emulator::decode_instruction(*this);
    if (draft_.hooks) draft_.hooks->after(*this);
  } catch (const Unsupported& unsupported) {
    program().code.resize(before);
    emit(refuse, kSinkSlot, {}).immediate = static_cast<std::int64_t>(program().unsupported.size());
    program().unsupported.push_back(unsupported.what.empty() ? instruction().mnemonic
                                                             : unsupported.what);
  }
}

bool Decoder::decode_own_array() {
  const auto array = std::ranges::find(own_arrays_, at_, &ptx::OwnArray::instruction);
  std::vector<OwnArray>& ranges = program().own_arrays;
  if (array == own_arrays_.end() || ranges.size() == kMostOwnArrays) return false;
  ranges.push_back({function_index_, {stack_[array->depot].offset + array->offset, array->bytes}});
  const Slot frame = source(1, ptx::Type::kU64), out = destination();
  emit_copy(*this, out + 1, frame + 1);
  emit(lanewise<Law::kAdds>([](U32 start, U32 offset) { return start + offset; }), out,
       {frame, constant(ranges.size() * kOwnArraySpacing + array->offset)}, 0);
  return true;
}

void Decoder::jump_to(const std::vector<Index>& labels) {
  jumps_.push_back({static_cast<Pc>(program().code.size() - 1), flow_.block_of[at_], labels});
}

void Decoder::link() {
  for (const Jump& jump : jumps_) {
    Op& op = program().code[jump.pc];
    std::vector<Pc> targets;
    targets.reserve(jump.labels.size());
    for (const Index label : jump.labels) {
      targets.push_back(pc_of_instruction_[function_.labels[label].instruction]);
    }
    op.target = targets.at(0);
    const Index meeting = rejoins_[jump.block];
    if (meeting != kNone) op.rejoin = pc_of_instruction_[flow_.blocks[meeting].first];
    op.immediate = static_cast<std::int64_t>(program().jump_tables.size());
    program().jump_tables.push_back(std::move(targets));
  }
}

}  // namespace warpwatch::emulator
