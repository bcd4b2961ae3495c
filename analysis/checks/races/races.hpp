// Which accesses to one array race? Two do if they share a byte, their roles conflict and no
// synchronisation orders them, whatever their clocks say.
//
// Each cell remembers its accesses in groups, one for each line and role. An access drops those of
// its own group that are ordered before it: whatever races with them later races with it too. So
// every pair of lines that races is found, in whichever order the run happened to go.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "analysis/checks/block_state.hpp"
#include "analysis/checks/races/chunk_map.hpp"

namespace warpwatch::analysis {

struct PlacedAccess {
  const StridedAccess* access = nullptr;
  const BlockSummary* block = nullptr;
};

struct AccessLane : PlacedAccess {
  int lane = 0;

  Point point() const { return {access->thread(lane), access->event}; }
  std::uint32_t value() const { return block->values[access->value_index(lane)]; }
};

enum class Ordering : std::uint8_t {
  kOrdered,
  // Ordered on today's GPUs, but not by the memory model.
  kByVolatileFlag,
  kWithoutAcquire,

  kUnordered,
  // A lock or a flag lies between them.
  kLacksFence,
  kLacksAcquire,
  kTooNarrow,

  kUnknown,
};

constexpr bool holds(Ordering ordering) { return ordering < Ordering::kUnordered; }

using OrderTest = std::function<Ordering(const AccessLane& earlier, const AccessLane& later)>;

/// Puts the reader first, or else the later writer.
std::vector<trace::Witness> race_witnesses(trace::Witness earlier, trace::Witness later);

class RaceFinder {
 public:
  /// A quick test of one block's accesses: false if no two threads share a cell that one writes.
  bool may_race(std::span<const PlacedAccess> accesses);

  /// The accesses come in an order that their synchronisation allows.
  void find(std::span<const PlacedAccess> accesses, trace::FindingKind kind, const OrderTest& order,
            Ledger& ledger);

 private:
  /// Lists are linked by index, and index 0 ends them.
  struct Entry {
    PlacedAccess placed;
    trace::LaneMask lanes = 0;
    std::uint32_t next = 0;
    /// It stands for earlier stores of other values too.
    bool overwrote = false;
  };
  struct Group {
    Line line = 0;
    AccessRole role = AccessRole::kRead;
    bool one_value = true;
    std::uint32_t value = 0, first = 0, next = 0;
  };

  struct Row {
    std::int64_t begin = 0, end = 0;
    /// Where thread 0's cell would be.
    std::int64_t origin = 0;
  };

  bool are_private_rows(std::span<const PlacedAccess> accesses);
  void compare(std::uint32_t cell, const Group& group, const AccessLane& access);
  void report(std::uint32_t cell, const AccessLane& earlier, const AccessLane& later,
              Ordering ordering, bool same_value);
  bool has_read(std::uint32_t cell, const AccessLane& access) const;
  void remember(Group& group, const AccessLane& access);
  Ordering ordering(const AccessLane& earlier, const AccessLane& later) const;

  std::vector<Row> rows_;
  ChunkMap cells_;
  std::vector<Group> groups_;
  std::vector<Entry> entries_;
  trace::FindingKind kind_ = trace::FindingKind::kSharedRace;
  const OrderTest* order_ = nullptr;
  Ledger* ledger_ = nullptr;
  /// The lines that the current access was seen to race with, so that it counts once for each.
  std::vector<Line> raced_with_;
};

}  // namespace warpwatch::analysis
