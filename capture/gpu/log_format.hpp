// What probes write into GPU memory. The probe pass, the hooks and the decoder all follow this.
//
// Each thread appends records to a log of its own, through a cursor in a register. A warp's log is
// a run of rows, each with 8 bytes for every lane, so a converged warp's stores coalesce. A record
// is a tag, the clock and its site's payload, padded to whole rows. Rows are narrow because a
// logged block is slowed most by the bytes that it sends to L2.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "trace/site.hpp"
#include "trace/warp.hpp"

namespace warpwatch::gpu {

inline constexpr std::uint32_t kWordsPerRow = 2;
using Row = trace::PerLane<std::array<std::uint32_t, kWordsPerRow>>;

/// A record may start in a log's last row, so each log has this many to spare.
inline constexpr std::uint32_t kSpareRows = 7;

enum RecordWord : std::uint32_t { kTagWord, kClockWord, kPayloadWord };

/// A tag is a site, a barrier's id, the space of an access, and whether the lane's guard was false.
inline constexpr std::uint32_t kTagBarrierShift = 25, kTagSpaceShift = 29;
inline constexpr std::uint32_t kTagSiteMask = (1U << kTagBarrierShift) - 1;
inline constexpr std::uint32_t kTagGuardFalse = 1U << 31;
/// Follows the values of trace::Space.
inline constexpr std::uint32_t kLocalSpace = 3;

/// An access's payload is its address and then its planes; a warp function's is its planes.
inline constexpr std::uint32_t kAddressWords = 2;
/// An access through a texture or surface object has the handle and these coordinates in place of
/// an address, and then its values.
inline constexpr std::uint32_t kCoordinateWords = 4;
std::uint32_t record_rows(const trace::Site& site);

/// Written by each logged thread as it exits.
struct ThreadSummary {
  /// The capacity less the rows used; 0 or less once the log is full.
  std::int32_t room;
  /// With those that found the log full.
  std::uint32_t records;
  std::uint16_t warp_slot, sm;
  /// Only in a doomed launch, whose threads keep all this up to date as they go.
  trace::SiteId latest_site;
};

inline constexpr std::uint32_t kWarpSummaryBytes = trace::kWarpSize * sizeof(ThreadSummary);

/// Written by every block. `end` is a running maximum, so it must start in the past.
struct RawSpan {
  std::uint64_t start, end;
  std::uint32_t sm;
  std::array<std::uint32_t, 3> unused;
};

/// The argument appended to each launch. All zero records nothing.
struct ProbeArgument {
  /// RawSpan[span_count].
  std::uint64_t spans = 0, span_count = 0;
  /// One address for each of KernelPlan::symbols, written by the first thread of the grid.
  std::uint64_t symbols = 0;
  /// ThreadSummary[slots][warps][32].
  std::uint64_t summaries = 0;
  /// Row[slots][warps][capacity + kSpareRows].
  std::uint64_t logs = 0;
  /// Block b is in slot (2b * spread) >> 64, and is logged if it is the first one there.
  std::uint64_t spread = 0;
  std::uint32_t slots = 0;
  std::uint32_t capacity = 0;
  /// See Options::runs_named_blocks_only.
  std::uint64_t runs_named_blocks_only = 0;
  /// The screen's Board. A screened kernel that is given `symbols` reports them and does no more.
  std::uint64_t board = 0;
};

/// The `spread` that logs the first of `blocks`, the last, and an even choice between them.
std::uint64_t spread_for(std::uint64_t blocks, std::uint32_t slots);
trace::BlockIndex block_in_slot(std::uint64_t spread, std::uint32_t slot);

/// What the hooks need to know about a probed kernel.
struct KernelPlan {
  /// The most rows that one thread can need; 0 if it has a loop or a call.
  std::uint32_t row_bound = 0;
  /// The regions whose addresses it reports.
  std::vector<trace::RegionId> symbols;
  /// For the screen: the bytes of its narrowest access, or 0 if it has one that is not screened.
  std::uint32_t narrowest_access = 0;
};

inline constexpr std::string_view kPlanFile = "plan";
inline constexpr std::string_view kFatbinFile = "fatbin";

std::string encode_plans(const std::vector<KernelPlan>& plans);
std::vector<KernelPlan> decode_plans(std::string_view bytes);

/// One block's log as it was fetched from the GPU.
struct RawBlock {
  trace::LaunchId launch = 0;
  trace::BlockIndex block = 0;
  std::uint32_t capacity = 0;
  /// For every lane of every warp; those of lanes with no thread hold junk.
  std::vector<ThreadSummary> summaries;
  /// Warp after warp, each with as many rows as its busiest lane used.
  std::vector<Row> rows;

  std::uint32_t rows_of_lane(trace::WarpIndex warp, int lane) const;
  std::uint32_t rows_of_warp(trace::WarpIndex warp, trace::Dim3 shape) const;
};

std::string encode_block(const RawBlock& block);
RawBlock decode_block(std::string_view bytes);

}  // namespace warpwatch::gpu
