// One block in progress: its warps in the order of modelled time, its barriers and its log.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "capture/emulator/machine/async_work.hpp"
#include "capture/emulator/machine/atomic_turns.hpp"
#include "capture/emulator/machine/cluster.hpp"
#include "capture/emulator/machine/launch.hpp"
#include "capture/emulator/machine/memory_timing.hpp"
#include "capture/emulator/machine/pending_writes.hpp"
#include "capture/emulator/machine/warp.hpp"
#include "capture/emulator/machine/warp_queue.hpp"
#include "trace/finding.hpp"

namespace warpwatch::emulator {

/// Why a kernel fails, as the runtime reports it.
enum class Fault : std::uint8_t { kNothing, kIllegalAddress, kMisaligned, kTrap, kAssert };

/// What a block or a whole launch leaves behind, besides memory and logs.
struct SideEffects {
  Fault fault = Fault::kNothing;
  /// The thread that faulted, where no event shows it. Later blocks are then not started.
  std::vector<trace::Witness> aborted;
  /// The operation that the emulator cannot run, if one was reached, and its line.
  const Op* unsupported = nullptr;
  Line unsupported_line = 0;
  std::string standard_output, standard_error;
  /// Accesses beyond a thread's own array, one for each line.
  std::vector<trace::Finding> overruns;
  /// What to report if the block hangs, since some warp has long waited at an mbarrier.
  std::optional<trace::Finding> endless_wait;

  bool ends_launch() const { return unsupported || !aborted.empty(); }
  void absorb(const SideEffects& later);
  void add_overrun(const trace::Finding& overrun);
};

/// Counts that blocks share when they see each other's writes at once.
struct SharedCounters {
  std::uint64_t changes = 0;
  std::uint32_t ordered_accesses = 0;
};

struct Placement {
  trace::BlockIndex index = 0;
  std::uint32_t sm = 0;
  Cycles start = 0;
  /// Made by the first block of a cluster, and given to the others.
  std::shared_ptr<Cluster> cluster;
};

class Block {
 public:
  enum class State : std::uint8_t {
    kRunning,
    kFinished,
    /// Some warps go round in circles and the rest wait, until another block changes memory.
    kCircling,
    kDeadlocked,
  };

  /// It has either a place in a batch or `counters`.
  void start(const LaunchContext& launch, Placement placement, PlaceInBatch batch,
             SharedCounters* counters);
  /// Runs for about that many cycles.
  void run(Cycles cycles);

  /// For a caller who runs the handlers itself: becomes another block, with fresh memory.
  void move_to(trace::BlockIndex index);
  Warp& warp(std::uint32_t index) { return warps_[index]; }

  State state() const;
  const Placement& placement() const { return placement_; }
  /// Cycles since its start.
  Cycles elapsed() const { return now_; }
  bool is_polling() const;
  /// Where each group of lanes is, those that still run first.
  std::vector<trace::Witness> whereabouts() const;

  trace::BlockLog& log() { return log_; }
  /// Empties the log, so that its next piece stands alone.
  void restart_log();
  SideEffects& side_effects() { return side_effects_; }

  // For handlers.

  const LaunchContext& launch() const { return *launch_; }
  const DecodedKernel& program() const { return *launch_->program; }
  AsyncWork& async_work() { return async_work_; }
  Cluster& cluster() { return *placement_.cluster; }
  std::uint32_t rank() const { return rank_; }
  MemoryTiming& timing() { return timing_; }
  PendingWrites* held_writes() const { return batch_.writes; }
  /// Waits for its turn at atomics on global memory.
  AtomicTurns& take_atomic_turn();
  /// The extent that a generic address lies in or near; an unmapped one if there is none.
  const Extent& extent_at(std::uint64_t address);

  trace::WarpEvent& record(const Warp& warp, const Op& op, trace::SiteId site, LaneMask mask) {
    now_ = std::max(now_, warp.clock);
    trace::WarpEvent& event = log_.events.emplace_back();
    event.clock = now_;
    event.site = site;
    event.line = warp.line_of(op);
    event.mask = mask;
    event.warp = event.slot = warp.index();
    return event;
  }
  trace::WarpEvent& record(const Warp& warp, const Op& op) {
    return record(warp, op, op.site, warp.mask());
  }

  std::uint64_t changes() const { return counters_->changes; }
  void note_change() { ++counters_->changes; }
  std::uint32_t next_ordered_access() {
    return ++(has_atomic_turn_ ? batch_.turns->ordered_accesses : counters_->ordered_accesses);
  }

  /// `threads` is how many the barrier waits for; 0 for all that have not exited.
  void arrive(const Warp& warp, std::uint32_t id, std::uint32_t threads, LaneMask voting_yes);
  struct Votes {
    std::uint32_t yes = 0, all = 0;
  };
  /// Those of the barrier that is being released.
  Votes votes() const { return released_votes_; }

  void note_exit(const Warp& warp);
  void note_giving_way() { wakes_up_ = turn_is_over_ = true; }
  /// Whether the running warp should hand back to the block.
  bool take_wake_up() { return std::exchange(wakes_up_, false); }

  void note_fault(Fault fault);
  const Op* abort_lanes(Warp& warp, const Op& op, Fault fault);
  trace::Witness witness(const Warp& warp, LaneMask lanes, Line line) const;

 private:
  struct Barrier {
    std::array<LaneMask, kWarpSize> arrived{};
    std::uint32_t threads = 0;
    Votes votes;
  };

  void lay_out_shared_memory();
  void run_earliest_warp(Cycles limit);
  void run_next_warp_in_turn(Cycles limit);
  void run_warp(std::uint32_t index, Cycles horizon);
  void note_readiness(const Warp& warp);
  bool is_complete(const Barrier& barrier) const;
  void release(std::uint32_t id);
  bool abandon_meetings();

  const LaunchContext* launch_ = nullptr;
  Placement placement_;
  PlaceInBatch batch_;
  bool has_atomic_turn_ = false;
  SharedCounters own_counters_, *counters_ = nullptr;
  Random random_;
  MemoryTiming timing_;

  std::vector<Warp> warps_;
  WarpQueue queue_;
  /// One bit for each warp that can run.
  std::uint32_t runnable_ = 0;
  std::uint32_t turn_ = 0;
  Cycles now_ = 0;
  bool wakes_up_ = false, barriers_changed_ = false, turn_is_over_ = false;

  std::array<Barrier, hardware::kBarriersPerBlock> barriers_;
  /// One bit for each barrier at which some thread has arrived.
  std::uint32_t open_barriers_ = 0;
  std::uint64_t phase_ = 0;
  Votes released_votes_;

  AsyncWork async_work_;
  std::uint32_t rank_ = 0;
  /// The block's own arrays, and then those of each rank of its cluster.
  std::vector<Extent> shared_;
  Extent arguments_;
  std::array<Extent, 4> recent_;
  std::uint32_t oldest_recent_ = 0;

  trace::BlockLog log_;
  SideEffects side_effects_;
};

}  // namespace warpwatch::emulator
