#include "capture/gpu/record_writer.hpp"

#include <algorithm>

namespace warpwatch::gpu {
namespace {

using ptx::Operand;
using ptx::OperandKind;
using ptx::StateSpace;
using ptx::Type;

std::string_view text_of(const Operand& operand, std::string_view ptx) {
  return ptx.substr(operand.text.begin, operand.text.end - operand.text.begin);
}

void tag_space(PtxText& emit, std::string_view guard, std::uint32_t space) {
  emit(guard, "or.b32 ", word(kTagWord), ", ", word(kTagWord), ", ", space << kTagSpaceShift);
}

}  // namespace

std::string word(std::uint32_t index) { return join("%ww_w", index); }

std::string scratch(std::uint32_t bytes, int index) {
  return join(bytes <= 2 ? "%ww_h" : bytes == 4 ? "%ww_r" : "%ww_d", index);
}

void stamp_record(PtxText& emit) { emit("mov.u32 ", word(kClockWord), ", %clock"); }

void store_record(PtxText& emit, const trace::Site& site, std::uint32_t filled) {
  emit("setp.gt.s32 %ww_p, %ww_room, 0");
  const std::uint32_t rows = record_rows(site);
  for (std::uint32_t first = 0; first < std::min(filled, rows * kWordsPerRow);
       first += kWordsPerRow) {
    const std::string place = join("[%ww_cursor+", first / kWordsPerRow * sizeof(Row), "]");
    if (first + 1 < filled) {
      emit("@%ww_p st.global.v2.b32 ", place, ", {", word(first), ", ", word(first + 1), "}");
    } else {
      emit("@%ww_p st.global.b32 ", place, ", ", word(first));
    }
  }
  // These go on counting when the log is full: with no guard, ptxas merges those of a basic block.
  emit("add.u64 %ww_cursor, %ww_cursor, ", rows * sizeof(Row));
  emit("sub.s32 %ww_room, %ww_room, ", rows);
  emit("add.u32 %ww_records, %ww_records, 1");
}

void write_record(PtxText& emit, const trace::Site& site, std::uint32_t filled) {
  stamp_record(emit);
  store_record(emit, site, filled);
}

std::string capture_guard(const ptx::Instruction& instruction, std::string_view ptx) {
  PtxText emit;
  if (const auto& guard = instruction.guard) {
    emit(guard->negated ? "not" : "mov", ".pred %ww_guard, ",
         text_of(*guard, ptx).substr(guard->negated ? 1 : 0));
  } else {
    emit("mov.pred %ww_guard, 1");
  }
  return emit.text;
}

RecordWriter::RecordWriter(const ProbedInstruction& probed)
    : probed_(probed),
      instruction_(probed.instruction),
      operands_(probed.instruction.operands),
      site_(probed.sites[probed.own]),
      before_{capture_guard(instruction_, probed.ptx)} {}

void RecordWriter::tag(PtxText& emit, trace::SiteId site, std::string_view guard) {
  emit("selp.u32 ", word(kTagWord), ", ", site, ", ", site | kTagGuardFalse, ", ", guard);
}

std::string RecordWriter::text(const Operand& operand) const {
  const bool is_implied = operand.text.begin == operand.text.end;
  return is_implied ? join(operand.value) : std::string(text_of(operand, probed_.ptx));
}

std::uint32_t RecordWriter::copy(PtxText& emit, const Operand& operand, Type as, int index) const {
  const bool is_register = operand.kind == OperandKind::kRegister;
  const Type type = is_register ? probed_.function.registers[operand.index].type : as;
  if (type == Type::kPred) {
    emit("selp.u32 ", scratch(4, index), operand.negated ? ", 0, 1, " : ", 1, 0, ",
         text(operand).substr(operand.negated ? 1 : 0));
    return 4;
  }
  const std::uint32_t bytes = std::max(ptx::size_of(type), 2U);
  const bool is_real = operand.kind == OperandKind::kFloat || operand.kind == OperandKind::kDouble;
  const std::string move = is_register && ptx::size_of(type) == 1
                               ? "cvt.u16.u8"
                               : join(is_real && ptx::is_float(as) ? "mov.f" : "mov.b", bytes * 8);
  emit(move, " ", scratch(bytes, index), ", ",
       operand.kind == OperandKind::kSink ? "0" : text(operand));
  return bytes;
}

void RecordWriter::pack(PtxText& emit, std::uint32_t held, int index, std::uint32_t bytes,
                        std::uint32_t offset) {
  const std::string source = scratch(held, index), target = word(offset / 4);
  if (bytes == 8) return emit("mov.b64 {", target, ", ", word(offset / 4 + 1), "}, ", source);
  const std::string low = scratch(4, 3);
  emit(held == 4 ? "mov.b32 " : held == 8 ? "cvt.u32.u64 " : "cvt.u32.u16 ", low, ", ", source);
  if (bytes == 4) return emit("mov.b32 ", target, ", ", low);
  emit("bfi.b32 ", target, ", ", low, ", ", offset % 4 == 0 ? "0" : target, ", ", offset % 4 * 8,
       ", ", bytes * 8);
}

void RecordWriter::capture_word(PtxText& emit, const Operand& operand, std::uint32_t index) const {
  const Operand& value = operand.kind == OperandKind::kPair ? operand.elements[0] : operand;
  pack(emit, copy(emit, value, Type::kB32, 0), 0, 4, index * 4);
}

void RecordWriter::capture_value(PtxText& emit, const Operand& operand,
                                 std::uint32_t first_word) const {
  const Type type = instruction_.types.back();
  const std::uint32_t bytes = ptx::size_of(type);
  if (type == Type::kB128) {
    emit("mov.b128 {%ww_d0, %ww_d1}, ", text(operand));
    for (const int half : {0, 1}) pack(emit, 8, half, 8, first_word * 4 + half * 8);
    return;
  }
  const std::vector<Operand> elements =
      operand.kind == OperandKind::kVector ? operand.elements : std::vector{operand};
  for (std::uint32_t at = 0; at < elements.size(); ++at) {
    pack(emit, copy(emit, elements[at], type, 0), 0, bytes, first_word * 4 + at * bytes);
  }
}

StateSpace RecordWriter::load_address(PtxText& emit, const Operand& address,
                                      StateSpace space) const {
  const Operand& base = address.elements[0];
  if (copy(emit, base, Type::kB64, 0) == 4) {
    emit("add.s32 %ww_r0, %ww_r0, ", address.value);
    emit("cvt.s64.s32 %ww_d0, %ww_r0");
  } else {
    emit("add.s64 %ww_d0, %ww_d0, ", address.value);
  }
  return base.kind == OperandKind::kVariable ? probed_.module.variables[base.index].space : space;
}

void RecordWriter::resolve_generic_address(PtxText& emit) const {
  constexpr std::uint32_t kFirstWithClusters = 90;
  struct Window {
    std::string_view name;
    std::uint32_t space;
  };
  const std::string_view shared =
      probed_.module.target >= kFirstWithClusters ? "shared::cluster" : "shared";
  emit("mov.b64 %ww_d1, %ww_d0");
  for (const auto& [name, space] :
       {Window{shared, std::uint32_t(trace::Space::kShared)},
        Window{"const", std::uint32_t(trace::Space::kConstant)}, Window{"local", kLocalSpace}}) {
    emit("isspacep.", name, " %ww_p, %ww_d1");
    emit("cvta.to.", name, ".u64 %ww_d2, %ww_d1");
    emit("selp.b64 %ww_d0, %ww_d2, %ww_d0, %ww_p");
    tag_space(emit, "@%ww_p ", space);
  }
}

void RecordWriter::pack_address(PtxText& emit, StateSpace space) const {
  if (space == StateSpace::kGeneric) resolve_generic_address(emit);
  if (space == StateSpace::kShared) tag_space(emit, "", std::uint32_t(trace::Space::kShared));
  if (space == StateSpace::kConst) tag_space(emit, "", std::uint32_t(trace::Space::kConstant));
  if (space == StateSpace::kLocal || space == StateSpace::kParam) tag_space(emit, "", kLocalSpace);
  pack(emit, 8, 0, 8, kPayloadWord * 4);
}

void RecordWriter::capture_address(PtxText& emit, const Operand& address, StateSpace space) const {
  pack_address(emit, load_address(emit, address, space));
}

void RecordWriter::load_value(PtxText& emit, std::string_view guard, std::string_view address,
                              std::uint32_t bytes) {
  std::string words;
  for (std::uint32_t at = 0; 4 * at < bytes; ++at) {
    words += join(at == 0 ? "" : ", ", word(kValueWord + at));
  }
  if (bytes <= 4) {
    return emit("@", guard, " ld.volatile.u", 8 * bytes, " ", words, ", [", address, "]");
  }
  emit("@", guard, " ld.volatile.v", bytes / 4, ".u32 {", words, "}, [", address, "]");
}

// An activemask would stop the warp too, but ptxas hoists that over a barrier.
void RecordWriter::hold_clock_back(std::uint32_t awaited) {
  after_("setp.gt.s32 %ww_p, %ww_room, 0");
  after_("@%ww_p st.volatile.global.b32 [%ww_cursor], ", word(awaited));
}

}  // namespace warpwatch::gpu
