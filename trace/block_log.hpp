// All that the warps of one block did.
#pragma once

#include <cstdint>
#include <vector>

#include "trace/ids.hpp"
#include "trace/memory.hpp"
#include "trace/site.hpp"
#include "trace/warp.hpp"

namespace warpwatch::trace {

/// One 32-bit word for each lane.
using Plane = PerLane<std::uint32_t>;

/// The planes of a warp function's event, in order. A warp sync has only the first.
enum class WarpPlane : std::uint32_t { kMemberMask, kInput, kResult, kSourceLane };

/// The planes of an mbarrier's event. An init has the arrivals of a phase as its count, and a wait
/// has 1 where the phase had ended; only an arrival has bytes.
enum class PhasePlane : std::uint32_t { kCount, kBytes };

/// Lanes of one warp passing one site together.
struct WarpEvent {
  /// SM cycles since the block's first event. An access bears the time it was issued.
  std::uint64_t clock = 0;
  SiteId site = 0;
  /// The line that this visit counts at.
  Line line = 0;
  LaneMask mask = 0;
  /// A branch: the lanes that took it. A barrier: its id. An atomic or volatile access: its
  /// place among those of its launch, from 1, where the device knows it.
  std::uint32_t detail = 0;
  /// An access's entry in `BlockLog::addresses`. Events with equal addresses may share one.
  std::uint32_t addresses = kNone;
  /// The first of its `BlockLog::planes`. A load or store has its value's words, lowest first;
  /// an atomic has the old value's and then the new one's; a warp function, see WarpPlane.
  std::uint32_t planes = kNone;
  WarpIndex warp = 0;
  /// The hardware's slot for the warp (`%warpid`) when it started.
  std::uint16_t slot = 0;
  std::uint32_t reserved = 0;

  bool operator==(const WarpEvent&) const = default;
};

/// An index into `BlockLog::events`.
using EventIndex = std::uint32_t;

/// Entries of `addresses` and `planes` mean something only for the lanes of an event's mask.
struct BlockLog {
  LaunchId launch = 0;
  BlockIndex block = 0;
  std::uint32_t sm = 0;
  /// By rising clock, and in program order for each lane.
  std::vector<WarpEvent> events;
  std::vector<PerLane<Address>> addresses;
  std::vector<Plane> planes;
  /// Lane events after the log filled up. `events` is then complete up to its last clock.
  std::uint64_t dropped = 0;

  Address address(const WarpEvent& event, int lane) const {
    return addresses[event.addresses][lane];
  }

  /// The first 8 bytes that a lane loaded or stored, or that its atomic found.
  std::uint64_t value(const Site& site, const WarpEvent& event, int lane) const {
    return join_words(event.planes, site.value_words(), lane);
  }

  /// What a lane's atomic left in memory.
  std::uint64_t new_value(const Site& site, const WarpEvent& event, int lane) const {
    return join_words(event.planes + site.value_words(), site.value_words(), lane);
  }

  const Plane& plane(const WarpEvent& event, WarpPlane which) const {
    return planes[event.planes + static_cast<std::uint32_t>(which)];
  }

  const Plane& plane(const WarpEvent& event, PhasePlane which) const {
    return planes[event.planes + static_cast<std::uint32_t>(which)];
  }
  /// What a lane's bulk copy moves.
  std::uint32_t bulk_bytes(const WarpEvent& event, int lane) const {
    return planes[event.planes][lane];
  }

  bool operator==(const BlockLog&) const = default;

 private:
  std::uint64_t join_words(std::uint32_t first, std::uint32_t words, int lane) const {
    const std::uint64_t high = words > 1 ? planes[first + 1][lane] : 0;
    return high << 32 | planes[first][lane];
  }
};

}  // namespace warpwatch::trace
