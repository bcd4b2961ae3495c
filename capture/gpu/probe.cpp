// A record's words are gathered in %ww_w0 upwards and then stored a row at a time. Operands are
// copied before their instruction, which may overwrite them. The clock is read after it, because a
// store issues only once its value is ready.
#include "capture/gpu/probe.hpp"

#include <algorithm>

#include "capture/gpu/log_format.hpp"
#include "capture/gpu/ptx_text.hpp"
#include "capture/gpu/record_writer.hpp"
#include "trace/block_log.hpp"

namespace warpwatch::gpu {
namespace {

using ptx::Operand;
using ptx::OperandKind;
using ptx::Type;
using trace::SiteKind;

class InstructionProber : RecordWriter {
 public:
  explicit InstructionProber(const ProbedInstruction& probed) : RecordWriter(probed) {}

  Probe probe() && {
    tag(before_, probed_.own);
    if (site_.is_access()) {
      probe_access();
    } else if (site_.is_warp_function()) {
      probe_warp_function();
    } else if (site_.kind == SiteKind::kBarrierArrive) {
      probe_barrier();
    } else {
      write_record(site_.kind == SiteKind::kFence ? after_ : before_, site_, kPayloadWord);
    }
    return finish();
  }

 private:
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
    capture_address(before_, *address, instruction_.space);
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
    copy(before_, operands_[instruction_.has("red") ? 1 : 0], Type::kB32, 1);
    const auto record = [&](PtxText& emit, const trace::Site& site) {
      emit("bfi.b32 ", word(kTagWord), ", ", scratch(4, 1), ", ", word(kTagWord), ", ",
           kTagBarrierShift, ", ", kTagSpaceShift - kTagBarrierShift);
      write_record(emit, site, kPayloadWord);
    };
    record(before_, site_);
    if (probed_.release == trace::kNone) return;
    tag(after_, probed_.release);
    hold_clock_back();
    record(after_, probed_.sites[probed_.release]);
  }
};

}  // namespace

bool is_plain_access(const trace::Site& site) {
  return site.is_access() && site.geometry == trace::Geometry::kNoTexture &&
         site.matrix.role == trace::MatrixRole::kNoMatrix && site.copy == trace::Copy::kNotAsync;
}

std::string probe_passage(trace::SiteId id, const trace::Site& site) {
  PtxText emit;
  emit("mov.u32 ", word(kTagWord), ", ", id);
  write_record(emit, site, kPayloadWord);
  // Every loop passes here, so the count cannot wrap round.
  emit("max.s32 %ww_room, %ww_room, -", kSpareRows);
  return emit.text;
}

Probe probe_instruction(const ProbedInstruction& probed) {
  const trace::Site& site = probed.sites[probed.own];
  if (site.geometry != trace::Geometry::kNoTexture) return probe_image_access(probed);
  if (site.kind != SiteKind::kMatrixProduct && site.matrix.role != trace::MatrixRole::kNoMatrix) {
    return probe_matrix_move(probed);
  }
  const bool is_split =
      site.copy != trace::Copy::kNotAsync || site.is_phase() || site.kind == SiteKind::kClusterWait;
  return is_split ? probe_asynchronous(probed) : InstructionProber(probed).probe();
}

}  // namespace warpwatch::gpu
