// `cp.async`, in bulk or not, with its groups. machine/async_work.hpp says when a copy lands.
#include <cstring>

#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lane_events.hpp"
#include "capture/emulator/instructions/lane_memory.hpp"
#include "capture/emulator/instructions/lanewise.hpp"
#include "trace/ptx/async_operands.hpp"

namespace warpwatch::emulator {
namespace {

constexpr U32 kBulkAlignment = 16, kBytesPerSector = 32;

// in: the destination's address, the source's, and the bytes to read.
U64 destination_of(const Warp& warp, const Op& op, int lane) { return warp.wide(op.in[0], lane); }
U64 source_of(const Warp& warp, const Op& op, int lane) { return warp.wide(op.in[1], lane); }

/// Null, with the launch failed, unless the bytes are all in one array.
const Extent* reach(Block& block, U64 address, U32 bytes, U32 alignment) {
  const Extent& extent = block.extent_at(address);
  if (address % alignment == 0 && extent.holds(address, bytes)) return &extent;
  block.note_fault(address % alignment == 0 ? Fault::kIllegalAddress : Fault::kMisaligned);
  return nullptr;
}

/// Reads the first bytes of a copy's data from global memory.
void fetch(Block& block, U64 address, U32 bytes, U32 alignment, AsyncCopy& copy) {
  copy.data.resize(copy.bytes);
  const Extent* const from = bytes == 0 ? nullptr : reach(block, address, bytes, alignment);
  if (!from) return;
  if (PendingWrites* const held = block.held_writes(); held && held->may_cover(*from)) {
    held->read(*from, address - from->base, copy.data.data(), bytes);
  } else {
    std::memcpy(copy.data.data(), from->at(address), bytes);
  }
}

void start_copy(Warp& warp, int lane, U64 address, U32 alignment, AsyncCopy copy) {
  const Extent* const to = reach(warp.block(), address, copy.bytes, alignment);
  if (!to) return;
  copy.to = *to;
  copy.offset = address - to->base;
  warp.block().async_work().start(thread_of(warp, lane), std::move(copy));
}

Cycles time_of_landing(Warp& warp, U64 global_address, U32 bytes) {
  Block& block = warp.block();
  return block.timing().global(warp.clock, block.extent_at(global_address), global_address,
                               bytes / kBytesPerSector + 1, false);
}

/// `Form::mode` tells whether it has a site for a read that stops short.
const Op* copy_for_each_thread(Warp& warp, const Op& op) {
  const Cycles ready = time_of_landing(warp, source_of(warp, op, trace::first_lane(warp.mask())),
                                       op.width * trace::lane_count(warp.mask()));
  std::array<Plane, 4> words{};
  Plane last_bytes{};
  LaneAddresses to{}, from{}, last{};
  LaneMask whole = 0, short_of_whole = 0;
  for (const int lane : Lanes{warp.mask()}) {
    const U32 read = std::min<U32>(warp.in(op.in[2])[lane], op.width);
    to[lane] = destination_of(warp, op, lane);
    from[lane] = source_of(warp, op, lane);
    AsyncCopy copy{.bytes = op.width, .ready = ready};
    fetch(warp.block(), from[lane], read, op.width, copy);
    for (int word = 0; 4 * word < op.width; ++word) {
      std::memcpy(&words[word][lane], &copy.data[4 * std::size_t(word)], 4);
    }
    if (read > 0) {
      (read == op.width ? whole : short_of_whole) |= trace::lane_bit(lane);
      last[lane] = from[lane] + read - 1;
      last_bytes[lane] = copy.data[read - 1];
    }
    start_copy(warp, lane, to[lane], op.width, std::move(copy));
  }
  const auto values = std::span(words).first(op.width / 4);
  record_lanes(warp, op, op.site, whole, from, values);
  record_lanes(warp, op, op.site + 1, short_of_whole, last, {&last_bytes, 1});
  record_lanes(warp, op, op.site + 1 + op.form.mode, warp.mask(), to, values);
  warp.block().note_change();
  return &op + 1;
}

/// `Form::mode` tells whether it goes to global memory.
const Op* copy_in_bulk(Warp& warp, const Op& op) {
  const Plane& bytes = warp.in(op.in[2]);
  LaneAddresses to{}, from{};
  for (const int lane : Lanes{warp.mask()}) {
    to[lane] = destination_of(warp, op, lane);
    from[lane] = source_of(warp, op, lane);
    if (is_in_another_block(to[lane])) return refuse(warp, op);
    if (bytes[lane] % kBulkAlignment != 0) {
      return warp.block().abort_lanes(warp, op, Fault::kMisaligned);
    }
    // Shared memory is small, so this also keeps a wild size from being allocated.
    const Extent* const shared =
        reach(warp.block(), (op.form.mode != 0 ? from : to)[lane], bytes[lane], kBulkAlignment);
    if (!shared || bytes[lane] == 0) continue;
    AsyncCopy copy{
        .kind = trace::Copy::kBulk,
        .bytes = bytes[lane],
        .ready = time_of_landing(warp, (op.form.mode != 0 ? to : from)[lane], bytes[lane])};
    if (op.form.mode != 0) {
      copy.late_source = shared->at(from[lane]);
    } else {
      fetch(warp.block(), from[lane], bytes[lane], kBulkAlignment, copy);
    }
    start_copy(warp, lane, to[lane], kBulkAlignment, std::move(copy));
  }
  record_lanes(warp, op, op.site, warp.mask(), from, {&bytes, 1});
  record_lanes(warp, op, op.site + 1, warp.mask(), to, {&bytes, 1});
  warp.block().note_change();
  return &op + 1;
}

// For these two, `Form::mode` is a trace::Copy.
const Op* commit_copies(Warp& warp, const Op& op) {
  for (const int lane : Lanes{warp.mask()}) {
    warp.block().async_work().commit(thread_of(warp, lane), static_cast<trace::Copy>(op.form.mode));
  }
  return record_event(warp, op);
}

const Op* land_copies(Warp& warp, const Op& op) {
  for (const int lane : Lanes{warp.mask()}) {
    warp.clock = std::max(warp.clock, warp.block().async_work().wait(
                                          thread_of(warp, lane),
                                          static_cast<trace::Copy>(op.form.mode), op.immediate));
  }
  return &op + 1;
}

void decode_group_instruction(Decoder& decoder) {
  const auto kind =
      static_cast<std::uint8_t>(decoder.has("bulk") ? trace::Copy::kBulk : trace::Copy::kPerThread);
  const auto mark = [&](Op& op) -> Op& {
    op.kind = OpKind::kMark;
    op.form.mode = kind;
    return op;
  };
  if (!decoder.has("wait_group")) mark(decoder.emit_event(commit_copies, kSinkSlot, {}));
  if (decoder.has("commit_group")) return;
  mark(decoder.emit(land_copies, kSinkSlot, {})).immediate =
      decoder.has("wait_all") ? 0 : decoder.operand(0).value;
  mark(decoder.emit_event(record_event, kSinkSlot, {}));
}

Slot emit_bytes_to_read(Decoder& decoder, const ptx::CopyOperands& operands) {
  const Slot all = decoder.source(*operands.bytes, ptx::Type::kU32);
  if (!operands.read) return all;
  const bool is_predicate =
      operands.read->kind == ptx::OperandKind::kRegister &&
      decoder.function().registers[operands.read->index].type == ptx::Type::kPred;
  const Slot read = decoder.source(*operands.read, ptx::Type::kU32);
  return is_predicate
             ? emit_select(decoder, decoder.scratch(), decoder.constant(0), all, read, false)
             : read;
}

}  // namespace

void decode_copy(Decoder& decoder) {
  if (decoder.has("prefetch")) return;
  if (decoder.choice({"commit_group", "wait_group", "wait_all"}) < 3) {
    return decode_group_instruction(decoder);
  }
  const ptx::CopyOperands operands = ptx::copy_operands(decoder.instruction());
  const Slot to = emit_whole_address(decoder, decoder.address(*operands.to, operands.to_space));
  const Slot from =
      emit_whole_address(decoder, decoder.address(*operands.from, operands.from_space));
  const Slot bytes = emit_bytes_to_read(decoder, operands);
  const bool is_bulk = decoder.has("bulk");
  Op& op = decoder.emit_event(is_bulk ? copy_in_bulk : copy_for_each_thread, kSinkSlot,
                              {to, from, bytes});
  op.form.mode = is_bulk ? operands.to_space == ptx::StateSpace::kGlobal : operands.read != nullptr;
  if (!is_bulk) {
    op.width = operands.bytes->value;
    if (bytes != decoder.constant(op.width)) return;
    op.kind = OpKind::kCopy;
    for (Slot& slot : op.out) slot = decoder.scratch();
    return;
  }
  op.immediate = std::ssize(decoder.program().unsupported);
  decoder.program().unsupported.emplace_back("cp.async.bulk to another block");
  if (operands.barrier) emit_bulk_landing(decoder, *operands.barrier, bytes);
}

}  // namespace warpwatch::emulator
