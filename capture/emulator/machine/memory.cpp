#include "capture/emulator/machine/memory.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "capture/emulator/hardware.hpp"

namespace warpwatch::emulator {
namespace {

/// The least distance between two allocations, and the size of a huge page.
constexpr std::uint64_t kGap = 2 << 20;

bool is_mapped(const Allocation& allocation) {
  return allocation.is_host_visible() || allocation.extent.bytes >= kGap;
}

std::uint8_t* obtain_bytes(const Allocation& allocation) {
  const Extent& extent = allocation.extent;
  if (!is_mapped(allocation)) return static_cast<std::uint8_t*>(std::malloc(extent.bytes));
  const bool in_place = allocation.is_host_visible();
  void* const data = mmap(
      in_place ? reinterpret_cast<void*>(extent.base) : nullptr, extent.bytes,
      PROT_READ | PROT_WRITE,
      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (in_place ? MAP_FIXED_NOREPLACE : 0), -1, 0);
  if (data == MAP_FAILED) return nullptr;
  madvise(data, extent.bytes, MADV_HUGEPAGE);
  return static_cast<std::uint8_t*>(data);
}

}  // namespace

void Allocation::prepare() const {
  std::call_once(prepared_, [&] {
    if (!freed) std::memset(extent.data, kJunkByte, extent.bytes);
  });
}

void Allocation::skip_junk() const {
  std::call_once(prepared_, [] {});
}

DeviceMemory::~DeviceMemory() {
  for (auto& [base, allocation] : allocations_) {
    if (!allocation.borrowed && !allocation.freed) free(allocation);
  }
}

std::uint64_t DeviceMemory::reserve_addresses(std::uint64_t bytes) {
  const std::uint64_t base = next_address_;
  // Room to overrun it by its own size.
  next_address_ += (2 * bytes / kGap + 2) * kGap;
  return base;
}

Allocation* DeviceMemory::allocate(std::uint64_t bytes, trace::RegionKind kind,
                                   trace::RegionId region, trace::Space space,
                                   trace::DeviceId device) {
  const bool on_device = kind != trace::RegionKind::kPinned;
  if (bytes > hardware::kMemoryBytes - (on_device ? device_bytes_[device] : 0)) return nullptr;
  const std::uint64_t base = reserve_addresses(bytes);
  Allocation& allocation = allocations_[base];
  allocation.kind = kind;
  allocation.device = device;
  allocation.extent = {.base = base, .bytes = bytes, .region = region, .space = space};
  allocation.extent.data = obtain_bytes(allocation);
  if (!allocation.extent.data) {
    allocations_.erase(base);
    return nullptr;
  }
  if (on_device) device_bytes_[device] += bytes;
  if (allocation.is_host_visible()) allocation.prepare();
  return &allocation;
}

Allocation& DeviceMemory::borrow(void* data, std::uint64_t bytes, trace::RegionId region) {
  const auto base = reinterpret_cast<std::uint64_t>(data);
  Allocation& allocation = allocations_[base];
  allocation.kind = trace::RegionKind::kPinned;
  allocation.borrowed = true;
  allocation.extent = {base, bytes, static_cast<std::uint8_t*>(data), region};
  allocation.skip_junk();
  return allocation;
}

void DeviceMemory::free(Allocation& allocation) {
  Extent& extent = allocation.extent;
  if (allocation.borrowed) {
    allocations_.erase(std::uint64_t{extent.base});
    return;
  }
  if (allocation.kind != trace::RegionKind::kPinned) {
    device_bytes_[allocation.device] -= extent.bytes;
  }
  if (is_mapped(allocation)) {
    munmap(extent.data, extent.bytes);
  } else {
    std::free(extent.data);
  }
  allocation.freed = true;
  extent.data = nullptr;
  extent.bytes = 0;
}

Allocation* DeviceMemory::find(std::uint64_t address) {
  auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  Allocation& allocation = (--after)->second;
  return allocation.extent.holds(address, 1) ? &allocation : nullptr;
}

const Allocation* DeviceMemory::nearest(std::uint64_t address) const {
  const auto after = allocations_.upper_bound(address);
  const Allocation* before = after == allocations_.begin() ? nullptr : &std::prev(after)->second;
  if (before && before->extent.holds(address, 1)) return before;
  const bool is_just_below =
      after != allocations_.end() && !after->second.borrowed && after->first - address < kGap / 2;
  if (is_just_below) return &after->second;
  return before && !before->borrowed && address < next_address_ ? before : nullptr;
}

}  // namespace warpwatch::emulator
