#include "capture/gpu/log_format.hpp"

#include <algorithm>

#include "trace/codec.hpp"

namespace warpwatch::gpu {
namespace {

__extension__ using Wide = unsigned __int128;

std::uint64_t scaled_ratio_rounded_up(std::uint64_t numerator, std::uint64_t denominator) {
  return static_cast<std::uint64_t>(((Wide{numerator} << 63) + denominator - 1) / denominator);
}

}  // namespace

std::uint32_t record_rows(const trace::Site& site) {
  std::uint32_t words = kPayloadWord + site.plane_count();
  if (site.has_address()) {
    words += site.geometry == trace::Geometry::kNoTexture ? kAddressWords : 1 + kCoordinateWords;
  }
  return (words + kWordsPerRow - 1) / kWordsPerRow;
}

std::uint64_t spread_for(std::uint64_t blocks, std::uint32_t slots) {
  return slots < 2 ? 0 : scaled_ratio_rounded_up(slots - 1, blocks - 1);
}

trace::BlockIndex block_in_slot(std::uint64_t spread, std::uint32_t slot) {
  return slot == 0 ? 0 : scaled_ratio_rounded_up(slot, spread);
}

std::string encode_plans(const std::vector<KernelPlan>& plans) {
  ByteWriter writer;
  for (const KernelPlan& plan : plans) {
    writer.put(plan.row_bound);
    writer.put_array(plan.symbols);
    writer.put(plan.narrowest_access);
  }
  return writer.bytes();
}

std::vector<KernelPlan> decode_plans(std::string_view bytes) {
  std::vector<KernelPlan> plans;
  for (ByteReader reader(bytes); reader.remaining() > 0;) {
    plans.push_back({reader.get<std::uint32_t>(), reader.get_array<trace::RegionId>(),
                     reader.get<std::uint32_t>()});
  }
  return plans;
}

std::uint32_t RawBlock::rows_of_lane(trace::WarpIndex warp, int lane) const {
  // A wild store of the program's may have hit the summary.
  const std::int64_t used = std::int64_t{capacity} - summaries[warp * trace::kWarpSize + lane].room;
  return std::clamp<std::int64_t>(used, 0, capacity + kSpareRows);
}

std::uint32_t RawBlock::rows_of_warp(trace::WarpIndex warp, trace::Dim3 shape) const {
  std::uint32_t most = 0;
  for (const int lane : trace::Lanes{trace::lanes_in(shape, warp)}) {
    most = std::max(most, rows_of_lane(warp, lane));
  }
  return most;
}

std::string encode_block(const RawBlock& block) {
  ByteWriter writer;
  writer.put(block.launch);
  writer.put(block.block);
  writer.put(block.capacity);
  writer.put_array(block.summaries);
  writer.put_array(block.rows);
  return writer.bytes();
}

RawBlock decode_block(std::string_view bytes) {
  ByteReader reader(bytes);
  return {reader.get<trace::LaunchId>(), reader.get<trace::BlockIndex>(),
          reader.get<std::uint32_t>(), reader.get_array<ThreadSummary>(), reader.get_array<Row>()};
}

}  // namespace warpwatch::gpu
