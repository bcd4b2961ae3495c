// The functions that a screened kernel calls. Each is given the local address of its Thread.
#include "capture/gpu/screen/board.hpp"

using namespace warpwatch::gpu::screen;

namespace {

/// A Cell, as atomics take it.
using Bits = unsigned long long;

template <typename To, typename From>
__device__ To bit_cast(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

struct Access {
  std::uint32_t space, use, use_in_grid, width;
};

__device__ Thread& thread_at(std::uint64_t local) {
  return *static_cast<Thread*>(__cvta_local_to_generic(local));
}

/// With `__cvta_global_to_generic` here, nvcc before 13.1 never finishes.
template <typename T>
__device__ T* global_at(std::uint64_t address) {
  return reinterpret_cast<T*>(address);
}

/// Gives false for the thread's own memory.
__device__ bool resolve_generic(Access& access, std::uint64_t& address) {
  const void* const pointer = reinterpret_cast<const void*>(address);
  access.space = __isShared(pointer) ? kShared : __isConstant(pointer) ? kConstant : kGlobal;
  if (access.space == kShared) address = __cvta_generic_to_shared(pointer);
  if (access.space == kConstant) address = __cvta_generic_to_constant(pointer);
  return !__isLocal(pointer);
}

__device__ const Range* find_range(const Board& board, Access access, std::uint64_t address) {
  const Range* first = global_at<Range>(board.ranges) + board.first_range[access.space];
  std::uint32_t count = board.first_range[access.space + 1] - board.first_range[access.space];
  if (count == 0) return nullptr;
  for (; count > 1; count -= count / 2) {
    if (first[count / 2].begin <= address) first += count / 2;
  }
  const bool holds = first->begin <= address && address < first->end;
  return holds && first->end - address >= access.width ? first : nullptr;
}

struct Outcome {
  bool races, was_unwritten;
  /// A later block has taken the slot, or a race's other block is not the one that was kept.
  bool is_unclear;
  std::uint32_t first_user;
};

// The first look may be at an old copy in the L1 cache. If the access changes nothing there, that
// state has stood for it ever since.
__device__ Outcome update(Bits* place, const Board& board, const Visitor& self, Access access) {
  const bool is_shared = access.space == kShared;
  for (Bits seen = __ldca(place);;) {
    Cell cell = bit_cast<Cell>(seen);
    if (is_shared && cell.block > self.block) return {false, false, true, self.block};
    const bool is_old = cell.block < (is_shared ? self.block : board.first_block);
    const bool was_unwritten = is_shared ? is_old : cell.is_unwritten;
    if (is_old || was_unwritten) cell = {};
    const bool races = visit(cell, self, Use(access.use), Use(access.use_in_grid));
    const Bits next = bit_cast<Bits>(cell);
    const Bits found = next == seen ? seen : atomicCAS(place, seen, next);
    if (found == seen) {
      const bool lost_the_other = races && cell.has_other_blocks && cell.block == self.block;
      return {races && !lost_the_other, was_unwritten, lost_the_other, std::uint32_t(cell.block)};
    }
    seen = found;
  }
}

__device__ void raise(Board& board, const RawSuspect& suspect) {
  std::uint32_t* const raised = global_at<std::uint32_t>(board.raised) + suspect.site;
  const std::uint32_t bit = 1U << suspect.suspicion;
  if ((__ldcg(raised) & bit) != 0 || (atomicOr(raised, bit) & bit) != 0) return;
  const std::uint32_t place = atomicAdd(&board.suspect_count, 1);
  if (place < kMostSuspects) board.suspects[place] = suspect;
}

}  // namespace

extern "C" __device__ void warpwatch_start(std::uint64_t local, std::uint64_t board_address,
                                           std::uint64_t block, std::uint32_t number) {
  Thread& thread = thread_at(local);
  thread = {};
  const Board* const board = global_at<Board>(board_address);
  if (board_address == 0 || __ldcg(&board->is_called_off) != 0) return;
  const std::uint32_t running = board->first_block + std::uint32_t(block);
  thread = {board_address,
            std::uint64_t{running % board->slots} * board->cells_in_slot * sizeof(Cell),
            {running, 0, number / 32, 0, number % 32}};
}

extern "C" __device__ void warpwatch_pass_barrier(std::uint64_t local) {
  Visitor& self = thread_at(local).self;
  self.barriers = (self.barriers + 1) % kBarriersInARound;
}

extern "C" __device__ void warpwatch_pass_warp_sync(std::uint64_t local, std::uint32_t mask) {
  Visitor& self = thread_at(local).self;
  if (mask == ~0U) self.warp_syncs = (self.warp_syncs + 1) % kWarpSyncsInARound;
}

extern "C" __device__ void warpwatch_access(std::uint64_t local, std::uint64_t address,
                                            std::uint32_t site, std::uint32_t space,
                                            std::uint32_t use, std::uint32_t use_in_grid,
                                            std::uint32_t width, std::uint32_t in_library) {
  Thread& thread = thread_at(local);
  Access access{space, use, use_in_grid, width};
  if (thread.board == 0 || (access.space == kGeneric && !resolve_generic(access, address))) return;
  Board& board = *global_at<Board>(thread.board);
  constexpr std::uint32_t kAccessesBetweenLooks = 1024;
  if (++thread.accesses % kAccessesBetweenLooks == 0 && __ldcg(&board.is_called_off) != 0) {
    thread.board = 0;
    return;
  }
  const std::uint32_t block = thread.self.block;
  const auto suspect = [&](Suspicion suspicion, std::uint32_t other) {
    raise(board, {suspicion, site, access.space, block - board.first_block,
                  other - board.first_block, address});
  };

  const Range* const range = find_range(board, access, address);
  if (!range || (address & (access.width - 1)) != 0) {
    suspect(kBadAddress, block);
    // A fault would take the board with it.
    asm volatile("exit;");
    return;
  }
  if (access.space == kConstant) return;

  const std::uint64_t cells = range->cells + (access.space == kShared ? thread.slot_offset : 0);
  auto* const first = global_at<Bits>(cells) + ((address - range->begin) >> board.cell_shift);
  const std::uint32_t count = access.width >> board.cell_shift;
  std::uint32_t unwritten = 0;
  for (std::uint32_t nth = 0; nth < count; ++nth) {
    const Outcome outcome = update(first + nth, board, thread.self, access);
    if (outcome.races) suspect(kRace, outcome.first_user);
    if (outcome.is_unclear) suspect(kUnclear, block);
    unwritten += outcome.was_unwritten;
  }
  const bool may_find_junk = access.use == kWrite || (in_library != 0 && access.space == kShared);
  if (unwritten > 0 && !may_find_junk) suspect(unwritten == count ? kUnwritten : kUnclear, block);
}
