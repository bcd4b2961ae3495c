#include "analysis/flow/cell_uses.hpp"

#include <algorithm>
#include <tuple>

namespace warpwatch::analysis {

std::uint64_t most_followed_blocks(trace::Dim3 block) {
  constexpr std::uint64_t kMostThreads = 1 << 16, kMostBlocks = 256;
  return std::min(kMostThreads / std::max<std::uint64_t>(block.count(), 1), kMostBlocks);
}

std::uint8_t byte_written(const trace::BlockLog& log, const trace::Site& site,
                          const trace::WarpEvent& event, int lane, std::uint32_t nth) {
  const std::uint32_t first =
      event.planes + (site.kind == trace::SiteKind::kAtomic ? site.value_words() : 0);
  return log.planes[first + nth / 4][lane] >> 8 * (nth % 4);
}

void CellSurvey::inspect(const trace::BlockLog& log) {
  for (const trace::WarpEvent& event : log.events) {
    const trace::Site& site = trace_.site(event);
    if (!site.is_access()) continue;
    trace::LaneMask lanes = 0;
    for (int lane = 0; lane < trace::kWarpSize; ++lane) {
      lanes |= cell_.overlaps(log.address(event, lane), site.width) ? trace::lane_bit(lane) : 0;
    }
    lanes &= event.mask;
    if (lanes == 0) continue;
    const std::lock_guard lock(mutex_);
    if (site.kind != trace::SiteKind::kStore) readers_.insert(log.block);
    // Of lanes that store to one address the lowest wins, and atomics go in rising order.
    for (int nth = 0; nth < trace::kWarpSize && site.kind != trace::SiteKind::kLoad; ++nth) {
      const int lane = site.kind == trace::SiteKind::kStore ? trace::kWarpSize - 1 - nth : nth;
      if (trace::has_lane(lanes, lane)) note_write(log, event, lane);
    }
  }
}

void CellSurvey::note_write(const trace::BlockLog& log, const trace::WarpEvent& event, int lane) {
  const trace::Site& site = trace_.site(event);
  const bool is_failed_swap = site.kind == trace::SiteKind::kAtomic &&
                              site.atomic == trace::AtomicOp::kCompareAndSwap &&
                              log.value(site, event, lane) == log.new_value(site, event, lane);
  if (is_failed_swap) return;
  LastWrite& last = writers_[log.block];
  last.order = event.detail;
  last.thread = event.warp * trace::kWarpSize + lane;
  last.line = event.line;
  for (std::uint32_t byte = 0; byte < cell_.bytes; ++byte) {
    const std::int64_t nth = cell_.address.offset() + byte - log.address(event, lane).offset();
    if (nth < 0 || nth >= site.width) continue;
    last.bits &= ~(std::uint64_t{0xff} << 8 * byte);
    last.bits |= std::uint64_t{byte_written(log, site, event, lane, nth)} << 8 * byte;
    last.bytes |= 1U << byte;
  }
}

trace::CellUse CellSurvey::result(std::span<const trace::BlockSpan> spans) const {
  const std::uint64_t most = most_followed_blocks(trace_.launches[launch_].block);
  trace::CellUse use{launch_, cell_, readers_.size(), writers_.size()};
  for (const trace::BlockIndex block : readers_) {
    if (use.readers.size() < most) use.readers.push_back(block);
  }
  const auto last = std::ranges::max_element(writers_, {}, [&](const auto& writer) {
    return std::tuple(writer.second.order,
                      writer.first < spans.size() ? spans[writer.first].time.end : 0, writer.first);
  });
  if (last == writers_.end()) return use;
  use.writers = {last->first};
  for (const auto& [block, write] : writers_) {
    if (use.writers.size() < most && block != last->first) use.writers.push_back(block);
  }
  use.thread = last->second.thread;
  use.line = last->second.line;
  use.bits = last->second.bits;
  use.is_whole = last->second.bytes == (1U << cell_.bytes) - 1;
  return use;
}

}  // namespace warpwatch::analysis
