// Shuffles, votes, matches and `__syncwarp`. Each first meets the lanes of its mask.
#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/machine/block.hpp"
#include "capture/emulator/machine/vectors.hpp"

namespace warpwatch::emulator {
namespace {

using ptx::Type;

// in: the member mask, the value, and a shuffle's lane and bounds. out: the result and a predicate.
const Op* meet(Warp& warp, const Op& op) {
  return warp.meet(op, op.in[0], op.in[1], op.width == 8);
}

void record(Warp& warp, const Op& op, std::initializer_list<const Plane*> planes) {
  std::vector<Plane>& log = warp.block().log().planes;
  warp.block().record(warp, op).planes = log.size();
  log.push_back(warp.in(op.in[0]));
  for (const Plane* plane : planes) log.push_back(*plane);
}

void finish_sync(Warp& warp, const Op& op, LaneMask) { record(warp, op, {}); }

/// The lane that a shuffle reads, or -1 if that is out of bounds.
int source_lane(trace::ShuffleMode mode, int lane, std::uint32_t operand, std::uint32_t bounds) {
  using enum trace::ShuffleMode;
  const int amount = static_cast<int>(operand % kWarpSize);
  const int segment = static_cast<int>((bounds >> 8) % kWarpSize);
  const int limit = (lane & segment) | (static_cast<int>(bounds % kWarpSize) & ~segment);
  if (mode == kUp) return lane - amount >= limit ? lane - amount : -1;
  const int source = mode == kDown        ? lane + amount
                     : mode == kButterfly ? lane ^ amount
                                          : (lane & segment) | (amount & ~segment);
  return source <= limit ? source : -1;
}

template <trace::ShuffleMode kMode>
void finish_shuffle(Warp& warp, const Op& op, LaneMask present) {
  const Register &operands = warp.in(op.in[2]), &bounds = warp.in(op.in[3]);
  Plane result, sources, in_bounds, offered{};
  // What an absent lane gives is undefined; an H100 gives 0.
  blend(offered, warp.offered_words(), mask_words_of(present));
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const int source = source_lane(kMode, lane, operands[lane], bounds[lane]);
    sources[lane] = (source < 0 ? lane : source) & warp.mask_words()[lane];
    in_bounds[lane] = source < 0 ? 0 : kTrue;
  }
  for (int lane = 0; lane < kWarpSize; ++lane) {
    result[lane] = offered[sources[lane]] & warp.mask_words()[lane];
  }
  record(warp, op, {&warp.offered_words(), &result, &sources});
  warp.write(op.out[0], result);
  warp.write(op.out[1], in_bounds);
  warp.loads_arrive = std::max(warp.loads_arrive, warp.clock + hardware::kShuffleLatency);
}

enum VoteMode : std::uint8_t { kAll, kAny, kUniform, kBallot };

void finish_vote(Warp& warp, const Op& op, LaneMask present) {
  LaneMask yes = 0;
  Plane votes{}, result{}, logged{};
  for (const int lane : Lanes{present}) {
    votes[lane] = warp.offered_words()[lane] & 1;
    yes |= votes[lane] << lane;
  }
  for (const int lane : Lanes{warp.mask()}) {
    const LaneMask voters = warp.in(op.in[0])[lane] & present, ballot = yes & voters;
    const bool answers[] = {ballot == voters, ballot != 0, ballot == voters || ballot == 0};
    logged[lane] = op.form.mode == kBallot ? ballot : answers[op.form.mode];
    result[lane] = op.form.mode == kBallot ? ballot : 0 - logged[lane];
  }
  record(warp, op, {&votes, &logged});
  warp.write(op.out[0], result);
}

void finish_match(Warp& warp, const Op& op, LaneMask present) {
  Plane result{}, all_match{};
  for (const int lane : Lanes{warp.mask()}) {
    const LaneMask members = warp.in(op.in[0])[lane] & present;
    for (const int other : Lanes{members}) {
      if (warp.offered(other) == warp.offered(lane)) result[lane] |= trace::lane_bit(other);
    }
    all_match[lane] = result[lane] == members ? kTrue : 0;
    if (op.form.mode == kAll) result[lane] &= all_match[lane];
  }
  record(warp, op, {&warp.offered_words(), &result});
  warp.write(op.out[0], result);
  warp.write(op.out[1], all_match);
}

void finish_reduction(Warp& warp, const Op& op, LaneMask present) {
  Plane result{};
  for (const int lane : Lanes{warp.mask()}) {
    const auto value = [&](int of) { return extend(warp.offered_words()[of], op.form.type); };
    std::uint64_t total = value(lane);
    for (const int other : Lanes{warp.in(op.in[0])[lane] & present & ~trace::lane_bit(lane)}) {
      total = op.rule(op.form, {total, value(other)});
    }
    result[lane] = static_cast<std::uint32_t>(total);
  }
  record(warp, op, {&warp.offered_words(), &result});
  warp.write(op.out[0], result);
}

void finish_election(Warp& warp, const Op& op, LaneMask present) {
  Plane leaders{}, is_leader{};
  for (const int lane : Lanes{warp.mask()}) {
    const int leader = trace::first_lane(warp.in(op.in[0])[lane] & present);
    leaders[lane] = leader;
    is_leader[lane] = leader == lane ? kTrue : 0;
  }
  warp.write(op.out[0], leaders);
  warp.write(op.out[1], is_leader);
}

const Op* read_active_mask(Warp& warp, const Op& op) {
  Plane mask;
  mask.fill(warp.mask());
  warp.write(op.out[0], mask);
  return &op + 1;
}

/// Emits `result[|predicate], value, ..., members`.
Op& emit_meeting(Decoder& decoder, Slot lane = kSinkSlot, Slot bounds = kSinkSlot) {
  if (!decoder.has("sync")) throw Unsupported{};
  const ptx::Operand& result = decoder.operand(0);
  const bool is_pair = result.kind == ptx::OperandKind::kPair;
  const Type type = decoder.opcode() == ptx::Opcode::kVote ? Type::kPred : decoder.type();
  const Slot members = decoder.source(decoder.operand_count() - 1, Type::kB32);
  Op& op = decoder.emit_event(meet, decoder.destination(is_pair ? result.elements[0] : result),
                              {members, decoder.source(1, type), lane, bounds});
  op.out[1] = is_pair ? decoder.destination(result.elements[1]) : kSinkSlot;
  op.kind = OpKind::kWarpFunction;
  op.width = bits_in(type) / 8;
  return op;
}

}  // namespace

