// Where the lanes of an access go, worked out for the whole warp at once.
#pragma once

#include <cstring>

#include "capture/emulator/instructions/lane_memory.hpp"

namespace warpwatch::emulator {

/// Passes, sectors or, in constant memory, different addresses.
std::uint32_t count_transfers(const WarpAddresses& warp_addresses, LaneMask mask,
                              std::uint32_t bytes, bool is_store);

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

inline bool steps_within_eights(const trace::PerLane<std::uint64_t>& offsets, std::uint64_t step) {
  std::uint64_t differences = 0;
  for (int first = 0; first < kWarpSize; first += 8) {
    for (int nth = 0; nth < 8; ++nth) {
      differences |= offsets[first + nth] ^ (offsets[first] + nth * step);
    }
  }
  return differences == 0;
}

/// Fills in the offsets. False if a lane is misaligned or outside the extent.
template <std::uint32_t kBytes>
bool measure(const Warp& warp, const Op& op, std::uint64_t leader_offset,
             WarpAddresses& warp_addresses) {
  const Register &low = warp.in(op.in[0]), &high = warp.in(op.in[1]);
  const std::uint64_t shift = op.immediate - warp_addresses.extent.base;
  const std::uint64_t last = warp_addresses.extent.bytes - kBytes;
  std::uint64_t below = 0, above = 0, gaps = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const std::uint64_t active = std::int64_t{static_cast<std::int32_t>(warp.mask_words()[lane])};
    const std::uint64_t own = (std::uint64_t{high[lane]} << 32 | low[lane]) + shift;
    const std::uint64_t offset = (own & active) | (leader_offset & ~active);
    warp_addresses.offsets[lane] = offset;
    below |= offset;
    above |= last - offset;
    gaps |= offset ^ (leader_offset + static_cast<std::uint32_t>(lane) * kBytes);
  }
  warp_addresses.spread = gaps == 0                                        ? Spread::kOneRow
                          : steps_within_eights(warp_addresses.offsets, 0) ? Spread::kEightsAlike
                          : steps_within_eights(warp_addresses.offsets, kBytes)
                              ? Spread::kRowsOfEight
                              : Spread::kScattered;
  return (below | above) >> 63 == 0 && (below | warp_addresses.extent.base) % kBytes == 0;
}

inline void log_addresses(trace::BlockLog& log, WarpAddresses& warp_addresses) {
  warp_addresses.logged = log.addresses.size();
  trace::PerLane<trace::Address> addresses;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    addresses[lane] = {warp_addresses.extent.region,
                       static_cast<std::int64_t>(warp_addresses.offsets[lane])};
  }
  log.addresses.push_back(addresses);
}

inline bool same_words(const Register& a, const Register& b) {
  std::uint32_t differences = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) differences |= a[lane] ^ b[lane];
  return differences == 0;
}

/// The addresses of an access, with their entry in the log; null unless all lanes are within
/// one extent. It is a remembered one, or else `fresh`.
template <std::uint32_t kBytes>
const WarpAddresses* find_warp_addresses(Warp& warp, const Op& op, WarpAddresses& fresh,
                                         bool is_store) {
  // Only a shared address, whose upper word is a constant, is told by its lower word alone.
  const bool is_memorable = op.in[1] >= kFirstConstant;
  Memo* memo = nullptr;
  if (is_memorable) {
    bool is_fresh = false;
    memo = &warp.memo(op.site, is_fresh);
    if (is_fresh && memo->site == op.site && memo->mask == warp.mask() &&
        same_words(memo->low, warp.in(op.in[0]))) {
      return &memo->warp_addresses;
    }
    memo->site = kNone;
  }
  WarpAddresses& warp_addresses = memo ? memo->warp_addresses : fresh;
  const std::uint64_t address = address_of(warp, op, trace::first_lane(warp.mask()));
  if (is_in_window(address, kLocalWindow)) return nullptr;
  const Extent& extent = warp_addresses.extent = warp.block().extent_at(address);
  const bool is_open =
      extent.region != kNone && !(is_store && extent.space == trace::Space::kConstant);
  if (!is_open || !measure<kBytes>(warp, op, address - extent.base, warp_addresses)) return nullptr;
  warp_addresses.transfers = count_transfers(warp_addresses, warp.mask(), kBytes, is_store);
  log_addresses(warp.block().log(), warp_addresses);
  if (memo) {
    memo->site = op.site;
    memo->mask = warp.mask();
    memo->low = warp.in(op.in[0]);
  }
  return &warp_addresses;
}

/// Hands an access to the memory system, and gives the time of its answer.
inline Cycles serve(Warp& warp, const WarpAddresses& warp_addresses, bool is_cached) {
  MemoryTiming& timing = warp.block().timing();
  const Extent& extent = warp_addresses.extent;
  if (extent.space != trace::Space::kGlobal) {
    return timing.shared(warp.clock, warp_addresses.transfers);
  }
  return timing.global(warp.clock, extent, extent.base + warp_addresses.offsets[0],
                       warp_addresses.transfers, is_cached);
}

}  // namespace warpwatch::emulator
