// Accesses as the checks keep them: lanes of one event whose addresses lie evenly apart.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>

#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// What an access is for. `volatile` alone orders nothing, but a flag is told from data by its use.
enum class AccessRole : std::uint8_t {
  kRead,
  kPeek,  ///< The plain read before a compare-and-swap, which checks it.
  kVolatileRead,
  kPoll,       ///< An atomic load, or a volatile one that a loop spins on.
  kBlockPoll,  ///< This and its like are atomic only among the threads of a block.
  kWrite,
  kVolatileWrite,
  kSignal,  ///< An atomic store, or a store straight after a fence.
  kBlockSignal,
  kAtomic,
  kBlockAtomic,
};

constexpr bool is_load(AccessRole role) { return role <= AccessRole::kBlockPoll; }
constexpr bool is_atomic(AccessRole role) { return role >= AccessRole::kAtomic; }
constexpr bool is_store(AccessRole role) { return !is_load(role) && !is_atomic(role); }
constexpr bool synchronises(AccessRole role) {
  return role == AccessRole::kPoll || role == AccessRole::kBlockPoll || role >= AccessRole::kSignal;
}
constexpr bool is_of_block(AccessRole role) {
  return role == AccessRole::kBlockPoll || role == AccessRole::kBlockSignal ||
         role == AccessRole::kBlockAtomic;
}

/// Whether two threads race if they touch one byte like this and nothing orders them.
constexpr bool conflict(AccessRole a, AccessRole b, bool same_block) {
  if (a > b) return conflict(b, a, same_block);
  if (is_load(b)) return false;
  if ((is_of_block(a) || is_of_block(b)) && !same_block) return true;
  if (a == AccessRole::kPeek) return !is_atomic(b);
  if (synchronises(a) && is_load(a) && b == AccessRole::kVolatileWrite) return false;
  return !synchronises(b) || !(synchronises(a) || a == AccessRole::kVolatileRead);
}

struct ByteRange {
  std::uint64_t begin = 0, end = 0;

  bool is_empty() const { return begin == end; }
  bool overlaps(ByteRange other) const { return begin < other.end && other.begin < end; }
  ByteRange shifted(std::int64_t bytes) const { return {begin + bytes, end + bytes}; }
};

/// The least range that holds both; the first may be empty.
inline ByteRange hull(ByteRange a, ByteRange b) {
  return a.is_empty() ? b : ByteRange{std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

struct Stride {
  /// The address of the lowest lane.
  trace::Address first;
  /// Bytes from a lane to the next, active or not: a multiple of the width.
  std::int32_t step = 0;
  trace::LaneMask lanes = 0;

  std::int64_t offset(int lane) const {
    return first.offset() + std::int64_t{lane - trace::first_lane(lanes)} * step;
  }
  trace::Address address(int lane) const { return {first.region(), offset(lane)}; }
};

struct StridedAccess : Stride {
  trace::EventIndex event = 0;
  Line line = 0;
  /// A store: where its lanes' values start in the block's list of them.
  std::uint32_t values = 0;
  trace::WarpIndex warp = 0;
  std::uint8_t width = 0;
  AccessRole role = AccessRole::kRead;
  /// A library may read spare cells of its shared memory, and drop what it finds.
  bool in_library = false;

  std::uint32_t thread(int lane) const { return warp * trace::kWarpSize + lane; }
  std::uint32_t value_index(int lane) const {
    return values + trace::lane_count(lanes & (trace::lane_bit(lane) - 1));
  }
};

/// The checks keep a stored value as 32 bits: its words, lowest first, folded into a 0.
constexpr std::uint32_t fold_word(std::uint32_t so_far, std::uint32_t word) {
  return so_far * 0x9e3779b1 + word;
}

/// Does that for each cell of `width` bytes.
inline void fold_cells(std::span<const std::uint8_t> cells, std::uint32_t width,
                       std::uint32_t* values) {
  if (width == sizeof *values) {
    std::memcpy(values, cells.data(), cells.size());
    return;
  }
  const std::uint32_t word_bytes = std::min(width, 4U);
  for (std::size_t cell = 0; cell < cells.size(); cell += width, ++values) {
    *values = 0;
    for (std::uint32_t at = 0; at < width; at += word_bytes) {
      std::uint32_t word = 0;
      std::memcpy(&word, &cells[cell + at], word_bytes);
      *values = fold_word(*values, word);
    }
  }
}

/// Whether its lanes are neighbours and cover adjacent bytes.
inline bool is_row(const Stride& stride, std::uint32_t width) {
  const trace::LaneMask shifted = stride.lanes >> trace::first_lane(stride.lanes);
  return shifted == 1 ||
         (stride.step == static_cast<std::int32_t>(width) && (shifted & (shifted + 1)) == 0);
}

/// Calls `visit(lane, count)` for groups of lanes that cover adjacent bytes. Of lanes that share
/// one address it visits only the first.
template <typename Visit>
void for_each_stretch(const Stride& stride, std::uint32_t width, Visit visit) {
  const int first = trace::first_lane(stride.lanes);
  if (stride.step == 0) {
    visit(first, 1);
  } else if (is_row(stride, width)) {
    visit(first, trace::lane_count(stride.lanes));
  } else {
    for (const int lane : trace::Lanes{stride.lanes}) visit(lane, 1);
  }
}

struct BlockName {
  trace::LaunchId launch = 0;
  trace::BlockIndex block = 0;
};

constexpr trace::Action action_of(AccessRole role) {
  using enum trace::Action;
  return is_load(role) ? kRead : is_store(role) ? kWrite : kAtomic;
}

inline trace::Witness witness_of(BlockName block, const StridedAccess& access, int lane) {
  return {.action = action_of(access.role),
          .line = access.line,
          .launch = block.launch,
          .block = block.block,
          .thread = access.thread(lane),
          .event = access.event,
          .address = access.address(lane),
          .width = access.width};
}

/// Some lanes of an event, led by the lowest.
inline trace::Witness witness_of(BlockName block, const trace::WarpEvent& event,
                                 trace::EventIndex index, trace::LaneMask lanes,
                                 trace::Action action) {
  return {.action = action,
          .line = event.line,
          .launch = block.launch,
          .block = block.block,
          .thread =
              static_cast<std::uint32_t>(event.warp * trace::kWarpSize + trace::first_lane(lanes)),
          .lanes = lanes,
          .event = index};
}

}  // namespace warpwatch::analysis
