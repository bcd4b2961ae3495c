// The loads, stores and atomics of a block in lockstep.
#pragma once

#include <unordered_map>

#include "capture/emulator/lockstep/address_pattern.hpp"
#include "capture/emulator/lockstep/block_registers.hpp"
#include "capture/emulator/lockstep/conduct.hpp"
#include "capture/emulator/machine/block.hpp"

namespace warpwatch::emulator {

/// What an access step last found.
struct AccessMemo {
  const Shape* addresses = nullptr;
  const AddressPattern* pattern = nullptr;
  /// The first active thread's address, from that of the block's first thread.
  std::uint32_t lead = 0;
  Extent extent;
  std::uint64_t offset = 0;
  /// Of the values that it writes: 1 unless they are floats, 0 until that is known.
  std::uint8_t float_bytes = 0;
};

class BlockMemory {
 public:
  BlockMemory(const trace::Trace& trace, Block& block, BlockRegisters& registers)
      : trace_(trace), block_(block), registers_(registers) {}

  void start(PendingWrites& writes, Conduct& conduct);
  void pass_barrier();

  /// Whether the first active thread goes to its own stack, or to the kernel's arguments.
  bool is_private(const Step& step, const ThreadSet& active);
  /// False if the block must be interpreted, as after any fault.
  bool access(const Step& step, const ThreadSet& active, AccessMemo& memo);

 private:
  std::uint32_t leading_word(Slot slot, const ThreadSet& active);
  const AddressPattern* find_pattern(const Step& step, const ThreadSet& active, AccessMemo& memo);
  bool has_one_upper_word(Slot slot, const ThreadSet& active);
  void sign_global(trace::RegionId region, std::uint64_t offset);

  void load(const Step& step, const AddressPattern& pattern, const AccessMemo& memo);
  bool store(const Step& step, const AddressPattern& pattern, const AccessMemo& memo);
  bool hold_atomics(const Step& step, const AddressPattern& pattern, const AccessMemo& memo);

  const trace::Trace& trace_;
  Block& block_;
  BlockRegisters& registers_;
  /// Of addresses that have a shape, by that, the threads and the width.
  std::unordered_map<std::uint64_t, AddressPattern> patterns_;
  AddressPattern passing_;

  // Of the block in progress.
  PendingWrites* writes_ = nullptr;
  Conduct* conduct_ = nullptr;
  std::uint32_t interval_ = 0;
  std::size_t first_anchor_ = 0;
  /// One bit for each region, modulo 64.
  std::uint64_t plain_regions_ = 0, atomic_regions_ = 0;
  ThreadSet atomic_threads_;
  bool has_only_sums_ = true, atomics_keep_order_ = true;
};

}  // namespace warpwatch::emulator