void emit_gathering(Decoder& decoder) {
  const Slot all = decoder.constant(trace::kAllLanes);
  Op& op = decoder.emit(meet, kSinkSlot, {all, all}, 0);
  op.kind = OpKind::kWarpFunction;
  op.finish = [](Warp&, const Op&, LaneMask) {};
}

void decode_warp_function(Decoder& decoder) {
  const ptx::Opcode opcode = decoder.opcode();
  if (opcode == ptx::Opcode::kActivemask) {
    decoder.emit(read_active_mask, decoder.destination(), {});
  } else if (opcode == ptx::Opcode::kShfl) {
    const Slot lane = decoder.source(2), bounds = decoder.source(3);
    Op& op = emit_meeting(decoder, lane, bounds);
    using enum trace::ShuffleMode;
    const std::array finishes = {
        vectorised<finish_shuffle<kIndex>>(), vectorised<finish_shuffle<kUp>>(),
        vectorised<finish_shuffle<kDown>>(), vectorised<finish_shuffle<kButterfly>>()};
    op.finish = finishes[decoder.choice({"idx", "up", "down"})];
    decoder.note_load(op.out[0]);
  } else if (opcode == ptx::Opcode::kVote || opcode == ptx::Opcode::kMatch) {
    Op& op = emit_meeting(decoder);
    op.finish = opcode == ptx::Opcode::kVote ? finish_vote : finish_match;
    op.form.mode = decoder.choice({"all", "any", "uni"});
  } else if (opcode == ptx::Opcode::kRedux) {
    const Rule rule = find_atomic_rule(decoder);
    Op& op = emit_meeting(decoder);
    op.finish = finish_reduction;
    op.rule = rule;
    op.form = decoder.form();
  } else if (opcode == ptx::Opcode::kElect) {
    const std::vector<ptx::Operand>& results = decoder.operand(0).elements;
    if (results.size() != 2) throw Unsupported{};
    const Slot members = decoder.source(1, Type::kB32);
    Op& op = decoder.emit(meet, decoder.destination(results[0]), {members, members});
    op.out[1] = decoder.destination(results[1]);
    op.finish = finish_election;
  } else {
    const Slot members = decoder.source(0, Type::kB32);
    Op& op = decoder.emit_event(meet, kSinkSlot, {members, members});
    op.kind = OpKind::kWarpFunction;
    op.finish = finish_sync;
  }
}

}  // namespace warpwatch::emulator
