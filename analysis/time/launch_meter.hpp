// Adds up the blocks of a launch to the counts that its time follows from.
#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "analysis/time/block_meter.hpp"

namespace warpwatch::analysis {

class LaunchMeter {
 public:
  LaunchMeter(const trace::Trace& trace, const CodePlan& plan, trace::LaunchId launch);

  /// The first block goes on tape, and one in 32 or so of the others.
  bool tapes(trace::BlockIndex block) const;
  void start(BlockMeter& meter, trace::BlockIndex block, bool tapes_all = false) const;
  /// Any thread may call this, and in any order. Gives the block's length beside the others'.
  double add(BlockMeter& meter, bool is_whole = true);
  /// For the whole grid, taking the blocks that were not added to be like those that were.
  std::vector<trace::Counted> counts() const;

 private:
  struct Queue {
    double turns = 0, real_turns = 0, retries = 0;
    std::uint32_t site = 0;
  };

  void add_steps(std::map<Line, Work>& lines) const;
  /// Of the misses that the replays saw in each small array, the share that remains.
  std::map<trace::RegionId, double> shares_missed() const;
  void add_accesses(std::map<Line, Work>& lines) const;
  void add_path(std::map<Line, Work>& lines, double scale) const;
  Line line_of(std::uint32_t site) const {
    return plan_.instructions[plan_.sites[site].first].line;
  }

  const trace::Trace& trace_;
  const CodePlan& plan_;
  std::uint64_t grid_, first_wave_;
  trace::Dim3 shape_;
  std::uint32_t spill_bytes_, l1_lines_;
  /// The bytes of an SM that its blocks do not take as shared memory.
  double l1_left_;

  std::mutex mutex_;
  double blocks_ = 0, whole_blocks_ = 0;
  std::vector<SiteTally> sites_;
  std::map<trace::RegionId, ArrayTally> arrays_;
  SiteSamples samples_;
  /// Lines share an entry by chance, which only matters where none is busy.
  std::vector<Queue> queues_;
  /// Of the taped blocks.
  Path path_;
  /// Of each block's longest warp.
  double longest_warps_ = 0, longest_warp_ = 0, delays_ = 0;
  /// In instructions: what each SM gets of the first wave, and the most of that or of any block.
  std::vector<double> first_loads_;
  double heaviest_load_ = 0, instructions_ = 0;
};

/// The emulator's own counts, or else those of the launch's logs. Empty if it has neither.
std::vector<trace::Counted> counts_of(const trace::Trace& trace, CodePlans& plans,
                                      trace::LaunchId launch);

}  // namespace warpwatch::analysis
