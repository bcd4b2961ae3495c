#include "capture/emulator/runtime/renaming.hpp"

#include <algorithm>
#include <cstring>

namespace warpwatch::emulator {

std::optional<analysis::Renaming> rename_arrays(const trace::Trace& trace, DeviceMemory& memory,
                                                const analysis::LaunchRecord& record,
                                                std::span<const StackRange> pointers,
                                                std::vector<std::uint8_t>& then,
                                                std::span<const std::uint8_t> now) {
  const std::set<trace::RegionId> arrays = record.regions();
  analysis::Renaming renaming;
  // One that lies just outside its array, and so cannot be told to move with it.
  bool has_stray_pointer = false;
  const std::vector<std::uint8_t> unchanged = then;
  for (const StackRange range : pointers) {
    std::uint64_t before = 0, after = 0;
    if (range.bytes != sizeof before) continue;
    std::memcpy(&before, &unchanged[range.offset], sizeof before);
    std::memcpy(&after, &now[range.offset], sizeof after);
    const auto array = std::ranges::find_if(arrays, [&](trace::RegionId id) {
      return before - trace.regions[id].base < trace.regions[id].bytes;
    });
    const Allocation* const other = memory.find(after);
    if (array == arrays.end() || !other) {
      has_stray_pointer |= memory.nearest(before) != nullptr;
      continue;
    }
    const trace::Region& region = trace.regions[*array];
    const bool can_stand_in = other->extent.region == *array ||
                              (region.kind == trace::RegionKind::kDevice &&
                               other->kind == region.kind && other->extent.bytes == region.bytes);
    const trace::RegionId name = renaming.try_emplace(*array, other->extent.region).first->second;
    if (!can_stand_in || name != other->extent.region) return {};
    before += other->extent.base - region.base;
    std::memcpy(&then[range.offset], &before, sizeof before);
  }
  std::erase_if(renaming, [](const auto& names) { return names.first == names.second; });
  if (has_stray_pointer && !renaming.empty()) return {};
  if (record.renamed(renaming).regions().size() != arrays.size()) return {};
  return renaming;
}

}  // namespace warpwatch::emulator
