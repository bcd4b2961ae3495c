// Barriers at which a thread arrives first and waits later: mbarriers, and that of a cluster.
#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lane_events.hpp"
#include "trace/clusters.hpp"
#include "trace/ptx/async_operands.hpp"

namespace warpwatch::emulator {
namespace {

/// A `try_wait` may sleep for a while, which keeps its failures out of the log.
constexpr std::uint32_t kSilentTries = 256;
constexpr U32 kMbarrierBytes = 8;

/// The mbarrier's address is the first input. One that is no place for it fails the launch.
LaneAddresses barriers_of(Warp& warp, const Op& op) {
  LaneAddresses addresses{};
  for (const int lane : Lanes{warp.mask()}) {
    const U64 address = addresses[lane] = warp.wide(op.in[0], lane);
    const bool fits = is_in_window(address, kSharedWindow) &&
                      warp.block().extent_at(address).holds(address, kMbarrierBytes);
    if (!fits || address % kMbarrierBytes != 0) {
      warp.block().note_fault(fits ? Fault::kMisaligned : Fault::kIllegalAddress);
    }
  }
  return addresses;
}

const Op* init_phases(Warp& warp, const Op& op) {
  const LaneAddresses barriers = barriers_of(warp, op);
  const Plane& counts = warp.in(op.in[1]);
  for (const int lane : Lanes{warp.mask()}) {
    warp.block().async_work().init(barriers[lane], counts[lane]);
  }
  record_lanes(warp, op, op.site, warp.mask(), barriers, {&counts, 1});
  warp.block().note_change();
  return &op + 1;
}

// in: the count and the bytes. `Form::mode` is a trace::Arrival, and `immediate` a trace::Copy.
// A token has the phase in its low word and the arrivals that were pending in its high one.
const Op* arrive_in_phase(Warp& warp, const Op& op) {
  const LaneAddresses barriers = barriers_of(warp, op);
  const std::array<Plane, 2> given = {warp.in(op.in[1]), warp.in(op.in[2])};
  for (const int lane : Lanes{warp.mask()}) {
    const analysis::PhaseCounter before = warp.block().async_work().arrive(
        barriers[lane], thread_of(warp, lane), static_cast<trace::Arrival>(op.form.mode),
        static_cast<trace::Copy>(op.immediate), given[0][lane], given[1][lane], warp.clock);
    warp.out(op.out[0])[lane] = before.phase;
    warp.out(op.out[0] + 1)[lane] = before.pending;
  }
  record_lanes(warp, op, op.site, warp.mask(), barriers, given);
  warp.block().note_change();
  return &op + 1;
}

trace::Finding endless_wait(Warp& warp, const Op& op, U64 barrier) {
  const analysis::PhaseCounter& counts = warp.block().async_work().counts(barrier);
  trace::Witness witness = warp.block().witness(warp, warp.mask(), warp.line_of(op));
  witness.action = trace::Action::kWaitAtBarrier;
  return {.kind = trace::FindingKind::kHang,
          .cause = trace::Cause::kPhaseNeverEnds,
          .witnesses = {witness},
          .actual = static_cast<U64>(std::max<S64>(counts.expected - counts.pending, 0)),
          .best = static_cast<U64>(counts.expected),
          .detail = static_cast<U32>(counts.bytes)};
}

// in: a token or a parity, of which the lowest bit tells. `Form::mode` says whether it may sleep.
const Op* test_phase(Warp& warp, const Op& op) {
  Block& block = warp.block();
  const LaneAddresses barriers = barriers_of(warp, op);
  Plane ended{}, results{};
  bool has_any_ended = false;
  for (const int lane : Lanes{warp.mask()}) {
    const std::optional<Cycles> time =
        block.async_work().test(barriers[lane], warp.in(op.in[1])[lane] % 2);
    if (!time) continue;
    warp.clock = std::max(warp.clock, *time);
    ended[lane] = 1;
    results[lane] = kTrue;
    has_any_ended = true;
  }
  if (has_any_ended) {
    warp.note_ended_wait();
    block.side_effects().endless_wait.reset();
  } else {
    const std::uint32_t failures = warp.note_failed_wait();
    if (failures == Warp::kFailedWaitsOfAHang) {
      block.side_effects().endless_wait =
          endless_wait(warp, op, barriers[trace::first_lane(warp.mask())]);
    }
    if (op.form.mode != 0 && failures % kSilentTries != 0) return warp.try_later(op);
    warp.note_poll();
  }
  record_lanes(warp, op, op.site, warp.mask(), barriers, {&ended, 1});
  warp.write(op.out[0], results);
  return &op + 1;
}

const Op* arrive_in_cluster(Warp& warp, const Op& op) {
  Block& block = warp.block();
  block.cluster().arrive(block.rank(), warp.index(), warp.mask());
  block.note_change();
  return record_event(warp, op);
}

const Op* wait_for_cluster(Warp& warp, const Op& op) {
  Block& block = warp.block();
  if ((block.cluster().held(block.rank(), warp.index()) & warp.mask()) != 0) {
    warp.note_failed_wait();
    return warp.try_later(op);
  }
  warp.note_ended_wait();
  return record_event(warp, op);
}

// in: the low word of a shared address, and a rank.
const Op* map_to_rank(Warp& warp, const Op& op) {
  for (const int lane : Lanes{warp.mask()}) {
    // A rank beyond the cluster gives an address that is in no array.
    const U32 rank = std::min(warp.in(op.in[1])[lane], trace::kLargestCluster);
    warp.out(op.out[0])[lane] = warp.in(op.in[0])[lane] % kPeerSpacing +
                                (rank == warp.block().rank() ? 0 : (rank + 1) * kPeerSpacing);
  }
  return &op + 1;
}

const Op* find_rank(Warp& warp, const Op& op) {
  for (const int lane : Lanes{warp.mask()}) {
    const U32 window = warp.in(op.in[0])[lane] / kPeerSpacing;
    warp.out(op.out[0])[lane] = window == 0 ? warp.block().rank() : window - 1;
  }
  return &op + 1;
}

}  // namespace

void emit_bulk_landing(Decoder& decoder, const ptx::Operand& barrier, Slot bytes) {
  const Slot address =
      emit_whole_address(decoder, decoder.address(barrier, ptx::StateSpace::kShared));
  Op& op = decoder.emit(arrive_in_phase, kSinkSlot, {address, decoder.constant(0), bytes}, 0);
  op.site = decoder.sites().own + 2;
  op.form.mode = static_cast<std::uint8_t>(trace::Arrival::kBytesLand);
  op.immediate = static_cast<int>(trace::Copy::kBulk);
}

void decode_mbarrier(Decoder& decoder) {
  if (decoder.has("inval")) return;
  if (decoder.has("pending_count")) {
    emit_copy(decoder, decoder.destination(), decoder.source(1) + 1);
    return;
  }
  const ptx::PhaseOperands operands = ptx::phase_operands(decoder.instruction());
  const auto word = [&](const ptx::Operand& operand) {
    return decoder.source(operand, ptx::Type::kU32);
  };
  const Slot address = emit_whole_address(decoder, decoder.address(*operands.barrier));
  const Slot result = operands.result ? decoder.destination(*operands.result) : kSinkSlot;
  if (decoder.has("init")) {
    decoder.emit_event(init_phases, kSinkSlot, {address, word(operands.count)});
  } else if (operands.phase) {
    decoder.emit_event(test_phase, result, {address, word(*operands.phase)}).form.mode =
        decoder.has("try_wait");
  } else {
    decoder
        .emit_event(arrive_in_phase, result, {address, word(operands.count), word(operands.bytes)})
        .form.mode = static_cast<std::uint8_t>(operands.arrival);
  }
}

void decode_cluster(Decoder& decoder) {
  if (decoder.has("cluster")) {
    decoder.emit_event(decoder.has("arrive") ? arrive_in_cluster : wait_for_cluster, kSinkSlot, {})
        .waits = true;
    return;
  }
  const Slot address = decoder.source(1), out = decoder.destination();
  if (decoder.opcode() == ptx::Opcode::kGetctarank) {
    decoder.emit(find_rank, out, {address});
    return;
  }
  if (bits_in(decoder.type()) == 64) emit_copy(decoder, out + 1, address + 1);
  decoder.emit(map_to_rank, out, {address, decoder.source(2, ptx::Type::kU32)});
}

}  // namespace warpwatch::emulator
