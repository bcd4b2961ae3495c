// Is shared memory used while an asynchronous copy may still be at work on it?
//
// The other checks take a copy for an access at its start. This one asks for its landing: only a
// wait of the thread that started it, or the phase of an mbarrier that it was tied to, shows that.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/checks/block_state.hpp"
#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// A finding's witnesses are the access, the copy and, if there is one, the wait or the barrier
/// that is not enough.
class CopyCheck {
 public:
  explicit CopyCheck(const trace::Trace& trace) : trace_(trace) {}

  /// Takes every access, and every event of a bulk copy.
  void access(BlockState& block, const trace::BlockLog& log, const trace::Site& site,
              const trace::WarpEvent& event) {
    if (!arrays_.empty() || site.copy != trace::Copy::kNotAsync) follow(block, log, site, event);
  }
  void commit_or_wait(const BlockState& block, const trace::Site& site,
                      const trace::WarpEvent& event);
  /// A thread's arrival, which may tie its copies to the phase.
  void arrive(Point point, const trace::Site& site, Phase phase);
  void pass_barrier(const BlockState& block, const trace::WarpEvent& event);
  void reset();

 private:
  /// The latest copy that used four bytes, until it is known to have landed.
  struct Cell {
    Point start{.event = trace::kNone};
    Line line = 0;
    std::uint32_t group = 0, value = 0;
    trace::Copy kind = trace::Copy::kPerThread;
    bool reads = false;
  };
  struct SharedCells {
    trace::RegionId region = 0;
    std::vector<Cell> cells;
  };
  struct Wait {
    trace::EventIndex event = 0;
    Line line = 0;
    /// All groups below this one have landed.
    std::uint32_t groups = 0;
  };
  struct Tie {
    trace::EventIndex event = 0;
    Phase phase;
  };
  /// A thread's copies of one kind.
  struct Queue {
    std::uint32_t commits = 0;
    std::vector<Wait> waits;
    std::vector<Tie> ties;
  };

  Queue& queue_of(std::uint32_t thread, trace::Copy kind);
  void follow(BlockState& block, const trace::BlockLog& log, const trace::Site& site,
              const trace::WarpEvent& event);
  std::vector<Cell>* cells_of(const BlockState& block, trace::RegionId region, bool may_add);
  std::optional<Wait> wait_for(const Cell& copy);
  trace::LaneMask lanes_near_copies(const BlockState& block, const trace::BlockLog& log,
                                    const trace::WarpEvent& event);
  bool has_landed(const BlockOrder& order, const Cell& copy, Point point);
  bool is_in_flight(const BlockState& block, Cell& cell, Point point);
  void report(BlockState& block, const Cell& copy, trace::Witness access);

  const trace::Trace& trace_;
  std::vector<SharedCells> arrays_;
  std::vector<Queue> queues_;
  /// The latest that each warp came to.
  PerWarp<Wait> barriers_{};
  /// A copy that, as of the event at hand, nothing has waited for or been tied to.
  Point untold_;
};

}  // namespace warpwatch::analysis
