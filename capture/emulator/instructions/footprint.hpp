// Where the lanes of an access go, worked out for the whole warp at once.
#pragma once

#include <cstring>

#include "capture/emulator/instructions/lane_memory.hpp"

namespace warpwatch::emulator {

/// Passes, sectors or, in constant memory, different addresses.
std::uint32_t count_transfers(const Footprint& footprint, LaneMask mask, std::uint32_t bytes,
                              bool is_store);

inline bool has_one_address(const Warp& warp, const Op& op) {
  const Register &low = warp.in(op.in[0]), &high = warp.in(op.in[1]);
  const int leader = trace::first_lane(warp.mask());
  std::uint32_t differences = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    differences |=
        ((low[lane] ^ low[leader]) | (high[lane] ^ high[leader])) & warp.mask_words()[lane];
  }
  return differences == 0;
}

/// Fills in the offsets. False if a lane is misaligned or outside the extent.
template <std::uint32_t kBytes>
bool measure(const Warp& warp, const Op& op, std::uint64_t leader_offset, Footprint& footprint) {
  const Register &low = warp.in(op.in[0]), &high = warp.in(op.in[1]);
  const std::uint64_t shift = op.immediate - footprint.extent.base;
  const std::uint64_t last = footprint.extent.bytes - kBytes;
  std::uint64_t below = 0, above = 0, gaps = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const std::uint64_t active = std::int64_t{static_cast<std::int32_t>(warp.mask_words()[lane])};
    const std::uint64_t own = (std::uint64_t{high[lane]} << 32 | low[lane]) + shift;
    const std::uint64_t offset = (own & active) | (leader_offset & ~active);
    footprint.offsets[lane] = offset;
    below |= offset;
    above |= last - offset;
    gaps |= offset ^ (leader_offset + static_cast<std::uint32_t>(lane) * kBytes);
  }
  footprint.contiguous = gaps == 0;
  return (below | above) >> 63 == 0 && (below | footprint.extent.base) % kBytes == 0;
}

inline void log_addresses(trace::BlockLog& log, Footprint& footprint) {
  footprint.logged = log.addresses.size();
  trace::PerLane<trace::Address> addresses;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    addresses[lane] = {footprint.extent.region, static_cast<std::int64_t>(footprint.offsets[lane])};
  }
  log.addresses.push_back(addresses);
}

inline bool same_words(const Register& a, const Register& b) {
  std::uint32_t differences = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) differences |= a[lane] ^ b[lane];
  return differences == 0;
}

/// The footprint of an access, with its addresses in the log; null unless all lanes are within
/// one extent. It is a remembered one, or else `fresh`.
template <std::uint32_t kBytes>
const Footprint* find_footprint(Warp& warp, const Op& op, Footprint& fresh, bool is_store) {
  // Only a shared address, whose upper word is a constant, is told by its lower word alone.
  const bool is_memorable = op.in[1] >= kFirstConstant;
  Memo* memo = nullptr;
  if (is_memorable) {
    bool is_fresh = false;
    memo = &warp.memo(op.site, is_fresh);
    if (is_fresh && memo->site == op.site && memo->mask == warp.mask() &&
        same_words(memo->low, warp.in(op.in[0]))) {
      return &memo->footprint;
    }
    memo->site = kNone;
  }
  Footprint& footprint = memo ? memo->footprint : fresh;
  const std::uint64_t address = address_of(warp, op, trace::first_lane(warp.mask()));
  if (is_in_window(address, kLocalWindow)) return nullptr;
  const Extent& extent = footprint.extent = warp.block().extent_at(address);
  const bool is_open =
      extent.region != kNone && !(is_store && extent.space == trace::Space::kConstant);
  if (!is_open || !measure<kBytes>(warp, op, address - extent.base, footprint)) return nullptr;
  footprint.transfers = count_transfers(footprint, warp.mask(), kBytes, is_store);
  log_addresses(warp.block().log(), footprint);
  if (memo) {
    memo->site = op.site;
    memo->mask = warp.mask();
    memo->low = warp.in(op.in[0]);
  }
  return &footprint;
}

/// Hands an access to the memory system, and gives the time of its answer.
inline Cycles serve(Warp& warp, const Footprint& footprint, bool is_cached) {
  MemoryTiming& timing = warp.block().timing();
  const Extent& extent = footprint.extent;
  if (extent.space != trace::Space::kGlobal) return timing.shared(warp.clock, footprint.transfers);
  return timing.global(warp.clock, extent, extent.base + footprint.offsets[0], footprint.transfers,
                       is_cached);
}

}  // namespace warpwatch::emulator
