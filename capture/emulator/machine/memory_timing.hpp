// When the memory system answers a block's accesses.
#pragma once

#include <array>

#include "capture/emulator/hardware.hpp"
#include "capture/emulator/machine/memory.hpp"

namespace warpwatch::emulator {

/// Each kind of memory serves accesses one after another. The other blocks of the SM are taken to
/// do as this one does, so it has only its share of the throughput.
class MemoryTiming {
 public:
  explicit MemoryTiming(std::uint32_t blocks_per_sm = 1) : sharers_(blocks_per_sm) {}

  // Each gives the time at which the answer arrives.

  Cycles shared(Cycles now, std::uint32_t passes) {
    const Cycles start = serve(shared_free_, now, passes * sharers_);
    return start + hardware::kSharedLatency + passes * hardware::kCyclesPerPass;
  }

  Cycles global(Cycles now, const Extent& extent, std::uint64_t address, std::uint32_t sectors,
                bool is_cached) {
    constexpr std::uint64_t kLineBytes = 128, kSectorBytes = 32;
    const std::uint32_t line = address / kLineBytes;
    std::uint32_t& tag = l1_[(line ^ line >> 8) % l1_.size()];
    if (is_cached && tag == line) return now + hardware::kL1Latency + sectors / 4;
    tag = line;
    // An array stays in L2 only if it leaves room for a few more like it.
    const bool in_l2 = extent.bytes <= hardware::kL2Bytes / 4;
    const Cycles busy = sectors * kSectorBytes * sharers_ /
                        (in_l2 ? hardware::kL2BytesPerCycle : hardware::kDramBytesPerCycle);
    return serve(global_free_, now, busy) + (in_l2 ? hardware::kL2Latency : hardware::kDramLatency);
  }

  /// When the last access has left the SM.
  Cycles drained() const { return std::max(shared_free_, global_free_); }

 private:
  static Cycles serve(Cycles& free, Cycles now, Cycles busy) {
    const Cycles start = std::max(free, now);
    free = start + busy;
    return start;
  }

  Cycles sharers_, shared_free_ = 0, global_free_ = 0;
  /// The lines at which recent accesses began.
  std::array<std::uint32_t, 256> l1_{};
};

}  // namespace warpwatch::emulator
