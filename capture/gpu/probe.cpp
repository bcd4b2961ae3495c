// A record's words are gathered in %ww_w0 upwards and then stored a row at a time. Operands are
// copied before their instruction, which may overwrite them. The clock is read after it, because a
// store issues only once its value is ready.
#include "capture/gpu/probe.hpp"

#include <algorithm>

#include "capture/gpu/log_format.hpp"
#include "capture/gpu/ptx_text.hpp"
#include "trace/block_log.hpp"

namespace warpwatch::gpu {
namespace {

using ptx::Operand;
using ptx::OperandKind;
using ptx::StateSpace;
using ptx::Type;
using trace::SiteKind;

constexpr std::uint32_t kValueWord = kPayloadWord + kAddressWords;

std::string word(std::uint32_t index) { return join("%ww_w", index); }

std::string_view text_of(const Operand& operand, std::string_view ptx) {
  return ptx.substr(operand.text.begin, operand.text.end - operand.text.begin);
}

/// One of four scratch registers that can hold this many bytes.
std::string scratch(std::uint32_t bytes, int index) {
  return join(bytes <= 2 ? "%ww_h" : bytes == 4 ? "%ww_r" : "%ww_d", index);
}

void stamp_record(PtxText& emit) {
  emit("activemask.b32 ", word(kMaskWord));
  emit("mov.u32 ", word(kClockWord), ", %clock");
}

/// `filled` is how many of the record's words hold something.
void store_record(PtxText& emit, const trace::Site& site, std::uint32_t filled) {
  emit("setp.gt.s32 %ww_p, %ww_room, 0");
  const std::uint32_t rows = record_rows(site);
  for (std::uint32_t row = 0; row < rows; ++row) {
    const auto at = [&](std::uint32_t column) {
      return word(std::min(row * kWordsPerRow + column, filled - 1));
    };
    emit("@%ww_p st.global.v4.b32 [%ww_cursor+", row * sizeof(Row), "], {", at(0), ", ", at(1),
         ", ", at(2), ", ", at(3), "}");
  }
  emit("@%ww_p add.u64 %ww_cursor, %ww_cursor, ", rows * sizeof(Row));
  emit("@%ww_p sub.s32 %ww_room, %ww_room, ", rows);
  emit("@!%ww_p add.u32 %ww_dropped, %ww_dropped, 1");
}

void write_record(PtxText& emit, const trace::Site& site, std::uint32_t filled) {
  stamp_record(emit);
  store_record(emit, site, filled);
}

class InstructionProber {
 public:
  explicit InstructionProber(const ProbedInstruction& probed)
      : probed_(probed),
        instruction_(probed.instruction),
        operands_(probed.instruction.operands),
        site_(probed.sites[probed.own]) {}

  Probe probe() && {
    before_.text = capture_guard(instruction_, probed_.ptx);
    before_("selp.u32 ", word(kTagWord), ", ", probed_.own, ", ", probed_.own | kTagGuardFalse,
            ", %ww_guard");
    if (site_.is_access()) {
      probe_access();
    } else if (site_.is_warp_function()) {
      probe_warp_function();
    } else if (site_.kind == SiteKind::kBarrierArrive) {
      probe_barrier();
    } else {
      write_record(site_.kind == SiteKind::kFence ? after_ : before_, site_, kPayloadWord);
    }
    return {before_.text, after_.text, replacement_, later_.text};
  }

 private:
  std::string_view text(const Operand& operand) const { return text_of(operand, probed_.ptx); }

  /// Copies an operand into a scratch register of its own size, and gives that size.
  std::uint32_t copy(PtxText& emit, const Operand& operand, Type as, int index) const {
    const bool is_register = operand.kind == OperandKind::kRegister;
    const Type type = is_register ? probed_.function.registers[operand.index].type : as;
    if (type == Type::kPred) {
      emit("selp.u32 ", scratch(4, index), operand.negated ? ", 0, 1, " : ", 1, 0, ",
           text(operand).substr(operand.negated ? 1 : 0));
      return 4;
    }
    const std::uint32_t bytes = std::max(ptx::size_of(type), 2U);
    const bool is_real =
        operand.kind == OperandKind::kFloat || operand.kind == OperandKind::kDouble;
    const std::string move =
        is_register && ptx::size_of(type) == 1
            ? "cvt.u16.u8"
            : join(is_real && ptx::is_float(as) ? "mov.f" : "mov.b", bytes * 8);
    emit(move, " ", scratch(bytes, index), ", ",
         operand.kind == OperandKind::kSink ? "0" : text(operand));
    return bytes;
  }

