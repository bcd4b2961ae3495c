#include "capture/emulator/grid/originals.hpp"

#include <algorithm>

namespace warpwatch::emulator {
namespace {

/// That many accesses take some 150 megabytes.
constexpr std::size_t kMostAccesses = 1 << 21, kMostOriginals = 512, kMostCounted = 1 << 14;

}  // namespace

void OriginalWithCounts::take_from(const BatchEntry& entry, const analysis::BlockSummary& summary,
                                   const analysis::BlockMeter& counts) {
  if (!analysis::OriginalBlock::can_be_made_of(summary)) return;
  checked = analysis::OriginalBlock::make(summary, entry.conduct.anchors);
  events = entry.events;
  meter.sites = counts.sites;
  meter.warps = counts.warps;
  meter.arrays = counts.arrays;
  meter.queue = counts.queue;
}

void OriginalWithCounts::move_meter_to(const analysis::RepeatedBlock& block) {
  meter.block = block.name.block;
  for (analysis::ArrayTally& array : meter.arrays) {
    analysis::ByteRange bytes;
    for (std::uint32_t at = 0; at < block.anchors.size(); ++at) {
      if (block.anchors[at].region != array.region) continue;
      bytes = hull(bytes, checked->outer_bytes[at].shifted(block.shift(at)));
    }
    array.lowest = static_cast<std::int64_t>(bytes.begin);
    array.highest = static_cast<std::int64_t>(bytes.end);
  }
}

void Originals::size_up(const analysis::BlockSummary& first) {
  room_ = std::clamp<std::size_t>(kMostAccesses / (first.global_accesses.size() + 1), 2,
                                  kMostOriginals);
}

void Originals::count(std::uint64_t signature) {
  if (counts_.size() == kMostCounted) counts_.clear();
  ++counts_[signature];
}

}  // namespace warpwatch::emulator
