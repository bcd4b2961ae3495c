// A kernel's own operations, with the slots that each reads and writes.
#pragma once

#include <cstdint>
#include <vector>

#include "capture/emulator/machine/program.hpp"

namespace warpwatch::emulator {

class SlotSet {
 public:
  SlotSet() = default;
  explicit SlotSet(std::size_t slots) : bits_(slots / 64 + 1) {}

  bool has(Slot slot) const { return (bits_[slot / 64] >> slot % 64 & 1) != 0; }
  void add(Slot slot) { bits_[slot / 64] |= std::uint64_t{1} << slot % 64; }
  void remove(Slot slot) { bits_[slot / 64] &= ~(std::uint64_t{1} << slot % 64); }
  void add(const SlotSet& other) {
    for (std::size_t at = 0; at < bits_.size(); ++at) bits_[at] |= other.bits_[at];
  }
  bool operator==(const SlotSet&) const = default;

 private:
  std::vector<std::uint64_t> bits_;
};

using StepId = std::uint32_t;

struct Step {
  const Op* op = nullptr;
  OpKind kind = OpKind::kOther;
  /// Word by word, in the order of the operands.
  std::vector<Slot> reads, writes;
  StepId target = kNone, rejoin = kNone;
  /// What a thread that is here may yet read before it writes it.
  SlotSet live;
};

/// Marks are left out, and so are the functions that it calls. The first step is the entry.
std::vector<Step> find_steps(const DecodedKernel& program);

}  // namespace warpwatch::emulator
