// What the hooks and the screen's device code tell each other, through the GPU's memory.
// nvcc compiles this too, as C++17.
#pragma once

#include <cstdint>

#include "capture/gpu/screen/cell.hpp"

namespace warpwatch::gpu::screen {

/// The first three follow trace::Space.
enum Space : std::uint32_t { kGlobal, kShared, kConstant, kGeneric };
/// As trace::Suspicion.
enum Suspicion : std::uint32_t { kRace, kUnwritten, kBadAddress, kUnclear };

/// An array or an allocation.
struct Range {
  std::uint64_t begin, end;
  /// The address of its cells, which constant memory lacks. Those of shared memory are in slot 0.
  std::uint64_t cells;
};

struct RawSuspect {
  std::uint32_t suspicion, site, space;
  std::uint32_t block, other_block;
  std::uint64_t address;
};

inline constexpr std::uint32_t kMostSuspects = 64;

/// For one launch.
struct Board {
  /// The address of the Ranges. Those of space `s` start at `first_range[s]`, in rising order.
  std::uint64_t ranges;
  std::uint32_t first_range[4];
  /// The address of a word for each site, with a bit for each suspicion that it has raised.
  std::uint64_t raised;
  /// A cell stands for 2 to this power bytes.
  std::uint32_t cell_shift;
  std::uint32_t first_block;
  /// Blocks take turns in so many sets of cells for their shared memory.
  std::uint32_t slots, cells_in_slot;

  /// Once the host sets this, threads are soon no longer screened.
  std::uint32_t is_called_off;
  /// May pass kMostSuspects.
  std::uint32_t suspect_count;
  RawSuspect suspects[kMostSuspects];
};

/// In each thread's local memory.
struct Thread {
  /// 0 if it is not screened.
  std::uint64_t board;
  /// From slot 0 to its block's.
  std::uint64_t slot_offset;
  Visitor self;
  std::uint32_t accesses;
};

}  // namespace warpwatch::gpu::screen
