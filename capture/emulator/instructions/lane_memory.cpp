#include "capture/emulator/instructions/lane_memory.hpp"

#include <cstring>

namespace warpwatch::emulator {
namespace {

bool is_private(std::uint64_t address) {
  return is_in_window(address, kLocalWindow) || is_in_window(address, kArgumentWindow);
}

}  // namespace

std::uint8_t& LaneMemory::stack_byte(std::uint64_t address) const {
  const std::uint64_t offset = address - kLocalWindow;
  return reinterpret_cast<std::uint8_t*>(&warp_.stack()[offset / 4][lane_])[offset % 4];
}

Fault LaneMemory::check(std::uint64_t address, std::uint32_t bytes) const {
  if (address % bytes != 0) return Fault::kMisaligned;
  const bool exists = is_in_window(address, kLocalWindow)
                          ? address - kLocalWindow + bytes <= 4 * warp_.stack().size()
                          : warp_.block().extent_at(address).holds(address, bytes);
  return exists ? Fault::kNothing : Fault::kIllegalAddress;
}

Fault LaneMemory::read(std::uint64_t address, void* to, std::uint32_t bytes) const {
  if (const Fault fault = check(address, bytes); fault != Fault::kNothing) return fault;
  if (is_in_window(address, kLocalWindow)) {
    for (std::uint32_t at = 0; at < bytes; ++at) {
      static_cast<std::uint8_t*>(to)[at] = stack_byte(address + at);
    }
    return Fault::kNothing;
  }
  const Extent& extent = warp_.block().extent_at(address);
  PendingWrites* const held = warp_.block().held_writes();
  if (held && extent.space == trace::Space::kGlobal && held->may_cover(extent)) {
    held->read(extent, address - extent.base, to, bytes);
  } else {
    std::memcpy(to, extent.at(address), bytes);
  }
  return Fault::kNothing;
}

Fault LaneMemory::write(std::uint64_t address, const void* from, std::uint32_t bytes) const {
  if (const Fault fault = check(address, bytes); fault != Fault::kNothing) return fault;
  if (is_in_window(address, kLocalWindow)) {
    for (std::uint32_t at = 0; at < bytes; ++at) {
      stack_byte(address + at) = static_cast<const std::uint8_t*>(from)[at];
    }
    return Fault::kNothing;
  }
  const Extent& extent = warp_.block().extent_at(address);
  if (extent.space == trace::Space::kConstant) return Fault::kIllegalAddress;
  PendingWrites* const held = warp_.block().held_writes();
  if (held && extent.space == trace::Space::kGlobal) {
    held->write(extent, address - extent.base, from, bytes);
  } else {
    std::memcpy(extent.at(address), from, bytes);
  }
  return Fault::kNothing;
}

trace::WarpEvent* record_scattered(Warp& warp, const Op& op, std::span<const Plane> values) {
  Block& block = warp.block();
  trace::PerLane<trace::Address> addresses{};
  LaneMask lanes = 0;
  for (const int lane : Lanes{warp.mask()}) {
    const std::uint64_t address = address_of(warp, op, lane);
    if (is_private(address)) continue;
    lanes |= trace::lane_bit(lane);
    addresses[lane] = block.extent_at(address).name(address);
  }
  if (op.site == kNone || lanes == 0) return nullptr;
  trace::BlockLog& log = block.log();
  trace::WarpEvent& event = block.record(warp, op, op.site, lanes);
  event.addresses = log.addresses.size();
  event.planes = log.planes.size();
  log.addresses.push_back(addresses);
  log.planes.insert(log.planes.end(), values.begin(), values.end());
  return &event;
}

bool note_access_fault(Warp& warp, const Op& op, std::uint64_t address, Fault fault) {
  if (fault == Fault::kNothing) return false;
  warp.block().note_fault(fault);
  return op.site == kNone || is_private(address);
}

}  // namespace warpwatch::emulator
