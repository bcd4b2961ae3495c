#include "capture/gpu/log_budget.hpp"

#include <algorithm>

namespace warpwatch::gpu {
namespace {

constexpr std::uint64_t kMostLoggedWarps = 2048;
constexpr std::uint64_t kLargestBlockLog = 64 << 20;
constexpr std::uint64_t kUsualCapacity = 4096, kMostCapacity = 131072, kLeastCapacity = 32;
constexpr std::uint64_t kLargestShare = 24 << 20;
constexpr std::uint64_t kSummaryRows = kWarpSummaryBytes / sizeof(Row);

}  // namespace

std::uint64_t LogShape::summaries_offset() const {
  return (symbol_count * sizeof(std::uint64_t) / sizeof(Row) + 1) * sizeof(Row);
}

std::uint64_t LogShape::log_offset(std::uint32_t slot, std::uint32_t warp) const {
  const std::uint64_t summary_rows = std::uint64_t{slots} * warps * kSummaryRows;
  const std::uint64_t earlier_rows = (std::uint64_t{slot} * warps + warp) * (capacity + kSpareRows);
  return summaries_offset() + (summary_rows + earlier_rows) * sizeof(Row);
}

LogShape shape_logs(const KernelPlan& plan, trace::Dim3 block, std::uint64_t wanted,
                    std::uint64_t room) {
  constexpr std::uint64_t kOverhead = kSpareRows + kSummaryRows;
  LogShape shape{.warps = trace::warps_in(block), .symbol_count = plan.symbols.size()};
  if (shape.warps == 0 || wanted == 0 || room < shape.bytes()) return shape;
  const std::uint64_t block_row = shape.warps * sizeof(Row);
  const std::uint64_t rows = (room - shape.bytes()) / block_row;
  if (rows < kLeastCapacity + kOverhead) return shape;
  wanted = std::min(wanted, kMostLoggedWarps / shape.warps);
  if (wanted == 0) return shape;

  const std::uint64_t share = std::max(rows / wanted, kUsualCapacity + kOverhead) - kOverhead;
  shape.capacity = std::min({plan.row_bound > 0 ? plan.row_bound : share, kMostCapacity,
                             kLargestBlockLog / block_row, rows - kOverhead});
  shape.slots = std::min(wanted, rows / (shape.capacity + kOverhead));
  return shape;
}

std::vector<std::uint32_t> slots_to_keep(const std::vector<std::uint64_t>& slot_bytes,
                                         std::uint64_t allowance) {
  for (auto count = static_cast<std::uint32_t>(slot_bytes.size()); count > 0;
       count = count * 7 / 8) {
    const std::uint64_t spread = spread_for(slot_bytes.size(), count);
    std::vector<std::uint32_t> kept;
    std::uint64_t bytes = 0;
    for (std::uint32_t at = 0; at < count; ++at) {
      kept.push_back(block_in_slot(spread, at));
      bytes += slot_bytes[kept.back()];
    }
    if (bytes <= allowance) return kept;
  }
  return {};
}

std::vector<std::uint32_t> TraceBudget::keep(trace::KernelId kernel,
                                             const std::vector<std::uint64_t>& slot_bytes,
                                             bool were_named) {
  if (slot_bytes.empty()) return {};
  const bool is_first = launches_[kernel]++ == 0;
  std::uint64_t allowance = std::min(kLargestShare, remaining_ / (is_first ? 4 : 16));
  if (is_first) {
    const std::uint64_t both_ends = slot_bytes.front() + slot_bytes.back();
    allowance = std::max(allowance, both_ends <= remaining_ / 2 ? both_ends : slot_bytes.front());
  }
  if (slot_bytes.front() <= remaining_ / 8) allowance = std::max(allowance, slot_bytes.front());
  if (were_named) allowance = remaining_;
  std::vector<std::uint32_t> kept = slots_to_keep(slot_bytes, std::min(allowance, remaining_));
  for (const std::uint32_t slot : kept) remaining_ -= slot_bytes[slot];
  return kept;
}

std::pair<std::uint64_t, std::uint64_t> Arena::find_largest_gap() const {
  std::pair<std::uint64_t, std::uint64_t> largest;
  std::uint64_t free_from = 0;
  for (const auto& [offset, bytes] : taken_) {
    if (offset - free_from > largest.second) largest = {free_from, offset - free_from};
    free_from = offset + bytes;
  }
  return largest;
}

std::uint64_t Arena::take(std::uint64_t bytes) {
  const std::uint64_t offset = find_largest_gap().first;
  taken_[offset] = bytes;
  return offset;
}

}  // namespace warpwatch::gpu
