// What starts or arrives is recorded before its instruction, and what waits after it. So in a log
// each wait comes later than all that it waited for.

#include "capture/gpu/record_writer.hpp"
#include "trace/ptx/async_operands.hpp"

namespace warpwatch::gpu {
namespace {

class AsyncProber : RecordWriter {
 public:
  explicit AsyncProber(const ProbedInstruction& probed) : RecordWriter(probed) {}

  Probe probe() && {
    using enum trace::SiteKind;
    if (site_.is_phase()) {
      probe_phase(ptx::phase_operands(instruction_));
    } else if (site_.is_bulk()) {
      probe_bulk_copy(ptx::copy_operands(instruction_));
    } else if (site_.is_access()) {
      probe_copy(ptx::copy_operands(instruction_));
    } else if (site_.kind == kCopyCommit) {
      tag(before_, probed_.own);
      write(before_, probed_.own);
      if (instruction_.has("wait_all")) probe_wait(probed_.own + 1);
    } else {
      probe_wait(probed_.own);
    }
    return finish();
  }

 private:
  void write(PtxText& emit, trace::SiteId id) const {
    const trace::Site& site = probed_.sites[id];
    write_record(emit, site, (site.has_address() ? kValueWord : kPayloadWord) + site.plane_count());
  }

  void probe_wait(trace::SiteId id) {
    tag(after_, id);
    hold_clock_back();
    write(after_, id);
  }

  void probe_phase(const ptx::PhaseOperands& operands) {
    tag(before_, probed_.own);
    capture_address(before_, *operands.barrier, instruction_.space);
    if (site_.kind == trace::SiteKind::kPhaseWait) {
      capture_word(after_, *operands.result, kValueWord);
      hold_clock_back(kValueWord);
      return write(after_, probed_.own);
    }
    capture_word(before_, operands.count, kValueWord);
    capture_word(before_, operands.bytes, kValueWord + 1);
    write(before_, probed_.own);
  }

  void probe_bulk_copy(const ptx::CopyOperands& operands) {
    const auto record = [&](trace::SiteId id, const ptx::Operand& address, ptx::StateSpace space) {
      tag(before_, id);
      capture_address(before_, address, space);
      write(before_, id);
    };
    capture_word(before_, *operands.bytes, kValueWord);
    record(probed_.own, *operands.from, operands.from_space);
    record(probed_.own + 1, *operands.to, operands.to_space);
    if (!operands.barrier) return;
    before_("mov.b32 ", word(kValueWord + 1), ", ", word(kValueWord));
    before_("mov.b32 ", word(kValueWord), ", 0");
    record(probed_.own + 2, *operands.barrier, ptx::StateSpace::kShared);
  }

  /// Leaves in %ww_r1 how many bytes the copy reads.
  void count_bytes_read(const ptx::CopyOperands& operands) {
    const ptx::Operand& read = operands.read ? *operands.read : *operands.bytes;
    copy(before_, read, ptx::Type::kU32, 1);
    const bool is_predicate = read.kind == ptx::OperandKind::kRegister &&
                              probed_.function.registers[read.index].type == ptx::Type::kPred;
    if (is_predicate) before_("mad.lo.s32 %ww_r1, %ww_r1, -", site_.width, ", ", site_.width);
  }

  /// A read that stops short is recorded as one of its last byte.
  void record_short_read(const ptx::CopyOperands& operands) {
    before_("sub.u32 %ww_r2, %ww_r1, 1");
    before_("setp.lt.and.u32 %ww_q, %ww_r2, ", site_.width - 1, ", %ww_guard");
    tag(before_, probed_.own + 1, "%ww_q");
    load_address(before_, *operands.from, operands.from_space);
    before_("mad.wide.u32 %ww_d0, %ww_r2, 1, %ww_d0");
    load_value(before_, "%ww_q", "%ww_d0", 1);
    pack_address(before_, operands.from_space);
    write(before_, probed_.own + 1);
  }

  void fill_with_zeros() {
    for (std::uint32_t at = 0; at < site_.value_words(); ++at) {
      before_("mad.lo.s32 %ww_r2, %ww_r1, 8, -", 32 * at);
      before_("max.s32 %ww_r2, %ww_r2, 0");
      before_("bfe.u32 ", word(kValueWord + at), ", ", word(kValueWord + at), ", 0, %ww_r2");
    }
  }

  void probe_copy(const ptx::CopyOperands& operands) {
    count_bytes_read(operands);
    if (operands.read) record_short_read(operands);

    load_address(before_, *operands.from, operands.from_space);
    before_("setp.ne.and.u32 %ww_q, %ww_r1, 0, %ww_guard");
    load_value(before_, "%ww_q", "%ww_d0", site_.width);
    before_("setp.ge.and.u32 %ww_q, %ww_r1, ", site_.width, ", %ww_guard");
    tag(before_, probed_.own, "%ww_q");
    pack_address(before_, operands.from_space);
    write(before_, probed_.own);

    const trace::SiteId store = probed_.own + (operands.read ? 2 : 1);
    if (operands.read) fill_with_zeros();
    tag(before_, store);
    capture_address(before_, *operands.to, operands.to_space);
    write(before_, store);
  }
};

}  // namespace

Probe probe_asynchronous(const ProbedInstruction& probed) { return AsyncProber(probed).probe(); }

}  // namespace warpwatch::gpu
