// A kernel's own operations, with the slots that each reads and writes.
#pragma once

#include <cstdint>
#include <optional>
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
  /// The first so many are an address, a predicate, or the lanes that a warp function names.
  std::size_t deciding_reads = 0;
  StepId target = kNone, rejoin = kNone;
  /// What a thread that is here may yet read before it writes it.
  SlotSet live;

  bool goes_to_memory() const {
    return kind == OpKind::kLoad || kind == OpKind::kStore || kind == OpKind::kBlindAtomic ||
           kind == OpKind::kSum;
  }
};

/// Marks are left out, and so are the functions that it calls. The first step is the entry.
std::vector<Step> find_steps(const DecodedKernel& program);

/// The bytes of a kernel's arguments that may decide a branch, and those that may an address.
struct DecidingArguments {
  std::vector<StackRange> of_paths, of_addresses;
};

/// Nothing if a value from memory may, or if there is a step that only the interpreter knows.
std::optional<DecidingArguments> find_deciding_arguments(const DecodedKernel& program);

}  // namespace warpwatch::emulator
