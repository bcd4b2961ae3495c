// Indices into the tables of a Trace.
#pragma once

#include <cstdint>

namespace warpwatch::trace {

using SiteId = std::uint32_t;
using RegionId = std::uint32_t;
using KernelId = std::uint32_t;
using LaunchId = std::uint32_t;
using CallId = std::uint32_t;
using StreamId = std::uint32_t;
/// A `cudaEvent_t`, numbered in order of creation.
using CudaEventId = std::uint32_t;

/// Stands for any of the above where there is none.
inline constexpr std::uint32_t kNone = 0xffffffff;

/// A line of the input file, counted from 1; 0 where none is known.
using Line = std::uint32_t;

/// Nanoseconds since the program's first CUDA call. Modelled on the emulator.
struct TimeSpan {
  std::int64_t start = 0, end = 0;

  constexpr std::int64_t duration() const { return end - start; }
  bool operator==(const TimeSpan&) const = default;
};

}  // namespace warpwatch::trace
