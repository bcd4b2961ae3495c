// The loads, stores and atomics of a block in lockstep.
#pragma once

#include <optional>
#include <unordered_map>

#include "capture/emulator/lockstep/address_pattern.hpp"
#include "capture/emulator/lockstep/block_registers.hpp"
#include "capture/emulator/lockstep/conduct.hpp"
#include "capture/emulator/machine/block.hpp"
#include "trace/flow.hpp"

namespace warpwatch::emulator {

/// A step that goes to memory, with what it last found.
struct Access {
  const Step* step = nullptr;
  const BlockValue *lower = nullptr, *upper = nullptr;
  AddressPattern::Destination destination;

  // These hold while the addresses have this shape and the same threads are active.
  const Shape* shape = nullptr;
  std::uint64_t threads = 0;
  const AddressPattern* pattern = nullptr;
  /// The first active thread's address, from that of the block's first thread.
  std::uint32_t lead = 0;

  // These hold while that thread's address is from `least` to at most `room` above it.
  std::uint64_t least = 0, room = 0;
  Extent extent;
  /// Of the pattern and the array.
  std::uint64_t hash = 0;
  /// Of the values that it writes: 1 unless they are floats, 0 until that is known.
  std::uint8_t float_bytes = 0;

  /// That thread's.
  std::uint64_t address = 0;

  std::uint64_t offset() const { return address - extent.base; }
};

class BlockMemory {
 public:
  BlockMemory(const trace::Trace& trace, Block& block, BlockRegisters& registers,
              std::optional<trace::Cell> watched)
      : trace_(trace),
        block_(block),
        registers_(registers),
        watched_(watched.value_or(trace::Cell{})) {}

  void start(PendingWrites& writes, Conduct& conduct);
  void pass_barrier();

  enum class Result : std::uint8_t {
    kDone,
    /// It goes to the threads' own stacks or to the kernel's arguments, which its handler can do.
    kPrivate,
    /// The threads do not all go to one array; those of each warp may.
    kApart,
    /// The block must be interpreted, as after any fault.
    kGivenUp,
  };

  Access prepare(const Step& step);
  Result run(Access& access, const ThreadSet& active);

 private:
  std::uint32_t leading_word(Slot slot, const ThreadSet& active);
  bool has_one_word(Slot slot, const ThreadSet& active);
  void find_pattern(Access& access, const ThreadSet& active);
  Result find_extent(Access& access, const ThreadSet& active);
  bool touches_watched_cell(const Access& access) const;
  bool sign_global(const Access& access);

  void load(Access& access);
  bool store(const Access& access);
  bool hold_atomics(const Access& access);
  AddressPattern::Source values_of(const Step& step);

  const trace::Trace& trace_;
  Block& block_;
  BlockRegisters& registers_;
  /// It has no bytes if none is watched.
  const trace::Cell watched_;
  /// Of addresses that have a shape, by that, the threads and the width.
  std::unordered_map<std::uint64_t, AddressPattern> patterns_;
  AddressPattern unkept_pattern_;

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
