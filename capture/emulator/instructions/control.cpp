// Branches, calls, exits and barriers.
#include <algorithm>

#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/machine/block.hpp"

namespace warpwatch::emulator {
namespace {

using ptx::Type;

const Op* jump(Warp& warp, const Op& op) { return warp.branch(op, warp.mask()); }

const Op* branch(Warp& warp, const Op& op) {
  const LaneMask taken = warp.lanes_where(op.in[0]);
  warp.block().record(warp, op).detail = taken;
  return warp.branch(op, taken);
}

const Op* jump_by_table(Warp& warp, const Op& op) {
  const std::vector<Pc>& table = warp.block().program().jump_tables[op.immediate];
  trace::PerLane<Pc> targets{};
  for (const int lane : Lanes{warp.mask()}) {
    const std::uint32_t index = warp.in(op.in[0])[lane];
    if (index >= table.size()) return warp.block().abort_lanes(warp, op, Fault::kIllegalAddress);
    targets[lane] = table[index];
  }
  return warp.jump(op, targets);
}

const Op* call(Warp& warp, const Op& op) {
  const std::vector<Routine>& routines = warp.block().program().routines;
  trace::PerLane<std::uint32_t> callees{};
  LaneMask with_first = 0;
  for (const int lane : Lanes{warp.mask()}) {
    const std::uint64_t callee = warp.wide(op.in[0], lane) - kFunctionWindow;
    if (callee >= routines.size() || routines[callee].entry == kNone ||
        callee == warp.block().program().kernel) {
      return warp.block().abort_lanes(warp, op, Fault::kIllegalAddress);
    }
    callees[lane] = callee;
    if (callee == callees[trace::first_lane(warp.mask())]) with_first |= trace::lane_bit(lane);
  }
  // The lanes that call another function come here again.
  warp.block().record(warp, op, op.site, with_first);
  return warp.call(op, callees[trace::first_lane(with_first)], with_first);
}

const Op* trap(Warp& warp, const Op& op) {
  return warp.block().abort_lanes(warp, op, Fault::kTrap);
}

const Op* sleep(Warp& warp, const Op& op) {
  constexpr std::uint32_t kLongestSleep = 1'000'000;
  const std::uint32_t time = warp.in(op.in[0])[trace::first_lane(warp.mask())];
  warp.clock += hardware::to_cycles(std::min(time, kLongestSleep));
  return &op + 1;
}

std::vector<StackRange> stack_ranges(const Decoder& decoder, const ptx::Operand* list) {
  std::vector<StackRange> ranges;
  if (!list) return ranges;
  for (const ptx::Operand& operand : list->elements) {
    const StackRange* range = decoder.stack_range(operand);
    if (!range) throw Unsupported{};
    ranges.push_back(*range);
  }
  return ranges;
}

void decode_call(Decoder& decoder) {
  const ptx::CallOperands operands = ptx::call_operands(decoder.instruction());
  const ptx::Operand& callee = *operands.callee;
  CallSite site{stack_ranges(decoder, operands.arguments), stack_ranges(decoder, operands.results)};
  Handler handler = call;
  if (callee.kind == ptx::OperandKind::kFunction &&
      !decoder.module().functions[callee.index].has_body) {
    const std::string& name = decoder.module().functions[callee.index].name;
    handler = device_runtime_function(decoder, name, site);
    if (!handler) handler = built_in_function(decoder, name);
  }
  std::vector<CallSite>& calls = decoder.program().calls;
  calls.push_back(std::move(site));
  decoder.emit_event(handler, kSinkSlot, {decoder.source(callee, Type::kU64)}).immediate =
      static_cast<std::int64_t>(calls.size() - 1);
  decoder.emit(rejoin, kSinkSlot, {}, 0);
}

void decode_branch(Decoder& decoder) {
  if (const auto& guard = decoder.instruction().guard) {
    decoder.emit_event(branch, kSinkSlot, {decoder.source(*guard, Type::kPred)}).kind =
        OpKind::kBranch;
  } else {
    decoder.emit(jump, kSinkSlot, {}).kind = OpKind::kJump;
  }
  decoder.jump_to({decoder.operand(0).index});
}

enum BarrierMode : std::uint8_t { kCount, kAllOf, kAnyOf, kArriveOnly, kWaitOnly };

// in: the barrier's id, its number of threads, and a vote. `immediate` is the site of the release.
const Op* arrive(Warp& warp, const Op& op) {
  const int leader = trace::first_lane(warp.mask());
  const std::uint32_t id = warp.in(op.in[0])[leader] % hardware::kBarriersPerBlock;
  warp.block().record(warp, op).detail = id;
  warp.block().arrive(warp, id, warp.in(op.in[1])[leader], warp.lanes_where(op.in[2]));
  return op.form.mode == kArriveOnly ? warp.pause_after(op) : warp.wait_at_barrier(op, id);
}

void leave_barrier(Warp& warp, const Op& op, LaneMask) {
  warp.block().record(warp, op, op.immediate, warp.mask()).detail =
      warp.in(op.in[0])[trace::first_lane(warp.mask())] % hardware::kBarriersPerBlock;
  if (op.form.mode == kWaitOnly) return;
  const Block::Votes votes = warp.block().votes();
  const bool holds = op.form.mode == kAllOf ? votes.yes == votes.all : votes.yes > 0;
  Plane result;
  result.fill(op.form.mode == kCount ? votes.yes : holds ? kTrue : 0);
  warp.write(op.out[0], result);
}

}  // namespace

const Op* record_event(Warp& warp, const Op& op) {
  warp.block().record(warp, op);
  return &op + 1;
}

const Op* rejoin(Warp& warp, const Op& op) { return warp.rejoin(op); }

const Op* skip_unless(Warp& warp, const Op& op) {
  return warp.branch(op, warp.mask() & ~warp.lanes_where(op.in[0]));
}

const Op* leave_function(Warp& warp, const Op&) { return warp.leave_function(); }

const Op* end_lanes(Warp& warp, const Op& op) {
  if (op.site != kNone) warp.block().record(warp, op);
  return warp.exit();
}

const Op* refuse(Warp& warp, const Op& op) {
  warp.block().side_effects().absorb({.unsupported = &op, .unsupported_line = warp.line_of(op)});
  return warp.exit();
}

void decode_control(Decoder& decoder) {
  switch (decoder.opcode()) {
    case ptx::Opcode::kBra:
      return decode_branch(decoder);
    case ptx::Opcode::kCall:
      return decode_call(decoder);
    case ptx::Opcode::kBrx:
      decoder.emit(jump_by_table, kSinkSlot, {decoder.source(0, Type::kU32)});
      return decoder.jump_to(decoder.function().labels[decoder.operand(1).index].targets);
    case ptx::Opcode::kRet:
    case ptx::Opcode::kExit:
      if (decoder.opcode() == ptx::Opcode::kRet && !decoder.function().is_kernel) {
        decoder.emit_event(leave_function, kSinkSlot, {});
      } else {
        decoder.emit_event(end_lanes, kSinkSlot, {}).kind = OpKind::kExit;
      }
      return;
    case ptx::Opcode::kNanosleep:
      decoder.emit(sleep, kSinkSlot, {decoder.source(0)});
      return;
    default:
      decoder.emit(trap, kSinkSlot, {});
  }
}

void decode_barrier(Decoder& decoder) {
  const bool reduces = decoder.has("red");
  const std::size_t first = reduces ? 1 : 0, count = decoder.operand_count() - 2 * first;
  const Slot id = decoder.source(first, Type::kU32);
  const Slot threads = count > 1 ? decoder.source(first + 1, Type::kU32) : decoder.constant(0);
  const Slot vote = reduces ? decoder.source(first + count, Type::kPred) : decoder.constant(0);
  Op& op =
      decoder.emit_event(arrive, reduces ? decoder.destination() : kSinkSlot, {id, threads, vote});
  op.waits = true;
  op.finish = leave_barrier;
  op.immediate = decoder.sites().release;
  op.form.mode = decoder.choice({"popc", "and", "or", "arrive"});
  if (op.form.mode == kWaitOnly && count == 1 && id == decoder.constant(0)) {
    op.kind = OpKind::kBarrier;
  }
}

}  // namespace warpwatch::emulator
