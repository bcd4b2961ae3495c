#include "capture/emulator/machine/memory.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "capture/emulator/machine/heap.hpp"
#include "capture/emulator/machine/pending_writes.hpp"

namespace warpwatch::emulator {
namespace {

RC_GTEST_PROP(PendingWrites, AreSeenByTheirBlockAtOnceAndByOthersWhenApplied, ()) {
  constexpr std::uint32_t kBytes = 5000;
  const std::vector<std::uint8_t> before(kBytes, 0xee);
  std::vector<std::uint8_t> memory = before, expected = before, seen(kBytes);
  const Extent extent{.bytes = kBytes, .data = memory.data(), .region = 7};
  PendingWrites writes;
  for (int left = *rc::gen::inRange(1, 60); left > 0; --left) {
    const std::vector<std::uint8_t> bytes(*rc::gen::inRange(1, 300), left);
    const auto offset =
        *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, kBytes - bytes.size()));
    writes.write(extent, offset, bytes.data(), bytes.size());
    std::ranges::copy(bytes, &expected[offset]);
  }
  writes.read(extent, 0, seen.data(), kBytes);
  RC_ASSERT(writes.may_cover(extent) && seen == expected && memory == before);
  writes.apply();
  RC_ASSERT(memory == expected && !writes.may_cover(extent));
}

TEST(DeviceMemory, PutsAStrayAddressDownToItsAllocation) {
  DeviceMemory memory;
  Allocation& first = *memory.allocate(100, trace::RegionKind::kDevice, 3);
  const Allocation& second = *memory.allocate(100, trace::RegionKind::kDevice, 4);
  const std::uint64_t base = first.extent.base;
  EXPECT_EQ(memory.nearest(base + 4000), &first);
  EXPECT_EQ(memory.find(base + 100), nullptr);
  EXPECT_EQ(memory.nearest(second.extent.base - 4), &second);
  EXPECT_EQ(memory.nearest(reinterpret_cast<std::uint64_t>(&memory)), nullptr);
  memory.free(first);
  EXPECT_EQ(memory.nearest(base), &first);
  EXPECT_EQ(memory.find(base), nullptr);
}

TEST(Heap, ReusesFreedBytesOnlyWhenTheRestIsUsedUp) {
  Heap heap(1024, 128);
  const std::uint64_t first = heap.allocate(40);
  EXPECT_TRUE(heap.free(first));
  EXPECT_FALSE(heap.free(first));
  const std::uint64_t second = heap.allocate(40);
  EXPECT_NE(second, first);
  EXPECT_EQ(heap.allocate(100), 0U);
  heap.free(second);
  EXPECT_EQ(heap.allocate(100), first);
}

}  // namespace
}  // namespace warpwatch::emulator
