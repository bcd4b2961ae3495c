// For each kernel of a run: its time, what limits it, and why.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/models/occupancy.hpp"
#include "analysis/time/time_model.hpp"

namespace warpwatch::analysis {

/// What keeps the limiting part of the GPU busy.
enum class Reason : std::uint8_t {
  kPlain,
  kScattered,
  kFetchedAgain,
  kStreaming,
  kOwnArrays,
  kSpills,
  kBankConflicts,
  kSharedAtomics,
  kShuffles,
  kIdleLanes,
  kDoubles,
  kIntegers,
  kSpecialFunctions,
  kFewBlocks,
};

struct Explanation {
  Reason reason = Reason::kPlain;
  /// Where most of that happens.
  Line line = 0;
  /// The figure that proves it, such as how often each value of the array is fetched.
  double figure = 0;
  std::string array;
};

/// The launches of a kernel that have one grid and one block.
struct ShapeProfile {
  /// The one with the median time.
  trace::LaunchId launch = 0;
  std::size_t launches = 0;
  double nanoseconds = 0;
};

/// Its figures are those of one launch, the one with the median time.
struct KernelProfile {
  std::string name;
  trace::LaunchId launch = 0;
  std::size_t launches = 0;
  double nanoseconds = 0;
  std::vector<ShapeProfile> shapes;
  std::uint32_t registers = 0, spill_bytes = 0, sms_used = 0;
  Occupancy occupancy;
  LaunchShape shape;

  /// The rest is empty for a launch that has no log.
  bool is_counted = false;
  /// No block's log reached the block's end, so the counts are too low.
  bool is_cut_short = false;
  Work work;
  Timing timing;
  Explanation why;
  /// Of the work at the limit. They add up to 1.
  std::map<Line, double> line_shares;

  bool is_known() const { return is_counted && !is_cut_short; }
  double l2_bytes() const { return bytes_through_l2(work); }
  /// For each byte that threads ask of global memory.
  double flops_per_byte() const;
};

struct Profile {
  /// Otherwise the times are the model's.
  bool is_measured = false;
  /// In the order of their first launch.
  std::vector<KernelProfile> kernels;
};

/// Times that probes have stretched are never given: the model's stand in for them.
Profile make_profile(const trace::Trace& trace);

/// Keeps in a GPU's trace how long each launch took in another run, which had no probes. Changes
/// nothing, and gives false, if that run made other launches.
bool add_unprobed_times(trace::Trace& trace, const trace::Trace& unprobed);

/// Keeps in a GPU's trace what the emulator counted of the same launches, as far as both made them.
/// The emulator counts as it runs, so no block is too long for it.
void add_emulated_counts(trace::Trace& trace, const trace::Trace& emulated);

}  // namespace warpwatch::analysis
