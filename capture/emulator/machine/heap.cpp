#include "capture/emulator/machine/heap.hpp"

#include <algorithm>

namespace warpwatch::emulator {

std::uint64_t Heap::allocate(std::uint64_t bytes) {
  constexpr std::uint64_t kAlignment = 16;
  const auto room = std::ranges::find_if(free_, [&](auto range) { return range.second > bytes; });
  if (room == free_.end()) return 0;
  const auto [address, available] = *room;
  const std::uint64_t taken = std::min(available, (bytes / kAlignment + 1) * kAlignment);
  free_.erase(room);
  if (taken < available) free_[address + taken] = available - taken;
  used_[address] = taken;
  return address;
}

bool Heap::free(std::uint64_t address) {
  auto node = used_.extract(address);
  if (!node) return false;
  const auto absorb_next = [&](auto range) {
    if (auto next = free_.extract(range->first + range->second)) range->second += next.mapped();
  };
  const auto freed = free_.insert(std::move(node)).position;
  absorb_next(freed);
  if (freed != free_.begin()) absorb_next(std::prev(freed));
  return true;
}

}  // namespace warpwatch::emulator
