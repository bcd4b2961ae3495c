// Loads and stores of matrices: plain accesses, with the elements dealt out among the lanes.
#include <bit>
#include <span>

#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lanewise.hpp"
#include "capture/emulator/instructions/matrix_registers.hpp"
#include "capture/emulator/machine/block.hpp"

namespace warpwatch::emulator {
namespace {

const Op* rearrange(Warp& warp, const Op& op) {
  const Rearrangement& moves = warp.block().program().rearrangements[op.immediate];
  MatrixWords words;
  gather_from(warp, moves.from, moves.gather, words.data());
  write_words(warp, moves.to, words);
  return &op + 1;
}

/// Gives each element of `to` the one of `from` that is the same cell.
void emit_rearrangement(Decoder& decoder, const ptx::Fragment& from,
                        std::span<const Slot> from_words, const ptx::Fragment& to,
                        std::span<const Slot> to_words) {
  const std::vector<std::uint16_t> of_cells = cells_from_registers(from);
  std::vector<std::uint16_t> sources = registers_from_cells(to);
  for (std::uint16_t& source : sources) source = of_cells[source];
  to_words = to_words.first(sources.size() / sizeof(Register));
  Rearrangement moves{{from_words.begin(), from_words.end()},
                      {to_words.begin(), to_words.end()},
                      gather_of(std::move(sources))};
  std::vector<Rearrangement>& all = decoder.program().rearrangements;
  Op& op = decoder.emit(vectorised<rearrange>(), kSinkSlot, {}, 0);
  op.kind = OpKind::kRearrangement;
  op.immediate = std::ssize(all);
  all.push_back(std::move(moves));
}

// in: an address, and for each lane the lane whose address it wants and the bytes to add.
const Op* take_row_address(Warp& warp, const Op& op) {
  constexpr U64 kRowBytes = 16;
  for (const int lane : Lanes{warp.mask()}) {
    const U32 giver = warp.in(op.in[2])[lane];
    const U64 row = U64{warp.in(op.in[1])[giver]} << 32 | warp.in(op.in[0])[giver];
    if ((row + op.immediate) % kRowBytes != 0) {
      return warp.block().abort_lanes(warp, op, Fault::kMisaligned);
    }
    warp.out(op.out[0])[lane] = static_cast<U32>(row) + warp.in(op.in[3])[lane];
    warp.out(op.out[0] + 1)[lane] = row >> 32;
  }
  return &op + 1;
}

AddressOperand emit_part_address(Decoder& decoder, const ptx::MatrixMove& move, AddressOperand base,
                                 U32 part) {
  const U32 size = ptx::size_of(move.accessed.type);
  Plane rows, bytes;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const ptx::MatrixCell cell = move.accessed.cell(lane, part * move.elements_per_part);
    rows[lane] = cell.row * (move.lanes_name_rows ? 1 : size);
    bytes[lane] = cell.column * size;
  }
  const Slot out = decoder.scratch();
  const Slot stride = move.stride ? decoder.source(*move.stride, ptx::Type::kU32)
                                  : decoder.constant(move.accessed.columns);
  const std::initializer_list<Slot> in = {base.low, base.high, decoder.constant(rows),
                                          decoder.constant(bytes), stride};
  if (move.lanes_name_rows) {
    Op& op = decoder.emit(take_row_address, out, in, 0);
    op.immediate = base.offset;
    op.kind = OpKind::kRule;
    op.width = op.form.inputs.size();
    op.form.inputs.fill(ptx::Type::kB32);
    op.form.result = ptx::Type::kB64;
  } else {
    decoder.emit(lanewise([](U32 low, U32 high, U32 row, U32 column, U32 step) {
                   return (U64{high} << 32 | low) + U64{row} * step + column;
                 }),
                 out, in, 0);
  }
  return {out, base.high >= kFirstConstant ? base.high : out + 1, base.offset};
}

}  // namespace

void decode_matrix_move(Decoder& decoder) {
  emit_gathering(decoder);
  if (decoder.opcode() == ptx::Opcode::kMovmatrix) {
    const Slot from = decoder.source(1, ptx::Type::kB32), to = decoder.destination();
    return emit_rearrangement(decoder, ptx::eight_by_eights(1, false), {&from, 1},
                              ptx::eight_by_eights(1, true), {&to, 1});
  }

  const ptx::MatrixMove move = *ptx::matrix_move(decoder.instruction());
  const std::vector<Slot> registers = words_of(decoder, *move.registers, move.held.type);
  // A part narrower than a word still has a register to itself.
  const U32 words = (move.width() + 3) / 4;
  ptx::Fragment staged = move.accessed;
  if (move.width() < 4) {
    staged.element_steps.insert(
        staged.element_steps.begin() + std::countr_zero(move.elements_per_part),
        std::countr_zero(4 / move.width()), {});
  }
  std::vector<Slot> staging;
  while (staging.size() < std::size_t{move.parts()} * words) {
    const Slot pair = decoder.scratch();
    staging.insert(staging.end(), {pair, pair + 1});
  }

  if (move.is_store) emit_rearrangement(decoder, move.held, registers, staged, staging);
  const AddressOperand base = decoder.address(*move.address);
  for (U32 part = 0; part < move.parts(); ++part) {
    std::array<Slot, 4> values{};
    std::copy_n(&staging[std::size_t{part} * words], words, values.begin());
    const AddressOperand address = emit_part_address(decoder, move, base, part);
    Op& access = emit_access(decoder, move.is_store, address, move.width(),
                             move.is_store ? values : std::array<Slot, 4>{});
    if (!move.is_store) access.out = values;
  }
  if (!move.is_store) emit_rearrangement(decoder, staged, staging, move.held, registers);
}

}  // namespace warpwatch::emulator
