#include "capture/emulator/lockstep/shapes.hpp"

#include <algorithm>

#include "capture/emulator/machine/launch.hpp"
#include "capture/emulator/machine/vectors.hpp"

namespace warpwatch::emulator {
namespace {

constexpr std::size_t kMostShapes = 2048;

/// Gives whether any offset is other than 0.
bool subtract_first(Column values, Register* offsets, std::uint32_t warps) {
  const std::uint32_t first = (*values.at)[0];
  std::uint32_t any = 0;
  for (std::uint32_t warp = 0; warp < warps; ++warp, values.advance()) {
#pragma GCC ivdep
    for (int lane = 0; lane < kWarpSize; ++lane) {
      any |= offsets[warp][lane] = (*values.at)[lane] - first;
    }
  }
  return any != 0;
}

/// Each lane has a hash of its own over the warps, so that the work goes in vectors.
void measure_offsets(Shape& shape) {
  constexpr std::uint64_t kLargeOdd = 0xd6e8feb86659fd93;
  std::int32_t lowest = 0, highest = 0;
  trace::PerLane<std::uint64_t> hashes{};
  for (const Register& offsets : shape.offsets) {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      lowest = std::min(lowest, static_cast<std::int32_t>(offsets[lane]));
      highest = std::max(highest, static_cast<std::int32_t>(offsets[lane]));
      hashes[lane] = hashes[lane] * kLargeOdd + offsets[lane];
    }
  }
  shape.lowest = lowest;
  shape.highest = highest;
  shape.hash = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    shape.hash += mix(hashes[lane] + (std::uint64_t(lane) << 40));
  }
}

}  // namespace

void measure(Shape& shape) {
  static const auto in_vectors = widely_vectorised<measure_offsets>();
  in_vectors(shape);
}

const Shape* Shapes::find(Column values, std::uint32_t warps) {
  static const auto subtract = widely_vectorised<subtract_first>();
  latest_.offsets.resize(warps);
  if (!subtract(values, latest_.offsets.data(), warps)) return &kFlat;
  measure(latest_);
  const auto known = known_.find(latest_.hash);
  if (known != known_.end()) return &known->second;
  return count() < kMostShapes ? &known_.emplace(latest_.hash, latest_).first->second : nullptr;
}

}  // namespace warpwatch::emulator
