// The device's address space. Every access is looked up here, so a wild pointer reaches nothing.
//
// Arrays lie far apart, in shared memory too, so that an index out of bounds still tells which
// array it meant. No address is ever given out twice, which does the same for freed memory.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>

#include "trace/memory.hpp"

namespace warpwatch::emulator {

/// What fresh memory holds: -842150451 as an int, -431602080 as a float.
inline constexpr std::uint8_t kJunkByte = 0xcd;
inline constexpr std::uint32_t kJunkWord = 0x01010101U * kJunkByte;

// The generic address of byte 0 of each state space, which spans 4 GiB.
inline constexpr std::uint64_t kSharedWindow = 0x1001'0000'0000;
inline constexpr std::uint64_t kLocalWindow = 0x1002'0000'0000;
inline constexpr std::uint64_t kArgumentWindow = 0x1003'0000'0000;
inline constexpr std::uint64_t kFunctionWindow = 0x1004'0000'0000;

constexpr bool is_in_window(std::uint64_t address, std::uint64_t window) {
  return address >> 32 == window >> 32;
}

/// Pinned memory is mapped at its device address, and the thread sanitizer allows only low ones.
#ifdef __SANITIZE_THREAD__
inline constexpr std::uint64_t kFirstAllocation = 0x10'0000'0000;
#else
inline constexpr std::uint64_t kFirstAllocation = 0x2000'0000'0000;
#endif

inline constexpr std::uint32_t kSharedArraySpacing = 1 << 20;

/// The address in shared space of a kernel's nth array. Its banks are those of `offset`.
constexpr std::uint32_t shared_address(std::uint32_t nth, std::uint32_t offset) {
  return (nth + 1) * kSharedArraySpacing + offset;
}

/// The shared memory of another block of the cluster lies this far up, times its rank plus one.
inline constexpr std::uint32_t kPeerSpacing = 1 << 27;
/// A pointer into a thread's nth own array lies this far above the stack, times n plus one.
inline constexpr std::uint32_t kOwnArraySpacing = 1 << 20, kMostOwnArrays = 4000;

/// Addresses that belong to one region, and the host's bytes behind them.
struct Extent {
  std::uint64_t base = 0;
  /// 0 once it is freed.
  std::uint64_t bytes = 0;
  std::uint8_t* data = nullptr;
  trace::RegionId region = trace::unmapped_region(trace::Space::kGlobal);
  trace::Space space = trace::Space::kGlobal;

  bool holds(std::uint64_t address, std::uint64_t count) const {
    return count <= bytes && address - base <= bytes - count;
  }
  std::uint8_t* at(std::uint64_t address) const { return data + (address - base); }
  trace::Address name(std::uint64_t address) const {
    return {region, static_cast<std::int64_t>(address - base)};
  }
};

class Allocation {
 public:
  Extent extent;
  trace::RegionKind kind = trace::RegionKind::kDevice;
  /// The program's own memory, which it registered.
  bool borrowed = false;
  bool freed = false;
  std::uint32_t flags = 0;
  trace::DeviceId device = 0;

  bool is_host_visible() const {
    return kind == trace::RegionKind::kPinned || kind == trace::RegionKind::kManaged;
  }

  /// Fills it with junk, unless that was done. Memory that is never used so costs nothing.
  void prepare() const;
  /// Spares it the junk, because all of it is about to be written.
  void skip_junk() const;

 private:
  mutable std::once_flag prepared_;
};

class DeviceMemory {
 public:
  DeviceMemory() = default;
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  ~DeviceMemory();

  /// Null if there is not that much. The host can reach pinned and managed memory at its address.
  Allocation* allocate(std::uint64_t bytes, trace::RegionKind kind, trace::RegionId region,
                       trace::Space space = trace::Space::kGlobal, trace::DeviceId device = 0);
  Allocation& borrow(void* data, std::uint64_t bytes, trace::RegionId region);
  void free(Allocation& allocation);

  /// The live allocation that holds an address.
  Allocation* find(std::uint64_t address);
  /// The allocation that an address was most likely meant for, if any, freed ones included.
  const Allocation* nearest(std::uint64_t address) const;

  std::map<std::uint64_t, Allocation>& allocations() { return allocations_; }
  std::uint64_t bytes_in_use(trace::DeviceId device) { return device_bytes_[device]; }

 private:
  std::uint64_t reserve_addresses(std::uint64_t bytes);

  std::map<std::uint64_t, Allocation> allocations_;
  std::uint64_t next_address_ = kFirstAllocation;
  std::map<trace::DeviceId, std::uint64_t> device_bytes_;
};

}  // namespace warpwatch::emulator
