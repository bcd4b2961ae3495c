#include "capture/emulator/machine/heap.hpp"

#include <algorithm>

namespace warpwatch::emulator {

std::uint64_t Heap::allocate(std::uint64_t bytes) {
  constexpr std::uint64_t kAlignment = 16;
  const auto fits = [&](auto range) { return range.second > bytes; };
  auto room = std::find_if(free_.lower_bound(next_), free_.end(), fits);
  if (room == free_.end()) {
    merge_free_ranges();
    room = std::ranges::find_if(free_, fits);
  }
  if (room == free_.end()) return 0;
  const auto [address, available] = *room;
  const std::uint64_t taken = std::min(available, (bytes / kAlignment + 1) * kAlignment);
  free_.erase(room);
  next_ = address + taken;
  if (taken < available) free_[next_] = available - taken;
  used_[address] = taken;
  return address;
}

void Heap::merge_free_ranges() {
  for (auto& [address, bytes] : free_) {
    while (auto next = free_.extract(address + bytes)) bytes += next.mapped();
  }
}

bool Heap::free(std::uint64_t address) { return free_.insert(used_.extract(address)).inserted; }

}  // namespace warpwatch::emulator
