// %tid, %clock and their kin.
#include <algorithm>

#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lanewise.hpp"
#include "capture/emulator/machine/block.hpp"
#include "trace/clusters.hpp"

namespace warpwatch::emulator {
namespace {

constexpr Cycles kClockReadCycles = 16;

using Reading = U64 (*)(const Warp&);

struct UniformRegister {
  std::string_view name;
  Reading read;
};

const LaunchContext& launch_of(const Warp& warp) { return warp.block().launch(); }
trace::Dim3 block_index(const Warp& warp) {
  return launch_of(warp).grid.coordinates(warp.block().placement().index);
}
U64 cycle_of(const Warp& warp) { return warp.block().placement().start + warp.clock; }
U64 time_of(const Warp& warp) { return hardware::to_nanoseconds(cycle_of(warp)); }
trace::Clusters clusters_of(const Warp& warp) {
  return {launch_of(warp).grid, launch_of(warp).cluster};
}
trace::Dim3 cluster_index(const Warp& warp) {
  const trace::Clusters clusters = clusters_of(warp);
  return clusters.count().coordinates(clusters.cluster_of(warp.block().placement().index));
}
trace::Dim3 place_in_cluster(const Warp& warp) {
  return launch_of(warp).cluster.coordinates(warp.block().rank());
}

constexpr UniformRegister kUniformRegisters[] = {
    {"%ntid.x", [](const Warp& w) -> U64 { return launch_of(w).block.x; }},
    {"%ntid.y", [](const Warp& w) -> U64 { return launch_of(w).block.y; }},
    {"%ntid.z", [](const Warp& w) -> U64 { return launch_of(w).block.z; }},
    {"%ctaid.x", [](const Warp& w) -> U64 { return block_index(w).x; }},
    {"%ctaid.y", [](const Warp& w) -> U64 { return block_index(w).y; }},
    {"%ctaid.z", [](const Warp& w) -> U64 { return block_index(w).z; }},
    {"%nctaid.x", [](const Warp& w) -> U64 { return launch_of(w).grid.x; }},
    {"%nctaid.y", [](const Warp& w) -> U64 { return launch_of(w).grid.y; }},
    {"%nctaid.z", [](const Warp& w) -> U64 { return launch_of(w).grid.z; }},
    {"%clusterid.x", [](const Warp& w) -> U64 { return cluster_index(w).x; }},
    {"%clusterid.y", [](const Warp& w) -> U64 { return cluster_index(w).y; }},
    {"%clusterid.z", [](const Warp& w) -> U64 { return cluster_index(w).z; }},
    {"%nclusterid.x", [](const Warp& w) -> U64 { return clusters_of(w).count().x; }},
    {"%nclusterid.y", [](const Warp& w) -> U64 { return clusters_of(w).count().y; }},
    {"%nclusterid.z", [](const Warp& w) -> U64 { return clusters_of(w).count().z; }},
    {"%cluster_ctaid.x", [](const Warp& w) -> U64 { return place_in_cluster(w).x; }},
    {"%cluster_ctaid.y", [](const Warp& w) -> U64 { return place_in_cluster(w).y; }},
    {"%cluster_ctaid.z", [](const Warp& w) -> U64 { return place_in_cluster(w).z; }},
    {"%cluster_nctaid.x", [](const Warp& w) -> U64 { return launch_of(w).cluster.x; }},
    {"%cluster_nctaid.y", [](const Warp& w) -> U64 { return launch_of(w).cluster.y; }},
    {"%cluster_nctaid.z", [](const Warp& w) -> U64 { return launch_of(w).cluster.z; }},
    {"%cluster_ctarank", [](const Warp& w) -> U64 { return w.block().rank(); }},
    {"%cluster_nctarank", [](const Warp& w) -> U64 { return launch_of(w).cluster.count(); }},
    {"%is_explicit_cluster",
     [](const Warp& w) -> U64 { return launch_of(w).cluster.count() > 1 ? kTrue : 0; }},
    {"%warpid", [](const Warp& w) -> U64 { return w.index(); }},
    {"%nwarpid", [](const Warp&) -> U64 { return hardware::kLimits.threads_per_sm / kWarpSize; }},
    {"%smid", [](const Warp& w) -> U64 { return w.block().placement().sm; }},
    {"%nsmid", [](const Warp&) -> U64 { return hardware::kSmCount; }},
    {"%gridid", [](const Warp& w) -> U64 { return launch_of(w).id + 1; }},
    {"%clock", cycle_of},
    {"%clock64", cycle_of},
    {"%clock_hi", [](const Warp& w) { return cycle_of(w) >> 32; }},
    {"%globaltimer", time_of},
    {"%globaltimer_lo", time_of},
    {"%globaltimer_hi", [](const Warp& w) { return time_of(w) >> 32; }},
    {"%envreg1", [](const Warp& w) { return launch_of(w).grid_workspace >> 32; }},
    {"%envreg2", [](const Warp& w) { return launch_of(w).grid_workspace; }},
    {"%dynamic_smem_size", [](const Warp& w) -> U64 { return launch_of(w).dynamic_shared_bytes; }},
    {"%total_smem_size",
     [](const Warp& w) -> U64 {
       return launch_of(w).dynamic_shared_bytes + w.block().program().static_shared_bytes;
     }},
    {"WARP_SZ", [](const Warp&) -> U64 { return kWarpSize; }},
};

struct LaneRegister {
  std::string_view name;
  U32 (*read)(U32 lane);
};

constexpr LaneRegister kLaneRegisters[] = {
    {"%laneid", [](U32 lane) { return lane; }},
    {"%lanemask_eq", [](U32 lane) { return 1U << lane; }},
    {"%lanemask_lt", [](U32 lane) { return (1U << lane) - 1; }},
    {"%lanemask_le", [](U32 lane) { return (2U << lane) - 1; }},
    {"%lanemask_ge", [](U32 lane) { return ~0U << lane; }},
    {"%lanemask_gt", [](U32 lane) { return ~1U << lane; }},
};

void write_to_all(Warp& warp, Slot slot, U64 value) {
  Plane words;
  words.fill(static_cast<U32>(value));
  warp.write(slot, words);
  words.fill(value >> 32);
  warp.write(slot + 1, words);
}

const Op* read_uniform(Warp& warp, const Op& op) {
  write_to_all(warp, op.out[0], kUniformRegisters[op.immediate].read(warp));
  return &op + 1;
}

const Op* read_clock(Warp& warp, const Op& op) {
  warp.note_clock_reading();
  return read_uniform(warp, op);
}

const Op* read_thread_index(Warp& warp, const Op& op) {
  warp.write(op.out[0], launch_of(warp).thread_indices[warp.index()][op.immediate]);
  return &op + 1;
}

const Op* read_stack_address(Warp& warp, const Op& op) {
  write_to_all(warp, op.out[0], warp.frame().stack_base + op.immediate);
  return &op + 1;
}

Slot lane_constant(Decoder& decoder, const LaneRegister& special) {
  Plane values;
  for (U32 lane = 0; lane < kWarpSize; ++lane) values[lane] = special.read(lane);
  return decoder.constant(values);
}

}  // namespace

Slot emit_special_register(Decoder& decoder, std::string_view name) {
  const auto* by_lane = std::ranges::find(kLaneRegisters, name, &LaneRegister::name);
  if (by_lane != std::end(kLaneRegisters)) return lane_constant(decoder, *by_lane);
  const Slot out = decoder.scratch();
  if (name == "%tid.x" || name == "%tid.y" || name == "%tid.z") {
    Op& op = decoder.emit(vectorised<read_thread_index>(), out, {});
    op.kind = OpKind::kReadOfLaunch;
    op.immediate = name.back() - 'x';
    return out;
  }
  const auto* uniform = std::ranges::find(kUniformRegisters, name, &UniformRegister::name);
  if (uniform == std::end(kUniformRegisters)) throw Unsupported{std::string(name)};
  Op& op = decoder.emit(vectorised<read_uniform>(), out, {}, 0);
  op.immediate = uniform - kUniformRegisters;
  const bool tells_block = name.starts_with("%ctaid") || name.starts_with("%clusterid");
  op.kind = tells_block ? OpKind::kReadOfBlock : OpKind::kReadOfLaunch;
  const bool is_clock = name.starts_with("%clock") || name.starts_with("%globaltimer");
  if (is_clock || name == "%gridid") {
    decoder.program().differs_by_launch = true;
    op.kind = OpKind::kOther;
  }
  if (is_clock) {
    op.run = read_clock;
    op.cycles = kClockReadCycles;
  }
  if (name == "%smid" || name.starts_with("%globaltimer")) decoder.program().blocks_interact = true;
  return out;
}

Slot emit_stack_address(Decoder& decoder, std::int64_t offset) {
  const Slot out = decoder.scratch();
  Op& op = decoder.emit(vectorised<read_stack_address>(), out, {}, 0);
  op.kind = OpKind::kReadOfLaunch;
  op.immediate = offset;
  return out;
}

}  // namespace warpwatch::emulator
