#include "capture/gpu/probe_frame.hpp"

#include <array>
#include <cstddef>

#include "capture/gpu/log_format.hpp"
#include "capture/gpu/ptx_text.hpp"

namespace warpwatch::gpu {
namespace {

constexpr std::string_view kProbeParameter = "warpwatch_probe";

struct StateField {
  std::string_view type, name;
  int offset;
};

constexpr std::array<StateField, 5> kState = {{{"u64", "%ww_cursor", 0},
                                               {"u64", "%ww_summary", 8},
                                               {"u64", "%ww_span", 16},
                                               {"u32", "%ww_room", 24},
                                               {"u32", "%ww_records", 28}}};

void load_argument(PtxText& emit, std::string_view type, std::string_view into,
                   std::size_t offset) {
  emit("ld.param.", type, " ", into, ", [", kProbeParameter, "+", offset, "]");
}

/// Leaves the thread's linear number in %ww_thread, its block's in %ww_block and the warps of a
/// block in %ww_warps.
void find_position(PtxText& emit) {
  const auto read = [&](std::string_view first, std::string_view second) {
    emit("mov.u32 %ww_w0, ", first);
    emit("mov.u32 %ww_w1, ", second);
  };
  emit("mov.u32 %ww_thread, %tid.z");
  emit("mov.u32 %ww_warps, %ntid.z");
  emit("mov.u32 %ww_w0, %ctaid.z");
  emit("cvt.u64.u32 %ww_block, %ww_w0");
  for (const std::string_view axis : {"y", "x"}) {
    read(join("%ntid.", axis), join("%tid.", axis));
    emit("mad.lo.u32 %ww_thread, %ww_thread, %ww_w0, %ww_w1");
    emit("mul.lo.u32 %ww_warps, %ww_warps, %ww_w0");
    read(join("%nctaid.", axis), join("%ctaid.", axis));
    emit("cvt.u64.u32 %ww_d0, %ww_w0");
    emit("cvt.u64.u32 %ww_d1, %ww_w1");
    emit("mad.lo.u64 %ww_block, %ww_block, %ww_d0, %ww_d1");
  }
  emit("add.u32 %ww_warps, %ww_warps, 31");
  emit("shr.u32 %ww_warps, %ww_warps, 5");
}

void start_span(PtxText& emit) {
  load_argument(emit, "u64", "%ww_d0", offsetof(ProbeArgument, spans));
  load_argument(emit, "u64", "%ww_d1", offsetof(ProbeArgument, span_count));
  emit("setp.lt.u64 %ww_p, %ww_block, %ww_d1");
  emit("mad.lo.u64 %ww_d0, %ww_block, ", sizeof(RawSpan), ", %ww_d0");
  emit("selp.u64 %ww_span, %ww_d0, 0, %ww_p");
  emit("setp.eq.and.u32 %ww_p, %ww_thread, 0, %ww_p");
  emit("mov.u64 %ww_d0, %globaltimer");
  emit("mov.u32 %ww_w0, %smid");
  emit("@%ww_p st.global.u64 [%ww_span+", offsetof(RawSpan, start), "], %ww_d0");
  emit("@%ww_p st.global.u32 [%ww_span+", offsetof(RawSpan, sm), "], %ww_w0");
}

void report_symbols(PtxText& emit, const std::vector<const ptx::Variable*>& symbols) {
  load_argument(emit, "u64", "%ww_d0", offsetof(ProbeArgument, symbols));
  emit("setp.ne.u64 %ww_p, %ww_d0, 0");
  emit("setp.eq.and.u64 %ww_p, %ww_block, 0, %ww_p");
  emit("setp.eq.and.u32 %ww_p, %ww_thread, 0, %ww_p");
  for (std::size_t at = 0; at < symbols.size(); ++at) {
    if (symbols[at]->name == ptx::kGroupScratch) {
      emit("mov.u32 %ww_w0, ", ptx::kGroupScratch);
      emit("cvt.u64.u32 %ww_d1, %ww_w0");
    } else {
      emit("mov.u64 %ww_d1, ", symbols[at]->name);
    }
    emit("@%ww_p st.global.u64 [%ww_d0+", at * sizeof(std::uint64_t), "], %ww_d1");
  }
}

/// Leaves the block's slot in %ww_w0, and in %ww_p whether it is logged.
void find_slot(PtxText& emit, const std::vector<trace::BlockIndex>& named_blocks) {
  if (named_blocks.empty()) {
    load_argument(emit, "u64", "%ww_d0", offsetof(ProbeArgument, spread));
    emit("shl.b64 %ww_d1, %ww_block, 1");
    emit("mul.hi.u64 %ww_d2, %ww_d1, %ww_d0");
    emit("sub.u64 %ww_d1, %ww_d1, 2");
    emit("mul.hi.u64 %ww_d1, %ww_d1, %ww_d0");
    emit("setp.ne.u64 %ww_p, %ww_d1, %ww_d2");
    emit("setp.eq.or.u64 %ww_p, %ww_block, 0, %ww_p");
    emit("cvt.u32.u64 %ww_w0, %ww_d2");
    emit("selp.u32 %ww_w0, %ww_w0, 0xffffffff, %ww_p");
  } else {
    emit("mov.u32 %ww_w0, 0xffffffff");
    for (std::size_t slot = 0; slot < named_blocks.size(); ++slot) {
      emit("setp.eq.u64 %ww_p, %ww_block, ", named_blocks[slot]);
      emit("selp.u32 %ww_w0, ", slot, ", %ww_w0, %ww_p");
    }
  }
  load_argument(emit, "u32", "%ww_w1", offsetof(ProbeArgument, slots));
  emit("setp.lt.u32 %ww_p, %ww_w0, %ww_w1");
}

void find_log(PtxText& emit) {
  emit("shr.u32 %ww_w1, %ww_thread, 5");
  emit("mad.lo.u32 %ww_w0, %ww_w0, %ww_warps, %ww_w1");
  emit("and.b32 %ww_w1, %ww_thread, 31");
  emit("mul.wide.u32 %ww_d1, %ww_w1, ", sizeof(Row::value_type));

  load_argument(emit, "u64", "%ww_d0", offsetof(ProbeArgument, summaries));
  emit("mad.wide.u32 %ww_d0, %ww_w1, ", sizeof(ThreadSummary), ", %ww_d0");
  emit("mad.wide.u32 %ww_d0, %ww_w0, ", kWarpSummaryBytes, ", %ww_d0");
  emit("selp.u64 %ww_summary, %ww_d0, 0, %ww_p");

  load_argument(emit, "u64", "%ww_d0", offsetof(ProbeArgument, logs));
  load_argument(emit, "u32", "%ww_w1", offsetof(ProbeArgument, capacity));
  emit("selp.u32 %ww_room, %ww_w1, 0, %ww_p");
  emit("mad.lo.u32 %ww_w1, %ww_w1, ", sizeof(Row), ", ", kSpareRows * sizeof(Row));
  emit("add.u64 %ww_d0, %ww_d0, %ww_d1");
  emit("mad.wide.u32 %ww_cursor, %ww_w0, %ww_w1, %ww_d0");
  emit("mov.u32 %ww_records, 0");

  emit("mov.u32 %ww_w0, %warpid");
  emit("mov.u32 %ww_w1, %smid");
  emit("mad.lo.u32 %ww_w0, %ww_w1, 65536, %ww_w0");
  emit("@%ww_p st.global.u32 [%ww_summary+", offsetof(ThreadSummary, warp_slot), "], %ww_w0");
}

}  // namespace

std::string kernel_parameter() {
  return join(".param .align 8 .b8 ", kProbeParameter, "[", sizeof(ProbeArgument), "]");
}

std::string function_parameter(std::string_view name) { return join(".param .b64 ", name); }

std::string probe_registers() {
  PtxText emit{"\n\t"};
  emit(".reg .b64 %ww_cursor, %ww_summary, %ww_span, %ww_state, %ww_block, %ww_d<4>");
  emit(".reg .b32 %ww_room, %ww_records, %ww_thread, %ww_warps, %ww_w<16>, %ww_r<4>");
  emit(".reg .b32 %ww_held<", kMostLoadsHeld * (kPayloadWord + kAddressWords), ">");
  emit(".reg .b16 %ww_h<4>");
  emit(".reg .pred %ww_p, %ww_q, %ww_guard");
  return emit.text;
}

std::string locate(const std::vector<const ptx::Variable*>& symbols) {
  PtxText emit;
  find_position(emit);
  report_symbols(emit, symbols);
  return emit.text;
}

std::string load_screen_board(std::string_view into) {
  PtxText emit;
  load_argument(emit, "u64", into, offsetof(ProbeArgument, board));
  return emit.text;
}

std::string open_log(const std::vector<const ptx::Variable*>& symbols,
                     const std::vector<trace::BlockIndex>& named_blocks) {
  PtxText emit{locate(symbols)};
  start_span(emit);
  find_slot(emit, named_blocks);
  find_log(emit);
  return emit.text;
}

std::string close_log() {
  PtxText emit;
  emit("setp.ne.and.u64 %ww_p, %ww_summary, 0, %ww_guard");
  emit("@%ww_p st.global.v2.u32 [%ww_summary], {%ww_room, %ww_records}");
  // The lowest of the lanes that leave speaks for them all.
  emit("activemask.b32 %ww_w0");
  emit("vote.sync.ballot.b32 %ww_w0, %ww_guard, %ww_w0");
  emit("mov.u32 %ww_w1, %lanemask_lt");
  emit("and.b32 %ww_w0, %ww_w0, %ww_w1");
  emit("setp.eq.and.u32 %ww_p, %ww_w0, 0, %ww_guard");
  emit("setp.ne.and.u64 %ww_p, %ww_span, 0, %ww_p");
  emit("mov.u64 %ww_d0, %globaltimer");
  emit("@%ww_p red.global.max.u64 [%ww_span+", offsetof(RawSpan, end), "], %ww_d0");
  return emit.text;
}

std::string leave_if_unwanted() {
  PtxText emit;
  load_argument(emit, "u64", "%ww_d0", offsetof(ProbeArgument, runs_named_blocks_only));
  emit("setp.ne.u64 %ww_p, %ww_d0, 0");
  emit("setp.eq.and.u64 %ww_p, %ww_summary, 0, %ww_p");
  emit("@%ww_p exit");
  return emit.text;
}

std::string publish_log(trace::SiteId id, const trace::Site& site) {
  PtxText emit;
  emit("setp.ne.u64 %ww_p, %ww_summary, 0");
  emit("@%ww_p membar.sys");
  emit("@%ww_p st.volatile.global.v2.u32 [%ww_summary], {%ww_room, %ww_records}");
  // A library's function has no line to show.
  if (site.line != 0 || site.kind == trace::SiteKind::kExit) {
    emit("@%ww_p st.volatile.global.u32 [%ww_summary+", offsetof(ThreadSummary, latest_site), "], ",
         id);
  }
  emit("@%ww_p membar.sys");
  return emit.text;
}

std::string undone_after(std::string_view probes) {
  PtxText keep, restore;
  for (const auto& [type, name, offset] : kState) {
    keep(".reg .", type, " ", name, "_before");
    keep("mov.", type, " ", name, "_before, ", name);
    restore("mov.", type, " ", name, ", ", name, "_before");
  }
  return join("{\n\t", keep.text, probes, restore.text, "}\n\t");
}

std::string make_state_place(std::uint32_t bytes) {
  PtxText emit;
  emit(".local .align 8 .b8 ", kStateParameter, "[", bytes, "]");
  emit("mov.u64 %ww_state, ", kStateParameter);
  return emit.text;
}

std::string receive_state() {
  PtxText emit;
  emit("ld.param.u64 %ww_state, [", kStateParameter, "]");
  return emit.text;
}

std::string store_state() {
  PtxText emit;
  for (const auto& [type, name, offset] : kState) {
    emit("st.local.", type, " [%ww_state+", offset, "], ", name);
  }
  return emit.text;
}

std::string load_state() {
  PtxText emit;
  for (const auto& [type, name, offset] : kState) {
    emit("ld.local.", type, " ", name, ", [%ww_state+", offset, "]");
  }
  return emit.text;
}

}  // namespace warpwatch::gpu
