// What the instructions share that work out each lane's address themselves.
#pragma once

#include <span>

#include "capture/emulator/decode/decoder.hpp"
#include "capture/emulator/instructions/lanewise.hpp"
#include "capture/emulator/machine/block.hpp"

namespace warpwatch::emulator {

using LaneAddresses = trace::PerLane<std::uint64_t>;

inline std::uint32_t thread_of(const Warp& warp, int lane) {
  return warp.index() * kWarpSize + lane;
}

inline bool is_in_another_block(std::uint64_t address) {
  return is_in_window(address, kSharedWindow) && address - kSharedWindow >= kPeerSpacing;
}

/// Logs an event with addresses and planes, unless it has no lanes.
inline trace::WarpEvent* record_lanes(Warp& warp, const Op& op, trace::SiteId site, LaneMask lanes,
                                      const LaneAddresses& addresses,
                                      std::span<const Plane> planes) {
  if (lanes == 0) return nullptr;
  Block& block = warp.block();
  trace::BlockLog& log = block.log();
  trace::WarpEvent& event = block.record(warp, op, site, lanes);
  event.addresses = log.addresses.size();
  event.planes = log.planes.size();
  trace::PerLane<trace::Address>& names = log.addresses.emplace_back();
  for (const int lane : Lanes{lanes}) {
    names[lane] = block.extent_at(addresses[lane]).name(addresses[lane]);
  }
  log.planes.insert(log.planes.end(), planes.begin(), planes.end());
  return &event;
}

/// The address with its offset added, in two neighbouring slots.
inline Slot emit_whole_address(Decoder& decoder, AddressOperand address) {
  const Slot out = decoder.scratch();
  decoder.emit(lanewise<Law::kAdds>(
                   [](U32 low, U32 high, U64 offset) { return (U64{high} << 32 | low) + offset; }),
               out, {address.low, address.high, decoder.constant(address.offset)}, 0);
  return out;
}

/// Tells a bulk copy's mbarrier of the bytes that will land. It has the copy's third site.
void emit_bulk_landing(Decoder& decoder, const ptx::Operand& barrier, Slot bytes);

}  // namespace warpwatch::emulator
