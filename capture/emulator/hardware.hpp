// The GPU that the emulator stands in for: an H100's limits, and times measured on one.
#pragma once

#include <cstdint>

#include "trace/setup.hpp"

namespace warpwatch::emulator {

/// SM clock cycles.
using Cycles = std::uint64_t;
/// Modelled time since the program's first CUDA call.
using Nanoseconds = std::int64_t;

namespace hardware {

inline constexpr const char* kName = "Emulated H100";
inline constexpr std::uint32_t kArchitecture = 90;
inline constexpr std::uint32_t kSmCount = 132;
/// That `--gpus` may ask for.
inline constexpr std::uint32_t kMostDevices = 16;
inline constexpr std::uint32_t kClockKhz = 1'980'000;
inline constexpr std::uint32_t kSchedulersPerSm = 4;
/// One for each direction, and one within the device.
inline constexpr std::uint32_t kCopyEngines = 3;
inline constexpr trace::DeviceLimits kLimits = {.threads_per_block = 1024,
                                                .block = {1024, 1024, 64},
                                                .grid = {0x7fffffff, 65535, 65535},
                                                .shared_bytes_per_block = 48 * 1024,
                                                .threads_per_sm = 2048,
                                                .blocks_per_sm = 32,
                                                .registers_per_sm = 65536,
                                                .shared_bytes_per_sm = 233472,
                                                .reserved_shared_bytes = 1024};
inline constexpr std::uint32_t kOptInSharedBytes = 232448;
inline constexpr std::uint32_t kBarriersPerBlock = 16;
inline constexpr std::uint64_t kL2Bytes = 50 << 20;
/// Less than an H100 has, since all of it must fit in the host's memory.
inline constexpr std::uint64_t kMemoryBytes = std::uint64_t{16} << 30;

inline constexpr Cycles kArithmeticLatency = 4;
inline constexpr Cycles kSpecialFunctionLatency = 18;
inline constexpr Cycles kShuffleLatency = 24;
inline constexpr Cycles kSharedLatency = 28, kCyclesPerPass = 2;
inline constexpr Cycles kL1Latency = 43, kL2Latency = 291, kDramLatency = 699;
/// What one SM can draw while all the others do the same.
inline constexpr Cycles kL2BytesPerCycle = 24, kDramBytesPerCycle = 11;

constexpr Cycles barrier_latency(std::uint32_t warps) { return 11 + 2 * warps; }

constexpr Nanoseconds to_nanoseconds(Cycles cycles) {
  return static_cast<Nanoseconds>(cycles * 1000 / (kClockKhz / 1000));
}
constexpr Cycles to_cycles(Nanoseconds time) {
  return static_cast<Cycles>(time) * (kClockKhz / 1000) / 1000;
}

}  // namespace hardware
}  // namespace warpwatch::emulator
