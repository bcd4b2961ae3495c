#include "capture/gpu/address_map.hpp"

#include <iterator>

namespace warpwatch::gpu {

void AddressMap::add(trace::RegionId id, trace::Space space, std::uint64_t base,
                     std::uint64_t bytes) {
  auto& entries = by_base_[static_cast<std::size_t>(space)];
  auto first = entries.lower_bound(base);
  if (first != entries.begin() && std::prev(first)->first + std::prev(first)->second.bytes > base) {
    --first;
  }
  entries.erase(first, entries.lower_bound(base + bytes));
  entries.insert({base, {id, bytes}});
}

trace::Address AddressMap::find_within(trace::Space space, std::uint64_t address,
                                       std::uint64_t reach) const {
  const auto& entries = by_base_[static_cast<std::size_t>(space)];
  trace::Address found(trace::unmapped_region(space), static_cast<std::int64_t>(address));
  if (entries.empty()) return found;
  const auto offset_in = [&](auto entry) {
    return trace::Address(entry->second.id, static_cast<std::int64_t>(address - entry->first));
  };
  // A negative index into the first shared array wraps around below zero.
  const auto next =
      static_cast<std::int64_t>(address) < 0 ? entries.begin() : entries.upper_bound(address);
  if (next != entries.begin()) {
    const auto before = std::prev(next);
    const std::uint64_t end = before->first + before->second.bytes;
    if (address < end) return offset_in(before);
    if (address - end < reach) {
      found = offset_in(before);
      reach = address - end;
    }
  }
  return next != entries.end() && next->first - address < reach ? offset_in(next) : found;
}

trace::Address AddressMap::find(trace::Space space, std::uint64_t address) const {
  return find_within(space, address, 0);
}

trace::Address AddressMap::find_nearest(trace::Space space, std::uint64_t address) const {
  constexpr std::uint64_t kFarthestOverrun = 2 << 20;
  return find_within(space, address, kFarthestOverrun);
}

}  // namespace warpwatch::gpu
