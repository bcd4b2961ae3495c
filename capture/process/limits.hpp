// How much a user's program may take. docs/your-own-code.md lists these for users.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace warpwatch::capture {

/// Of each of its two streams, in the trace.
inline constexpr std::uint64_t kOutputKept = 16 << 20;
/// Of both together, before it is stopped.
inline constexpr std::uint64_t kMostOutput = 256 << 20;
inline constexpr std::uint64_t kLargestJournal = std::uint64_t{3} << 29;
inline constexpr std::chrono::minutes kLongestCompile{5};
inline constexpr std::uint64_t kMostCompilerMemory = std::uint64_t{8} << 30;

/// WARPWATCH_MEMORY_MB, else three quarters of what the machine or the container has.
std::uint64_t memory_limit();

/// WARPWATCH_CACHE_MB, else 1 GiB.
std::uint64_t cache_limit();

/// Such as "256 MiB".
std::string in_mebibytes(std::uint64_t bytes);

}  // namespace warpwatch::capture
