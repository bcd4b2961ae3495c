// How long a launch takes, and what limits it.
//
// Each part of the GPU needs some time for its share of the launch's work, and each wave of blocks
// needs some time for its slowest warp. These overlap, so the launch takes as long as the longest
// and a little of the others.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "analysis/time/figures.hpp"
#include "analysis/time/work.hpp"
#include "trace/trace.hpp"

namespace warpwatch::analysis {

enum class Limit : std::uint8_t {
  kIssue,
  kArithmetic,
  kTensorCores,
  kSharedMemory,
  kL1,
  kConstantMemory,
  kL2,
  kDram,
  kAtomics,
  kBlockLaunch,
  kLatency,
  kBarriers,
  kDelay,
  kLaunch,
};
/// As `--json` spells them.
inline constexpr auto kLimitNames = std::to_array<std::string_view>(
    {"issue", "arithmetic", "tensor-cores", "shared-memory", "l1-cache", "constant-memory",
     "l2-cache", "dram", "atomics", "block-launch", "latency", "barriers", "delay", "launch"});
constexpr std::string_view limit_name(Limit limit) {
  return kLimitNames[static_cast<std::size_t>(limit)];
}

struct LaunchShape {
  double blocks = 1, warps = 1;
  /// The blocks that fit on an SM.
  double fit = 1;

  /// The blocks that the busiest SM runs in all, and at once.
  double per_sm() const;
  double resident() const;
  double waves() const;
};
LaunchShape shape_of(const trace::Trace& trace, const trace::Launch& launch);

inline double to_nanoseconds(double cycles) { return 1000 * cycles / kH100.cycles_per_microsecond; }

struct Timing {
  double cycles = 0;
  /// The cycles that each would take by itself. Two that are one pipe give its time to the busier.
  std::array<double, kLimitNames.size()> needs{};
  Limit limit = Limit::kLaunch;
  double dram_bytes = 0;

  double& operator[](Limit which) { return needs[static_cast<std::size_t>(which)]; }
  double operator[](Limit which) const { return needs[static_cast<std::size_t>(which)]; }
  double nanoseconds() const { return to_nanoseconds(cycles); }
};

/// For a warm launch that has the GPU to itself.
Timing time_of(const Work& work, LaunchShape shape, const Figures& gpu = kH100);

/// How much of a limit some work takes up, in a unit that only serves to compare lines.
double load_on(Limit limit, const Work& work, const Figures& gpu = kH100);

double bytes_through_l2(const Work& work);

}  // namespace warpwatch::analysis
