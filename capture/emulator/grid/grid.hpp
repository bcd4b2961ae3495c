// Runs the blocks of a launch and passes each through the checker.
//
// The outcome must depend on the seed alone. So blocks that cannot signal to each other run on all
// cores, in batches that see none of each other's writes; those that can run on one core, in turns
// that follow modelled time.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "analysis/checks/checker.hpp"
#include "analysis/time/launch_meter.hpp"
#include "capture/emulator/grid/batch_entry.hpp"
#include "capture/emulator/grid/sample.hpp"
#include "capture/emulator/grid/sm_pool.hpp"
#include "capture/emulator/grid/timeline.hpp"
#include "capture/emulator/grid/workers.hpp"
#include "capture/emulator/machine/block.hpp"
#include "trace/flow.hpp"

namespace warpwatch::emulator {

/// What the time model needs of a launch.
struct LaunchCost {
  std::vector<trace::Counted> counts;
  /// Of its blocks, against each other.
  std::vector<float> lengths;
};

struct GridResult {
  SideEffects side_effects;
  trace::TimeSpan time;
  std::vector<trace::BlockSpan> spans;
  std::vector<trace::Counted> counts;
  /// Why and where it stopped, if it cannot end or was told to stop.
  std::optional<trace::Finding> hang;
};

struct GridObserver {
  /// Sees every piece of every log, on any thread.
  std::function<void(const trace::BlockLog&)> inspect;
  /// If it is set, `inspect` needs only the blocks that touch it, and the stand-ins.
  std::optional<trace::Cell> watched;
  std::function<void(double)> progress;
  /// Gives a block another build of the kernel to run, or null. Such a block cannot be checked.
  std::function<const LaunchContext*(trace::BlockIndex)> stand_in;
  bool checks = true;
  /// An earlier run was checked and had none, so blocks may run in lockstep unchecked.
  bool has_no_races = false;
  /// Gets the atomics of blocks that run on all cores.
  AtomicLog* atomics = nullptr;

  bool needs_every_log() const { return inspect && !watched; }
};

class Grid {
 public:
  Grid(const trace::Trace& trace, analysis::Checker& checker, BlockSample& sample);
  ~Grid();

  GridResult run(LaunchContext& launch, Nanoseconds earliest, const GridObserver& observer);
  /// Of the launch that ran last.
  LaunchCost cost(const GridResult& result) const { return {result.counts, lengths_}; }
  /// Takes the launch's time from an earlier one's cost. With an observer it also runs the blocks,
  /// which must be known to have no race.
  GridResult repeat(LaunchContext& launch, Nanoseconds earliest, const LaunchCost& cost,
                    const GridObserver* observer = nullptr);

 private:
  class Runner;
  class Batch;
  class Batches;
  class Residents;

  void begin(const LaunchContext& launch, const GridObserver& observer);
  void make_room_for_spans(const LaunchContext& launch);
  bool must_interleave() const;
  void run_in_batches();
  void run_interleaved();
  void run_unchecked();
  void settle_time(Nanoseconds earliest);

  trace::BlockIndex block_of_turn(std::uint64_t turn) const;
  Runner& runner(std::size_t nth);
  void note_length(trace::BlockIndex block, double length);
  void note_span(trace::BlockIndex block, const Seat& seat, Cycles cycles);
  void note_hang(Block::State state, const std::vector<trace::Witness>& whereabouts);
  bool must_end() const;

  const trace::Trace& trace_;
  analysis::Checker& checker_;
  BlockSample& sample_;
  /// Seats blocks in the order that they run, on a clock that only serves that order.
  SmPool sms_;
  Nanoseconds order_clock_ = 0;
  analysis::CodePlans plans_{trace_};
  Timeline timeline_;
  Workers workers_;
  std::vector<std::unique_ptr<Runner>> runners_;
  std::vector<BatchEntry> batch_;
  std::uint64_t spans_left_ = 1 << 21;

  // The launch in progress.
  const LaunchContext* launch_ = nullptr;
  const GridObserver* observer_ = nullptr;
  Cycles earliest_ = 0;
  GridResult result_;
  std::optional<analysis::LaunchMeter> meter_;
  std::vector<float> lengths_;
};

}  // namespace warpwatch::emulator
