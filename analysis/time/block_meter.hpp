// Counts the work of one block from its log. No order of its warps changes the result.
#pragma once

#include <vector>

#include "analysis/time/code_plan.hpp"
#include "analysis/time/replay.hpp"

namespace warpwatch::analysis {

struct SiteTally {
  std::uint64_t visits = 0, lanes = 0;
  /// Of an access, in each space.
  std::uint64_t global_bytes = 0, shared_bytes = 0;
  /// Of a branch: the instructions that lanes sat out after it had split their warp.
  double idle = 0;
  /// Of a load: an array in global memory that it reads.
  trace::RegionId array = 0;
};

struct ArrayTally {
  trace::RegionId region = 0;
  std::int64_t lowest = 0, highest = 0;
  std::uint64_t read = 0;
};

/// An atomic's turns at one slice of L2.
struct QueueEntry {
  std::uint64_t slice = 0;
  std::uint32_t turns = 0, real_turns = 0, site = 0;
  bool retries = false;
};

/// Every block has its visits counted. A few also go on tape, which tells what a visit costs.
class BlockMeter {
 public:
  void start(const trace::Trace& trace, const CodePlan& plan, trace::Dim3 shape, bool is_taped);
  /// Takes the log whole, or piece by piece.
  void read(const trace::BlockLog& piece);

  struct WarpTally {
    double instructions = 0;
    std::uint64_t delay = 0, delayed_since = 0;
    std::uint32_t split = trace::kNone;
    /// The waiting loop that it is in, and the steps of it that it has been through.
    std::uint32_t loop = 0;
    std::uint64_t steps_seen = 0;
    bool is_delayed = false, is_skipped = false, is_taped = false;
  };

  trace::BlockIndex block = 0;
  std::vector<SiteTally> sites;
  std::vector<WarpTally> warps;
  std::vector<ArrayTally> arrays;
  std::vector<QueueEntry> queue;
  /// Empty unless it is taped.
  Tape tape;
  SiteSamples samples;

 private:
  void enter(WarpTally& warp, const trace::WarpEvent& event, std::uint32_t site);
  void count_access(const trace::BlockLog& log, const trace::WarpEvent& event, std::uint32_t site);
  void join_queue(const trace::BlockLog& log, const trace::WarpEvent& event, std::uint32_t site);
  void record(const trace::BlockLog& log, const trace::WarpEvent& event, std::uint32_t site);

  /// What an entry of the log's addresses last cost. Loops come back to theirs.
  struct KnownCost {
    trace::SiteId site = trace::kNone;
    trace::LaneMask mask = 0;
    SharedCost cost;
  };

  const trace::Trace* trace_ = nullptr;
  const CodePlan* plan_ = nullptr;
  /// For each warp and site, up to a few.
  std::vector<std::uint8_t> taped_visits_;
  std::vector<LineUse> lines_;
  std::vector<KnownCost> known_costs_;
};

}  // namespace warpwatch::analysis