  /// Puts the low `bytes` of a scratch register at a byte offset of the record.
  static void pack(PtxText& emit, std::uint32_t held, int index, std::uint32_t bytes,
                   std::uint32_t offset) {
    const std::string source = scratch(held, index), target = word(offset / 4);
    if (bytes == 8) return emit("mov.b64 {", target, ", ", word(offset / 4 + 1), "}, ", source);
    const std::string low = scratch(4, 3);
    emit(held == 4 ? "mov.b32 " : held == 8 ? "cvt.u32.u64 " : "cvt.u32.u16 ", low, ", ", source);
    if (bytes == 4) return emit("mov.b32 ", target, ", ", low);
    emit("bfi.b32 ", target, ", ", low, ", ", offset % 4 == 0 ? "0" : target, ", ", offset % 4 * 8,
         ", ", bytes * 8);
  }

  void capture_word(PtxText& emit, const Operand& operand, std::uint32_t index) const {
    const Operand& value = operand.kind == OperandKind::kPair ? operand.elements[0] : operand;
    pack(emit, copy(emit, value, Type::kB32, 0), 0, 4, index * 4);
  }

  void capture_value(PtxText& emit, const Operand& operand, std::uint32_t first_word) const {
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

  void tag_space(std::string_view guard, std::uint32_t space) {
    before_(guard, "or.b32 ", word(kTagWord), ", ", word(kTagWord), ", ", space << kTagSpaceShift);
  }

  void resolve_generic_address() {
    struct Window {
      std::string_view name;
      std::uint32_t space;
    };
    before_("mov.b64 %ww_d1, %ww_d0");
    for (const auto& [name, space] :
         {Window{"shared", std::uint32_t(trace::Space::kShared)},
          Window{"const", std::uint32_t(trace::Space::kConstant)}, Window{"local", kLocalSpace}}) {
      before_("isspacep.", name, " %ww_p, %ww_d1");
      before_("cvta.to.", name, ".u64 %ww_d2, %ww_d1");
      before_("selp.b64 %ww_d0, %ww_d2, %ww_d0, %ww_p");
      tag_space("@%ww_p ", space);
    }
  }

  void capture_address(const Operand& address) {
    const Operand& base = address.elements[0];
    StateSpace space = instruction_.space;
    if (base.kind == OperandKind::kVariable) space = probed_.module.variables[base.index].space;
    if (copy(before_, base, Type::kB64, 0) == 4) {
      before_("add.s32 %ww_r0, %ww_r0, ", address.value);
      before_("cvt.s64.s32 %ww_d0, %ww_r0");
    } else {
      before_("add.s64 %ww_d0, %ww_d0, ", address.value);
    }
    if (space == StateSpace::kGeneric) resolve_generic_address();
    if (space == StateSpace::kShared) tag_space("", std::uint32_t(trace::Space::kShared));
    if (space == StateSpace::kConst) tag_space("", std::uint32_t(trace::Space::kConstant));
    if (space == StateSpace::kLocal || space == StateSpace::kParam) tag_space("", kLocalSpace);
    pack(before_, 8, 0, 8, kPayloadWord * 4);
  }

  void probe_load() {
    stamp_record(after_);
    for (std::uint32_t at = 0; at < kValueWord; ++at) {
      const std::string held = join("%ww_held", probed_.loads_held * kValueWord + at);
      after_("mov.b32 ", held, ", ", word(at));
      later_("mov.b32 ", word(at), ", ", held);
    }
    capture_value(later_, operands_[0], kValueWord);
    store_record(later_, site_, kValueWord + site_.plane_count());
  }

  void probe_access() {
    const auto address = std::ranges::find(operands_, OperandKind::kAddress, &Operand::kind);
    capture_address(*address);
    if (site_.kind == SiteKind::kLoad) return probe_load();
    if (site_.kind == SiteKind::kStore) capture_value(before_, operands_[1], kValueWord);
    if (site_.kind == SiteKind::kAtomic) probe_atomic(address - operands_.begin(), kValueWord);
    write_record(after_, site_, kValueWord + site_.plane_count());
  }

  /// Works out in scratch 2 what the atomic stored, from the old value in scratch 0 and the
  /// operands in 1 and 2.
  void recompute_atomic(Type type) {
    using enum trace::AtomicOp;
    const std::uint32_t bytes = ptx::size_of(type);
    const std::string old = scratch(bytes, 0), given = scratch(bytes, 1),
                      result = scratch(bytes, 2);
    const std::string typed = join(".", ptx::name_of(type), " ");
    const auto apply = [&](std::string_view name) {
      after_(name, typed, result, ", ", old, ", ", given);
    };
    switch (site_.atomic) {
      case kAdd:
        return apply(ptx::is_float(type) ? "add.rn" : "add");
      case kMin:
        return apply("min");
      case kMax:
        return apply("max");
      case kAnd:
        return apply("and");
      case kOr:
        return apply("or");
      case kXor:
        return apply("xor");
      case kExchange:
        return after_("mov", typed, result, ", ", given);
      case kCompareAndSwap:
        after_("setp.eq", typed, "%ww_p, ", old, ", ", given);
        return after_("selp", typed, result, ", ", result, ", ", old, ", %ww_p");
      case kIncrement:
        after_("setp.ge.u32 %ww_p, ", old, ", ", given);
        after_("add.u32 ", result, ", ", old, ", 1");
        return after_("selp.u32 ", result, ", 0, ", result, ", %ww_p");
      case kDecrement:
        after_("sub.u32 ", result, ", ", old, ", 1");
        return after_("min.u32 ", result, ", ", result, ", ", given);
    }
  }

  void probe_atomic(std::size_t address_at, std::uint32_t value_word) {
    const Type type = instruction_.types.back();
    const std::uint32_t bytes = ptx::size_of(type);
    copy(before_, operands_[address_at + 1], type, 1);
    if (site_.atomic == trace::AtomicOp::kCompareAndSwap) {
      copy(before_, operands_[address_at + 2], type, 2);
    }
    if (address_at == 1 && operands_[0].kind != OperandKind::kSink) {
      copy(after_, operands_[0], type, 0);
    } else {
      // A `red` gives no old value, so it becomes the `atom` that does.
      const std::size_t address_begin = operands_[address_at].text.begin;
      replacement_ =
          join("@%ww_guard atom", instruction_.mnemonic.substr(instruction_.mnemonic.find('.')),
               " ", scratch(bytes, 0), ", ",
               probed_.ptx.substr(address_begin, instruction_.text.end - address_begin));
    }
    recompute_atomic(type);
    pack(after_, bytes, 0, bytes, value_word * 4);
    pack(after_, bytes, 2, bytes, (value_word + site_.value_words()) * 4);
  }

  void probe_warp_function() {
    const auto plane = [](trace::WarpPlane which) { return kPayloadWord + std::uint32_t(which); };
    capture_word(before_, operands_.back(), plane(trace::WarpPlane::kMemberMask));
    if (site_.kind != SiteKind::kWarpSync) {
      capture_word(before_, operands_[1], plane(trace::WarpPlane::kInput));
      capture_word(after_, operands_[0], plane(trace::WarpPlane::kResult));
    }
    if (site_.kind == SiteKind::kShuffle) {
      // The same shuffle of the lane numbers tells where each value comes from.
      const std::string source = word(plane(trace::WarpPlane::kSourceLane));
      before_("mov.u32 ", source, ", %laneid");
      before_(instruction_.guard ? "@%ww_guard " : "", instruction_.mnemonic, " ", source, ", ",
              source, ", ", text(operands_[2]), ", ", text(operands_[3]), ", ", text(operands_[4]));
    }
    write_record(after_, site_, kPayloadWord + site_.plane_count());
  }

  void probe_barrier() {
    capture_word(before_, operands_[instruction_.has("red") ? 1 : 0], kPayloadWord);
    write_record(before_, site_, kPayloadWord + 1);
    if (probed_.release == trace::kNone) return;
    after_("selp.u32 ", word(kTagWord), ", ", probed_.release, ", ",
           probed_.release | kTagGuardFalse, ", %ww_guard");
    // A warp runs on past a barrier until its next memory access, so the clock would be read too
    // early without one. An activemask would stop it too, but ptxas hoists that over the barrier.
    after_("setp.gt.s32 %ww_p, %ww_room, 0");
    after_("@%ww_p st.volatile.global.b32 [%ww_cursor], ", word(kTagWord));
    write_record(after_, probed_.sites[probed_.release], kPayloadWord + 1);
  }

  const ProbedInstruction& probed_;
  const ptx::Instruction& instruction_;
  const std::vector<Operand>& operands_;
  const trace::Site& site_;
  PtxText before_, after_{"\n\t"}, later_;
  std::string replacement_;
};

}  // namespace

std::string probe_passage(trace::SiteId id, const trace::Site& site) {
  PtxText emit;
  emit("mov.u32 ", word(kTagWord), ", ", id);
  write_record(emit, site, kPayloadWord);
  return emit.text;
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

Probe probe_instruction(const ProbedInstruction& probed) {
  return InstructionProber(probed).probe();
}

}  // namespace warpwatch::gpu
