// Code of a kernel whose effects no log shows. The checks must allow for whatever it may have done.
#pragma once

#include <cstdint>
#include <string>

#include "base/line.hpp"

namespace warpwatch::trace {

/// A set of the kinds of memory below.
using Memories = std::uint8_t;
inline constexpr Memories kGlobalMemory = 1, kSharedMemory = 2;
/// The shared memory of the other blocks of a cluster.
inline constexpr Memories kClusterMemory = 4;
/// The CUDA arrays behind textures and surfaces, which no pointer reaches.
inline constexpr Memories kImageMemory = 8;
inline constexpr Memories kAnyMemory = 15;

/// The farthest threads whose accesses something can order.
enum class Reach : std::uint8_t { kNobody, kBlock, kCluster, kDevice };

struct Effects {
  Memories reads = 0, writes = 0;
  Reach orders = Reach::kNobody;

  bool operator==(const Effects&) const = default;
};

inline constexpr Effects kAnyEffects{kAnyMemory, kAnyMemory, Reach::kDevice};

enum class UnloggedKind : std::uint8_t {
  kInstruction,  ///< It is in the kernel, but has no probe.
  kFallback,     ///< The device's own build has this instruction, and the one that ran has not.
  kOtherSource,  ///< The preprocessor gives the device's own build another text on this line.
  kOwnArray,     ///< The line indexes an array of the thread's own.
};

struct Unlogged {
  UnloggedKind kind = UnloggedKind::kInstruction;
  /// 0 in a library's kernel.
  Line line = 0;
  /// Such as "cp.async" or "ld.shared::cluster"; a function's name for a call.
  std::string name;
  Effects effects;
  /// Of the kernel's module; 0 for what is not in the build that ran.
  std::uint32_t ptx_line = 0;

  bool operator==(const Unlogged&) const = default;
};

}  // namespace warpwatch::trace
