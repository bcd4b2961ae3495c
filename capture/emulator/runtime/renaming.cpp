#include "capture/emulator/runtime/renaming.hpp"

#include <algorithm>
#include <cstring>

namespace warpwatch::emulator {
namespace {

std::vector<std::uint32_t> places_of_pointers(std::span<const StackRange> ranges) {
  std::vector<std::uint32_t> offsets;
  for (const StackRange range : ranges) {
    for (std::uint32_t at = 0; at + sizeof(void*) <= range.bytes; at += sizeof(void*)) {
      offsets.push_back(range.offset + at);
    }
  }
  return offsets;
}

}  // namespace

std::optional<analysis::Renaming> rename_arrays(const trace::Trace& trace, DeviceMemory& memory,
                                                const analysis::LaunchRecord& record,
                                                std::span<const StackRange> pointers,
                                                std::vector<std::uint8_t>& then,
                                                std::span<const std::uint8_t> now) {
  const std::set<trace::RegionId> arrays = record.regions();
  analysis::Renaming renaming;
  // Such as `a - 1`, which may or may not move with `a`.
  bool has_stray_pointer = false;
  const std::vector<std::uint8_t> unchanged = then;
  for (const std::uint32_t offset : places_of_pointers(pointers)) {
    std::uint64_t before = 0, after = 0;
    std::memcpy(&before, &unchanged[offset], sizeof before);
    std::memcpy(&after, &now[offset], sizeof after);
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
    std::memcpy(&then[offset], &before, sizeof before);
  }
  // It may have been reached from another's pointer.
  const bool has_unnamed_array = std::ranges::any_of(arrays, [&](trace::RegionId id) {
    return !renaming.contains(id) && trace.regions[id].kind != trace::RegionKind::kVariable;
  });
  std::erase_if(renaming, [](const auto& names) { return names.first == names.second; });
  if ((has_stray_pointer || has_unnamed_array) && !renaming.empty()) return {};
  if (record.renamed(renaming).regions().size() != arrays.size()) return {};
  return renaming;
}

}  // namespace warpwatch::emulator
