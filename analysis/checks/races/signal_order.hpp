// What locks, flags and counters order.
//
// A thread publishes its earlier accesses by a fence and then an atomic or volatile write; whoever
// reads that write, or a later one of the cell, comes after them. A reader with no fence of its
// own, as in the last-block reduction of NVIDIA's programming guide, is tolerated.
//
// Clocks count the writes of cells rather than the steps of threads, so a lock that thousands of
// threads take still makes clocks of one entry.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "analysis/checks/races/locks.hpp"
#include "analysis/checks/races/races.hpp"
#include "analysis/checks/races/sync_order.hpp"

namespace warpwatch::analysis {

class SignalOrder {
 public:
  /// `complete` says whether these are all the blocks of the launch, each with all its events.
  SignalOrder(const trace::Trace& trace, std::span<const BlockSummary> blocks, bool complete);

  /// Sorting accesses by this, then by block and event, gives an order that the signals allow.
  std::uint32_t time_of(const PlacedAccess& placed) const;

  Ordering order(const AccessLane& earlier, const AccessLane& later);

  /// It has done as much work as a user would wait for, and now answers kUnknown.
  bool exhausted() const { return work_left_ <= 0; }

 private:
  /// How many writes of each cell are known of, by rising cell.
  using Clock = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

  struct Read {
    Point point;
    Clock clock;
  };
  struct Write {
    const SyncAccess* access;
    std::uint32_t cell, ordinal;
  };
  /// What all of a block knows from one interval on.
  struct BlockKnowledge {
    std::uint32_t interval = 0, time = 0;
    Clock clock;
  };
  struct WarpSignals {
    std::vector<Read> reads;
    std::vector<std::pair<trace::EventIndex, std::uint32_t>> times;
  };
  struct BlockSignals {
    std::vector<WarpSignals> warps;
    std::vector<Write> writes;
    /// By cell, in their order.
    std::map<std::uint32_t, std::vector<SyncStep>> readings;
    std::vector<BlockKnowledge> knowledge = {{}};
  };

  void play(const SyncStep& step, std::uint32_t time, std::vector<Clock>& history);
  void join(Clock& clock, const Clock& other);
  const BlockKnowledge& knowledge_at(std::uint32_t block, trace::EventIndex event) const;
  Clock clock_at(std::uint32_t block, Point point);
  /// Also sets `published` if a fenced write follows `a`, whether or not `b` saw it.
  Ordering reach(const AccessLane& a, const AccessLane& b, bool& published);
  Ordering judge_reader(const Write& write, const AccessLane& reader, trace::Scope scope) const;
  /// Nothing unless both hold one lock.
  std::optional<Ordering> order_by_lock(const AccessLane& one, const AccessLane& other) const;
  std::uint32_t index_of(const PlacedAccess& placed) const {
    return placed.block - summaries_.data();
  }

  const trace::Trace& trace_;
  std::span<const BlockSummary> summaries_;
  std::vector<Locks> locks_;
  std::vector<BlockSignals> blocks_;
  bool certain_ = true;
  std::int64_t work_left_;
};

}  // namespace warpwatch::analysis
