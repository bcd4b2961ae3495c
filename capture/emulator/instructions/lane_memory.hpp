// Memory as one thread sees it, through generic addresses. This is the slow way, for any access.
#pragma once

#include <cstdint>

#include "capture/emulator/machine/block.hpp"

namespace warpwatch::emulator {

/// Where an address of the local window lies on the stack, whichever array it was made from.
inline std::int64_t stack_offset(std::uint64_t address) {
  return static_cast<std::int64_t>((address + kOwnArraySpacing / 2) % kOwnArraySpacing) -
         kOwnArraySpacing / 2;
}

/// Whether it is on the stack, and within its array.
bool is_on_stack(Warp& warp, std::uint64_t address, std::uint32_t bytes);

class LaneMemory {
 public:
  LaneMemory(Warp& warp, int lane) : warp_(warp), lane_(lane) {}

  // An access that faults moves nothing.
  Fault read(std::uint64_t address, void* to, std::uint32_t bytes) const;
  Fault write(std::uint64_t address, const void* from, std::uint32_t bytes) const;

  /// 0 where it cannot be read.
  std::uint64_t number(std::uint64_t address, std::uint32_t bytes) const {
    std::uint64_t value = 0;
    read(address, &value, bytes);
    return value;
  }

 private:
  /// Where a byte of the stack lies among the words of all lanes.
  std::uint8_t& stack_byte(std::uint64_t address) const;
  Fault check(std::uint64_t address, std::uint32_t bytes) const;

  Warp& warp_;
  int lane_;
};

/// The generic address that an access operation has in its first two inputs.
inline std::uint64_t address_of(const Warp& warp, const Op& op, int lane) {
  const std::uint64_t base = std::uint64_t{warp.in(op.in[1])[lane]} << 32 | warp.in(op.in[0])[lane];
  // The base of `a[i + 1]` lies just below the stack for an `i` of -1, which has wrapped round.
  if (is_in_window(base, kLocalWindow)) {
    return kLocalWindow | static_cast<std::uint32_t>(base + op.immediate);
  }
  return base + op.immediate;
}

/// Logs an access with its values, for the lanes that are not on their stacks, and notes a fault.
/// Gives the event, or null if there is none.
trace::WarpEvent* record_scattered(Warp& warp, const Op& op, std::span<const Plane> values);

/// Fails the launch for a lane whose access faulted. True if no event or finding will show it.
bool note_access_fault(Warp& warp, const Op& op, int lane, std::uint64_t address, Fault fault);

}  // namespace warpwatch::emulator
