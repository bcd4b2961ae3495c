// The checked blocks of a launch that others may repeat, by their signatures.
#pragma once

#include <memory>
#include <unordered_map>

#include "analysis/time/block_meter.hpp"
#include "capture/emulator/grid/batch_entry.hpp"

namespace warpwatch::emulator {

struct OriginalWithCounts {
  /// Null if it showed more than costs: then every block like it needs checks of its own.
  std::unique_ptr<analysis::OriginalBlock> checked;
  analysis::BlockMeter meter;
  std::uint64_t events = 0;

  void take_from(const BatchEntry& entry, const analysis::BlockSummary& summary,
                 const analysis::BlockMeter& counts);
  /// Makes `meter` that of a block that repeats this one.
  void move_meter_to(const analysis::RepeatedBlock& block);
};

class Originals {
 public:
  /// Null if no block with this signature has been taken.
  OriginalWithCounts* find(std::uint64_t signature) {
    const auto found = originals_.find(signature);
    return found == originals_.end() ? nullptr : &found->second;
  }
  /// Gives a place to fill, or null if there is no more room.
  OriginalWithCounts* add(std::uint64_t signature) {
    return originals_.size() < room_ ? &originals_[signature] : nullptr;
  }
  /// Bounds their memory, going by the first.
  void size_up(const analysis::BlockSummary& first);

  /// A signature is worth an original only if it comes twice.
  void count(std::uint64_t signature);
  bool has_come_twice(std::uint64_t signature) const {
    const auto found = counts_.find(signature);
    return found != counts_.end() && found->second > 1;
  }

 private:
  std::unordered_map<std::uint64_t, OriginalWithCounts> originals_;
  std::unordered_map<std::uint64_t, std::uint32_t> counts_;
  std::size_t room_ = 0;
};

}  // namespace warpwatch::emulator
