// Atomics and fences. Lanes take their turns in rising order.
#include <algorithm>
#include <cstring>

#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/floats.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lane_memory.hpp"

namespace warpwatch::emulator {
namespace {

using ptx::Type;
using U64 = std::uint64_t;

U64 add_reals(const Form& form, const Inputs& in) {
  return from_real(to_real(in.a, form.type, form.flush) + to_real(in.b, form.type, form.flush),
                   form);
}

Exchange update_lane(Warp& warp, const Op& op, int lane, U64 address) {
  const auto operand = [&](Slot slot) {
    return extend(op.width == 8 ? warp.wide(slot, lane) : warp.in(slot)[lane], op.form.type);
  };
  const Extent& extent = warp.block().extent_at(address);
  const bool is_aligned = address % op.width == 0;
  if (!is_aligned || !extent.holds(address, op.width) || extent.space == trace::Space::kConstant) {
    warp.block().note_fault(is_aligned ? Fault::kIllegalAddress : Fault::kMisaligned);
    return {};
  }
  const Inputs operands{0, operand(op.in[2]), operand(op.in[3])};
  const std::uint64_t offset = address - extent.base;
  PendingWrites* const own =
      extent.space == trace::Space::kGlobal ? warp.block().held_writes() : nullptr;
  if (!own) {
    const Exchange values = exchange(op, extent, offset, operands, {});
    std::memcpy(extent.at(address), &values.after, op.width);
    return values;
  }
  AtomicTurns& turns = warp.block().take_atomic_turn();
  const Exchange values = exchange(op, extent, offset, operands, {&turns.results, own});
  turns.publish(op, extent, offset, operands, values);
  own->write(extent, offset, &values.after, op.width);
  return values;
}

const Op* update(Warp& warp, const Op& op) {
  Block& block = warp.block();
  const std::size_t words = op.width == 8 ? 2 : 1;
  std::array<Plane, 4> planes{};
  bool has_changed = false;
  std::uint32_t queued = 0;
  const U64 first = address_of(warp, op, trace::first_lane(warp.mask()));
  for (const int lane : Lanes{warp.mask()}) {
    const U64 address = address_of(warp, op, lane);
    if (is_in_window(address, kLocalWindow)) {
      return block.abort_lanes(warp, op, Fault::kIllegalAddress);
    }
    const Exchange values = update_lane(warp, op, lane, address);
    has_changed |= values.before != values.after;
    queued += address == first;
    for (std::size_t word = 0; word < words; ++word) {
      planes[word][lane] = values.before >> 32 * word;
      planes[words + word][lane] = values.after >> 32 * word;
    }
  }
  if (trace::WarpEvent* event = record_scattered(warp, op, std::span(planes).first(2 * words))) {
    event->detail = block.next_ordered_access();
  }
  for (std::size_t word = 0; word < words; ++word) warp.write(op.out[0] + word, planes[word]);

  const Extent& extent = block.extent_at(first);
  const Cycles answer =
      extent.space == trace::Space::kShared
          ? block.timing().shared(warp.clock, queued)
          : block.timing().global(warp.clock, extent, first, trace::lane_count(warp.mask()), false);
  warp.loads_arrive = std::max(warp.loads_arrive, answer);
  if (has_changed) block.note_change();
  has_changed ? warp.note_write() : warp.note_poll();
  return &op + 1;
}

bool names_register(const ptx::Operand& operand, ptx::Index index) {
  return (operand.kind == ptx::OperandKind::kRegister && operand.index == index) ||
         std::ranges::any_of(operand.elements,
                             [&](const ptx::Operand& part) { return names_register(part, index); });
}

/// A relaxed atomic whose result no instruction uses.
bool is_blind(const Decoder& decoder) {
  if (decoder.choice({"acquire", "release", "acq_rel"}) < 3) return false;
  const ptx::Operand& result = decoder.operand(0);
  if (decoder.opcode() != ptx::Opcode::kAtom || result.kind != ptx::OperandKind::kRegister) {
    return true;
  }
  return std::ranges::none_of(decoder.function().instructions, [&](const ptx::Instruction& other) {
    return std::ranges::any_of(other.operands, [&](const ptx::Operand& operand) {
      return &operand != &result && names_register(operand, result.index);
    });
  });
}

}  // namespace

Rule find_atomic_rule(const Decoder& decoder) {
  using F = const Form&;
  using In = const Inputs&;
  constexpr Rule kRules[] = {
      [](F, In in) { return in.a + in.b; },
      [](F f, In in) { return number(in.a, f.type) < number(in.b, f.type) ? in.a : in.b; },
      [](F f, In in) { return number(in.a, f.type) < number(in.b, f.type) ? in.b : in.a; },
      [](F, In in) { return in.a >= in.b ? 0 : in.a + 1; },
      [](F, In in) { return in.a == 0 || in.a > in.b ? in.b : in.a - 1; },
      [](F, In in) { return in.a & in.b; },
      [](F, In in) { return in.a | in.b; },
      [](F, In in) { return in.a ^ in.b; },
      [](F, In in) { return in.b; },
      [](F, In in) { return in.a == in.b ? in.c : in.a; },
  };
  const std::uint8_t which =
      decoder.choice({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
  if (which == std::size(kRules) || (ptx::is_float(decoder.type()) && which != 0)) {
    throw Unsupported{};
  }
  return ptx::is_float(decoder.type()) ? each_half<add_reals> : kRules[which];
}

void decode_atomic(Decoder& decoder) {
  const ptx::Opcode opcode = decoder.opcode();
  if (opcode == ptx::Opcode::kFence || opcode == ptx::Opcode::kMembar) {
    // Blocks that signal to each other see every write at once, so only the event is left to do.
    decoder.emit_event(record_event, kSinkSlot, {}).waits = true;
    if (!decoder.has("cta")) decoder.program().blocks_interact = true;
    return;
  }
  if (decoder.instruction().vector_size != 1 || decoder.type() == Type::kB128) throw Unsupported{};
  const std::size_t first = opcode == ptx::Opcode::kAtom ? 1 : 0;
  const Rule rule = find_atomic_rule(decoder);
  const AddressOperand address = decoder.address(decoder.operand(first));
  const Slot b = decoder.source(first + 1), c = decoder.has("cas") ? decoder.source(first + 2) : b;
  Op& op = decoder.emit_event(update, first == 1 ? decoder.destination() : kSinkSlot,
                              {address.low, address.high, b, c});
  op.immediate = address.offset;
  op.width = ptx::size_of(decoder.type());
  op.rule = rule;
  op.form = decoder.form();
  if (op.out[0] != kSinkSlot) decoder.note_load(op.out[0]);
  DecodedKernel& program = decoder.program();
  const bool blind = is_blind(decoder);
  const bool is_sum = blind && decoder.has("add") && !ptx::is_float(decoder.type());
  if (!blind) {
    note_interaction(decoder);
  } else if (decoder.instruction().space != ptx::StateSpace::kShared) {
    program.has_blind_atomics = true;
    program.has_ordered_atomics |= !is_sum;
    op.kind = is_sum ? OpKind::kSum : OpKind::kBlindAtomic;
  }
}

}  // namespace warpwatch::emulator
