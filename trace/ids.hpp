// Indices into the tables of a Trace.
#pragma once

#include <cstdint>

#include "base/line.hpp"

namespace warpwatch::trace {

using PlaceId = std::uint32_t;
using ModuleId = std::uint32_t;
using DeviceId = std::uint32_t;
using SiteId = std::uint32_t;
using RegionId = std::uint32_t;
using KernelId = std::uint32_t;
using LaunchId = std::uint32_t;
using CallId = std::uint32_t;
using StreamId = std::uint32_t;
using TextureId = std::uint32_t;
/// A `cudaEvent_t`, numbered in order of creation.
using CudaEventId = std::uint32_t;

/// Stands for any of the above where there is none.
inline constexpr std::uint32_t kNone = 0xffffffff;

/// Nanoseconds since the program's first CUDA call. Modelled on the emulator.
struct TimeSpan {
  std::int64_t start = 0, end = 0;

  constexpr std::int64_t duration() const { return end - start; }
  bool operator==(const TimeSpan&) const = default;
};

}  // namespace warpwatch::trace
