// A matrix's registers do not say which lane moved which bytes, so each lane works out the address
// of each of its parts and reads them there: before a load, or after a store.

#include "capture/gpu/record_writer.hpp"
#include "trace/ptx/matrices.hpp"

namespace warpwatch::gpu {
namespace {

class MatrixProber : RecordWriter {
 public:
  explicit MatrixProber(const ProbedInstruction& probed)
      : RecordWriter(probed),
        move_(ptx::matrix_move(probed.instruction).value()),
        emit_(move_.is_store ? after_ : before_) {}

  Probe probe() && {
    for (std::uint32_t part = 0; part < move_.parts(); ++part) {
      find_part(part);
      load_value(emit_, "%ww_guard", "%ww_d0", move_.width());
      tag(emit_, probed_.own + part);
      pack_address(emit_, ptx::StateSpace::kGeneric);
      write_record(emit_, site_, kValueWord + site_.plane_count());
    }
    return finish();
  }

 private:
  /// Leaves the row or the column of the lane's part in a register.
  void find_coordinate(std::string_view into, std::uint32_t ptx::MatrixCell::* axis,
                       std::uint32_t part) {
    const ptx::Fragment& accessed = move_.accessed;
    emit_("mov.u32 %ww_r3, %laneid");
    emit_("and.b32 %ww_r0, %ww_r3, 3");
    emit_("shr.u32 %ww_r3, %ww_r3, 2");
    emit_("mad.lo.u32 ", into, ", %ww_r0, ", accessed.lane_step.*axis, ", ",
          accessed.cell(0, part * move_.elements_per_part).*axis);
    emit_("mad.lo.u32 ", into, ", %ww_r3, ", accessed.group_step.*axis, ", ", into);
  }

  /// Leaves its generic address in %ww_d0.
  void find_part(std::uint32_t part) {
    find_coordinate("%ww_r1", &ptx::MatrixCell::row, part);
    find_coordinate("%ww_r2", &ptx::MatrixCell::column, part);
    if (load_address(emit_, *move_.address, instruction_.space) == ptx::StateSpace::kShared) {
      emit_("cvta.shared.u64 %ww_d0, %ww_d0");
    }
    if (move_.lanes_name_rows) {
      emit_("mov.b64 {%ww_r0, %ww_r3}, %ww_d0");
      for (const std::string_view half : {"%ww_r0", "%ww_r3"}) {
        emit_("@%ww_guard shfl.sync.idx.b32 ", half, ", ", half, ", %ww_r1, 31, -1");
      }
      emit_("mov.b64 %ww_d0, {%ww_r0, %ww_r3}");
    } else {
      emit_("mad.lo.u32 %ww_r2, %ww_r1, ",
            move_.stride ? text(*move_.stride) : join(move_.accessed.columns), ", %ww_r2");
    }
    emit_("mad.wide.u32 %ww_d0, %ww_r2, ", ptx::size_of(move_.accessed.type), ", %ww_d0");
  }

  const ptx::MatrixMove move_;
  PtxText& emit_;
};

}  // namespace

Probe probe_matrix_move(const ProbedInstruction& probed) { return MatrixProber(probed).probe(); }

}  // namespace warpwatch::gpu
