#include "capture/emulator/instructions/lane_memory.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "base/rounding.hpp"
#include "capture/emulator/instructions/lane_events.hpp"

namespace warpwatch::emulator {
namespace {

bool is_private(std::uint64_t address) {
  return is_in_window(address, kLocalWindow) || is_in_window(address, kArgumentWindow);
}

/// Where an address lies in the own array that it was made from.
struct ArrayPlace {
  std::int64_t offset = 0, bytes = 0;

  bool is_inside() const { return offset >= 0 && offset < bytes; }
};

/// Nothing unless the array's function is running. Of its calls, the nearest is taken.
std::optional<ArrayPlace> place_in_own_array(const Warp& warp, std::uint64_t address) {
  const DecodedKernel& program = warp.block().program();
  const std::uint32_t nth =
      static_cast<std::uint32_t>(address - stack_offset(address)) / kOwnArraySpacing - 1;
  if (nth >= program.own_arrays.size()) return {};
  const auto [routine, range] = program.own_arrays[nth];
  std::optional<ArrayPlace> nearest;
  const auto consider = [&](const CallFrame& frame) {
    const ArrayPlace place{stack_offset(address) - frame.stack_base - range.offset, range.bytes};
    if (frame.routine != routine || (nearest && nearest->is_inside())) return;
    if (!nearest || place.is_inside() || std::abs(place.offset) < std::abs(nearest->offset)) {
      nearest = place;
    }
  };
  consider({.routine = program.kernel});
  std::ranges::for_each(warp.paths().back().calls, consider);
  return nearest;
}

/// Reports an access that left its array.
bool note_overrun(Warp& warp, const Op& op, int lane, std::uint64_t address) {
  const std::optional<ArrayPlace> place = place_in_own_array(warp, address);
  if (!place || place->is_inside()) return false;
  trace::Witness witness = warp.block().witness(warp, trace::lane_bit(lane), warp.line_of(op));
  witness.action = op.out[0] == kSinkSlot ? trace::Action::kWrite : trace::Action::kRead;
  warp.block().side_effects().add_overrun(
      {.kind = trace::FindingKind::kOutOfBounds,
       .cause = trace::Cause::kOwnArray,
       .witnesses = {witness},
       .actual = static_cast<std::uint64_t>(floor_divide(place->offset, op.width)),
       .best = static_cast<std::uint64_t>(place->bytes / op.width)});
  return true;
}

}  // namespace

bool is_on_stack(Warp& warp, std::uint64_t address, std::uint32_t bytes) {
  const std::int64_t offset = stack_offset(address);
  const std::optional<ArrayPlace> place = place_in_own_array(warp, address);
  return offset >= 0 && offset + bytes <= 4 * std::ssize(warp.stack()) &&
         (!place || place->is_inside());
}

std::uint8_t& LaneMemory::stack_byte(std::uint64_t address) const {
  const std::uint64_t offset = stack_offset(address);
  return reinterpret_cast<std::uint8_t*>(&warp_.stack()[offset / 4][lane_])[offset % 4];
}

Fault LaneMemory::check(std::uint64_t address, std::uint32_t bytes) const {
  if (address % bytes != 0) return Fault::kMisaligned;
  const bool exists = is_in_window(address, kLocalWindow)
                          ? is_on_stack(warp_, address, bytes)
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
  if (op.site == kNone) return nullptr;
  LaneAddresses addresses{};
  LaneMask lanes = 0;
  for (const int lane : Lanes{warp.mask()}) {
    addresses[lane] = address_of(warp, op, lane);
    if (!is_private(addresses[lane])) lanes |= trace::lane_bit(lane);
  }
  return record_lanes(warp, op, op.site, lanes, addresses, values);
}

bool note_access_fault(Warp& warp, const Op& op, int lane, std::uint64_t address, Fault fault) {
  if (fault == Fault::kNothing) return false;
  // The hardware lets an access into the next array pass.
  if (is_in_window(address, kLocalWindow) && note_overrun(warp, op, lane, address)) return false;
  warp.block().note_fault(fault);
  return op.site == kNone || is_private(address);
}

}  // namespace warpwatch::emulator
