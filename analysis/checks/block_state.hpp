// What the checks of one block share while they walk its events.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "analysis/checks/ledger.hpp"
#include "analysis/checks/races/block_order.hpp"
#include "analysis/checks/strided_access.hpp"

namespace warpwatch::analysis {

/// One lane's atomic or volatile access, which may be part of a signal.
struct SyncAccess {
  trace::Address address;
  Point point;
  /// What it found, unless it is a store, and what it left.
  std::uint64_t found = 0, left = 0;
  /// Its place in the launch, or 0 where the device does not say.
  std::uint32_t number = 0;
  AccessRole role = AccessRole::kAtomic;
  /// Whether it changed its cell, which a compare-and-swap that fails does not.
  bool writes = false;
  /// Has a fence built in.
  bool releases = false, acquires = false;
  /// A compare-and-swap or an exchange that found 0 and left something else.
  bool takes = false;
  /// Made with an atomic instruction, rather than a volatile or a plain one.
  bool is_atomic_instruction = true;
  bool in_library = false;
};

/// What is left of a block for the checks across blocks.
struct BlockSummary {
  BlockName name;
  Ledger ledger;
  BlockOrder order;
  std::vector<StridedAccess> global_accesses;
  /// Each store's value, folded to 32 bits.
  std::vector<std::uint32_t> values;
  /// The children that it launched, each by its number in the grid's.
  std::vector<std::pair<std::uint32_t, Point>> launches;
  /// Whether some of its accesses are missing here.
  bool cut = false;
  /// Whether the same events with other values might show another fault, NaNs aside.
  bool verdict_depends_on_values = false;

  /// Whether its kernel has fences, locks or flags. Then accesses that look like a race must wait
  /// for the end of the launch, when it is known who handed what to whom.
  bool uses_signals = false;
  /// Then it also uses signals, and all of its shared accesses count as contended.
  bool is_in_cluster = false;
  std::vector<SyncAccess> sync_accesses;
  std::vector<StridedAccess> contended_shared_accesses;
  std::vector<trace::RegionId> contended_global_regions;
};

/// Where some lanes last did something other than enter a basic block.
struct LastSeen {
  trace::SiteId site = trace::kNone;
  Line line = 0;
  trace::LaneMask together = 0;
};

struct Exit {
  LastSeen before;
  trace::EventIndex event = trace::kNone;
};

struct BlockState : BlockSummary {
  /// The event being looked at, counted over all pieces of the log.
  trace::EventIndex now = 0;
  trace::Dim3 shape;
  PerWarp<trace::LaneMask> live{};
  /// By thread; meaningful for those that are not live.
  std::vector<Exit> exits;

  trace::Witness witness(const trace::WarpEvent& event, trace::LaneMask lanes,
                         trace::Action action) const {
    return witness_of(name, event, now, lanes, action);
  }
};

}  // namespace warpwatch::analysis
