#include "capture/emulator/follow/warp_shadows.hpp"

#include <algorithm>

#include "analysis/flow/not_finite.hpp"
#include "analysis/names.hpp"
#include "base/text.hpp"
#include "capture/emulator/instructions/lane_memory.hpp"
#include "capture/emulator/machine/block.hpp"
#include "trace/ptx/instruction_table.hpp"

namespace warpwatch::emulator {
namespace {

using ptx::Type;
using trace::ValueKind;

/// In a register that nothing has been put in.
constexpr Shadow kUnset{kNone};

bool is_real(Type type) { return type == Type::kF16 || type == Type::kF32 || type == Type::kF64; }

bool is_nan_or_infinite(std::uint64_t bits, Type type) {
  return is_real(type) && !analysis::is_finite(bits, ptx::size_of(type));
}

const CallSite& call_of(const Warp& warp) {
  const DecodedKernel& program = warp.block().program();
  return program.calls[program.code[warp.frame().return_to - 1].immediate];
}

std::uint32_t callers_stack(const Warp& warp) {
  const std::vector<CallFrame>& calls = warp.paths().back().calls;
  return calls.size() < 2 ? 0 : calls[calls.size() - 2].stack_base;
}

}  // namespace

MathsFunction as_maths_function(const ptx::Function& function) {
  using enum ptx::Opcode;
  MathsFunction maths{.parameters = std::vector(function.parameters.size(), Type::kB32)};
  for (const ptx::Instruction& instruction : function.instructions) {
    const ptx::Opcode opcode = instruction.opcode;
    if (opcode == kAtom || opcode == kRed || opcode == kShfl || opcode == kVote ||
        opcode == kOther) {
      return {};
    }
    if (instruction.space != ptx::StateSpace::kParam || (opcode != kLd && opcode != kSt)) continue;
    const ptx::Index variable = instruction.operands[opcode == kLd ? 1 : 0].elements[0].index;
    const auto parameter = std::ranges::find(function.parameters, variable);
    if (parameter != function.parameters.end()) {
      maths.parameters[parameter - function.parameters.begin()] = instruction.types[0];
    }
    if (std::ranges::count(function.results, variable) > 0) maths.result = instruction.types[0];
  }
  if (function.results.size() == 1 && std::ranges::any_of(maths.parameters, is_real)) {
    maths.name = function.name;
  }
  return maths;
}

WarpShadows::Shadows& WarpShadows::of(Slot slot) {
  return registers_[warp_.frame().first_slot + slot];
}

Shadow WarpShadows::at(Slot slot, int lane) {
  return slot >= kFirstConstant || of(slot)[lane].node == kUnset.node ? Shadow{} : of(slot)[lane];
}

LaneMask WarpShadows::lanes_set(Slot slot) {
  LaneMask lanes = 0;
  for (const int lane : Lanes{warp_.mask()}) {
    lanes |= of(slot)[lane].node != kUnset.node ? trace::lane_bit(lane) : 0;
  }
  return lanes;
}

Shadow WarpShadows::read_stack(std::uint64_t offset, std::uint32_t bytes, int lane) {
  Shadow shadow;
  for (std::uint64_t byte = offset; byte < std::min(offset + bytes, stack_.size()); ++byte) {
    if (byte == offset || stack_[byte][lane].node != stack_[byte - 1][lane].node) {
      shadow = graph_.join(shadow, stack_[byte][lane]);
    }
  }
  return shadow;
}

void WarpShadows::write_stack(std::uint64_t offset, std::uint32_t bytes, int lane, Shadow shadow) {
  for (std::uint64_t byte = offset; byte < std::min(offset + bytes, stack_.size()); ++byte) {
    stack_[byte][lane] = shadow;
  }
}

void WarpShadows::copy_stack(std::uint32_t to_base, std::span<const StackRange> to,
                             std::uint32_t from_base, std::span<const StackRange> from) {
  for (std::size_t nth = 0; nth < std::min(to.size(), from.size()); ++nth) {
    for (std::uint32_t byte = 0; byte < std::min(to[nth].bytes, from[nth].bytes); ++byte) {
      for (const int lane : Lanes{warp_.mask()}) {
        stack_[to_base + to[nth].offset + byte][lane] =
            stack_[from_base + from[nth].offset + byte][lane];
      }
    }
  }
}

std::uint64_t WarpShadows::bits(Slot slot, int lane, std::uint32_t bytes) const {
  if (bytes >= 8) return warp_.wide(slot, lane);
  return warp_.in(slot)[lane] & ((std::uint64_t{1} << 8 * bytes) - 1);
}

std::uint64_t WarpShadows::stack_bits(std::uint32_t offset, int lane, std::uint32_t bytes) const {
  return LaneMemory(warp_, lane).number(kLocalWindow + warp_.frame().stack_base + offset, bytes);
}

trace::Value WarpShadows::value(int lane, ValueKind kind) const {
  return {.block = warp_.block().placement().index,
          .thread = static_cast<std::uint32_t>(warp_.index() * kWarpSize + lane),
          .line = line_,
          .marks = static_cast<std::uint32_t>(marks_.size()),
          .kind = kind};
}

/// Null if the log was emptied while the lane waited.
const trace::WarpEvent* WarpShadows::latest_event(int lane) const {
  const std::vector<trace::WarpEvent>& events = warp_.block().log().events;
  const auto found = std::find_if(events.rbegin(), events.rend(), [&](const auto& event) {
    return event.warp == warp_.index() && trace::has_lane(event.mask, lane);
  });
  return found == events.rend() || found->planes == kNone ? nullptr : &*found;
}

void WarpShadows::enter_function() {
  const CallFrame& frame = warp_.frame();
  const Routine& routine = warp_.block().program().routines[frame.routine];
  registers_.resize(std::max<std::size_t>(registers_.size(), frame.first_slot + routine.slots));
  stack_.resize(std::max<std::size_t>(stack_.size(), frame.stack_base + routine.stack_bytes));
  for (const int lane : Lanes{warp_.mask()}) {
    for (Slot slot = 0; slot < routine.slots; ++slot) of(slot)[lane] = kUnset;
    write_stack(frame.stack_base, routine.stack_bytes, lane, {});
  }
  if (frame.return_to == kNone) return;
  copy_stack(frame.stack_base, routine.parameters, callers_stack(warp_), call_of(warp_).arguments);
}

void WarpShadows::leave_function(const Watch& watch) {
  const CallFrame& frame = warp_.frame();
  if (frame.return_to == kNone) return;
  const Routine& routine = warp_.block().program().routines[frame.routine];
  const MathsFunction& maths = maths_[watch.function];
  for (const int lane : Lanes{maths.name.empty() ? 0 : warp_.mask()}) {
    const StackRange result = routine.results[0];
    Operation call{
        maths.name, {}, stack_bits(result.offset, lane, ptx::size_of(maths.result)), maths.result};
    Shadow shadow;
    for (std::size_t nth = 0; nth < routine.parameters.size(); ++nth) {
      const StackRange range = routine.parameters[nth];
      const Type type = maths.parameters[nth];
      shadow = graph_.join(shadow, read_stack(frame.stack_base + range.offset, range.bytes, lane));
      call.inputs.emplace_back(stack_bits(range.offset, lane, ptx::size_of(type)), type);
    }
    write_stack(frame.stack_base + result.offset, result.bytes, lane,
                note_not_finite(shadow, call, lane));
  }
  copy_stack(callers_stack(warp_), call_of(warp_).results, frame.stack_base, routine.results);
}

/// An infinity that the program itself supplies has no origin, and nor has what is made from it.
Shadow WarpShadows::note_not_finite(Shadow shadow, const Operation& operation, int lane) {
  if (!is_nan_or_infinite(operation.result, operation.type)) return {shadow.node};
  std::string arguments;
  for (const auto& [input, type] : operation.inputs) {
    if (is_nan_or_infinite(input, type)) return shadow;
    const auto scalar = is_real(type) ? trace::Scalar::kFloat : trace::Scalar::kSigned;
    append_item(arguments, analysis::format_value(input, scalar, ptx::size_of(type)));
  }
  trace::Value made = value(lane, ValueKind::kNotFinite);
  made.bits = operation.result;
  made.bytes = ptx::size_of(operation.type);
  made.name = graph_.name(std::string(operation.name) + "(" + arguments + ")");
  const trace::NodeId node = graph_.add(made, shadow.node);
  return {node, node};
}

void WarpShadows::compute(const Watch& watch, int lane) {
  const ptx::Instruction& instruction = *watch.instruction;
  Shadow shadow;
  for (const Slot input : watch.inputs) shadow = graph_.join(shadow, at(input, lane));
  const Type type = instruction.types.empty() ? Type::kB32 : instruction.types[0];
  const bool compares =
      instruction.opcode == ptx::Opcode::kSetp || instruction.opcode == ptx::Opcode::kTestp;
  const std::uint64_t result = is_real(type) && !compares && !watch.results.empty()
                                   ? bits(watch.results[0], lane, ptx::size_of(type))
                                   : 0;
  if (is_nan_or_infinite(result, type) && maths_[watch.function].name.empty()) {
    Operation operation{
        std::string_view(instruction.mnemonic).substr(0, instruction.mnemonic.find('.')),
        {},
        result,
        type};
    for (std::size_t nth = 0; nth < std::min(watch.inputs.size(), inputs_.size()); ++nth) {
      operation.inputs.emplace_back(inputs_[nth][lane], instruction.types.back());
    }
    shadow = note_not_finite(shadow, operation, lane);
  } else {
    shadow.origin = 0;
  }
  for (const Slot slot : watch.results) of(slot)[lane] = shadow;
}

/// Each element of a vector goes its own way.
void WarpShadows::access(const Watch& watch, int lane) {
  const bool loads = watch.passing == Passing::kLoad;
  const Type type = watch.instruction->types[0];
  const std::uint32_t bytes = std::min(ptx::size_of(type), 8U);
  const std::vector<Slot>& slots = loads ? watch.results : watch.inputs;
  for (std::uint32_t nth = 0;
       nth < std::min<std::size_t>(watch.instruction->vector_size, slots.size()); ++nth) {
    const std::uint64_t address = addresses_[lane] + nth * bytes;
    const Slot slot = slots[nth];
    if (is_in_window(address, kLocalWindow)) {
      if (loads) of(slot)[lane] = read_stack(stack_offset(address), bytes, lane);
      if (!loads) write_stack(stack_offset(address), bytes, lane, at(slot, lane));
    } else if (is_in_window(address, kArgumentWindow)) {
      if (loads) of(slot)[lane] = {};
    } else {
      const Extent& extent = warp_.block().extent_at(address);
      ValueGraph::Access access{extent, address, value(lane)};
      access.value.address = extent.name(address);
      access.value.bits = bits(slot, lane, bytes);
      access.value.bytes = bytes;
      if (loads) {
        of(slot)[lane] = graph_.read(access, !analysis::is_finite(access.value.bits, bytes));
      }
      if (!loads) graph_.write(access, at(slot, lane));
    }
  }
}

void WarpShadows::update(const Watch& watch, int lane) {
  const ptx::Instruction& instruction = *watch.instruction;
  const trace::WarpEvent* event = latest_event(lane);
  if (!event) return;
  const Type type = instruction.types[0];
  const trace::Site site{.width = static_cast<std::uint8_t>(ptx::size_of(type))};
  const std::uint64_t found = warp_.block().log().value(site, *event, lane);
  const std::uint64_t left = warp_.block().log().new_value(site, *event, lane);
  const Extent& extent = warp_.block().extent_at(addresses_[lane]);
  ValueGraph::Access access{extent, addresses_[lane], value(lane)};
  access.value.address = extent.name(access.address);
  access.value.bits = found;
  access.value.bytes = site.width;
  access.value.is_atomic = 1;
  const Shadow old = graph_.read(access, is_nan_or_infinite(found, type));
  const bool swaps = instruction.has("cas");
  Shadow now = at(watch.inputs[swaps ? 1 : 0], lane);
  if (!swaps && !instruction.has("exch")) {
    now =
        note_not_finite(graph_.join(old, now),
                        {"atomicAdd", {{found, type}, {inputs_[0][lane], type}}, left, type}, lane);
  }
  access.value.bits = left;
  if (!swaps || found == inputs_[0][lane]) graph_.write(access, now);
  for (const Slot slot : watch.results) of(slot)[lane] = old;
}

void WarpShadows::shuffle(const Watch& watch, int lane) {
  const trace::WarpEvent* event = latest_event(lane);
  trace::Value got = value(lane, event ? ValueKind::kShuffle : ValueKind::kUnfollowed);
  got.bits = bits(watch.results[0], lane, 4);
  got.bytes = 4;
  got.name = graph_.name("shfl");
  Shadow shadow;
  if (event) {
    got.from = warp_.block().log().plane(*event, trace::WarpPlane::kSourceLane)[lane] % kWarpSize;
    shadow = offered_[got.from];
    got.origin = shadow.origin;
  }
  if (!event || (got.from != lane && shadow.node != 0)) shadow.node = graph_.add(got, shadow.node);
  for (const Slot slot : watch.results) {
    of(slot)[lane] = slot == watch.results[0] ? shadow : Shadow{};
  }
}

void WarpShadows::vote(const Watch& watch) {
  LaneMask joined = 0;
  Shadow shadow;
  for (const int lane : Lanes{warp_.mask()}) {
    const LaneMask members = warp_.in(watch.inputs.back())[lane] & warp_.alive();
    if (std::exchange(joined, members) != members) {
      shadow = {};
      for (const int other : Lanes{members}) shadow = graph_.join(shadow, {offered_[other].node});
    }
    for (const Slot slot : watch.results) of(slot)[lane] = shadow;
  }
}

void WarpShadows::lose_track(const Watch& watch) {
  trace::Value unknown = value(trace::first_lane(warp_.mask()), ValueKind::kUnfollowed);
  unknown.name = graph_.name(ptx::meaning_of(watch.instruction->mnemonic).name);
  const trace::NodeId node = graph_.add(unknown);
  graph_.note_unfollowed_write(unknown.block, watch.writes, node);
  for (const int lane : Lanes{warp_.mask()}) {
    for (const Slot slot : watch.results) of(slot)[lane] = {node};
  }
}

void WarpShadows::before(const Watch& watch, Line line) {
  line_ = line;
  const std::vector<Type>& types = watch.instruction->types;
  if (watch.passing == Passing::kReturn) return leave_function(watch);
  const bool is_access = watch.passing >= Passing::kLoad && watch.passing <= Passing::kAtomic;
  const bool keeps_inputs =
      watch.passing == Passing::kAtomic ||
      (watch.passing == Passing::kCompute && !types.empty() && is_real(types[0]));
  const Op addressed{.in = {watch.address.low, watch.address.high},
                     .immediate = watch.address.offset};
  for (const int lane : Lanes{warp_.mask()}) {
    if (is_access) addresses_[lane] = address_of(warp_, addressed, lane);
    if (watch.passing == Passing::kShuffle || watch.passing == Passing::kVote) {
      offered_[lane] = at(watch.inputs[0], lane);
    }
    for (std::size_t nth = 0; keeps_inputs && nth < std::min(watch.inputs.size(), inputs_.size());
         ++nth) {
      inputs_[nth][lane] = bits(watch.inputs[nth], lane, ptx::size_of(types.back()));
    }
  }
}

void WarpShadows::after(const Watch& watch) {
  if (watch.passing == Passing::kVote) return vote(watch);
  if (watch.passing == Passing::kUnfollowed) return lose_track(watch);
  for (const int lane : Lanes{warp_.mask()}) {
    switch (watch.passing) {
      case Passing::kCompute:
        compute(watch, lane);
        break;
      case Passing::kMove:
        for (const Slot slot : watch.results) {
          of(slot)[lane] = watch.inputs[0] < kFirstConstant ? of(watch.inputs[0])[lane] : Shadow{};
        }
        break;
      case Passing::kSelect:
        of(watch.results[0])[lane] =
            at(watch.inputs[warp_.in(watch.inputs[2])[lane] != 0 ? 0 : 1], lane);
        break;
      case Passing::kLoad:
      case Passing::kStore:
        access(watch, lane);
        break;
      case Passing::kAtomic:
        update(watch, lane);
        break;
      case Passing::kShuffle:
        shuffle(watch, lane);
        break;
      default:
        for (const StackRange range : watch.returned) {
          write_stack(warp_.frame().stack_base + range.offset, range.bytes, lane, {});
        }
    }
  }
}

}  // namespace warpwatch::emulator
