#include "analysis/checks/repeated_block.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <ranges>
#include <set>
#include <tuple>

#include "analysis/checks/memory/written_bytes.hpp"

namespace warpwatch::analysis {
namespace {

ByteRange bytes_of_lane(const StridedAccess& access, int lane) {
  const auto begin = static_cast<std::uint64_t>(access.offset(lane));
  return {begin, begin + access.width};
}

ByteRange first_cell(const StridedAccess& access) {
  return bytes_of_lane(access, trace::first_lane(access.lanes));
}

ByteRange last_cell(const StridedAccess& access) {
  return bytes_of_lane(access, std::bit_width(access.lanes) - 1);
}

/// A loop may come back to the same cells on each trip, and a footprint needs them once.
void drop_repeats(std::vector<AnchoredAccess>& accesses) {
  const auto cells = [](const StridedAccess& access) {
    return std::tuple(access.first.offset(), access.step, access.lanes, access.warp);
  };
  std::ranges::stable_sort(accesses, {}, cells);
  accesses.erase(std::ranges::unique(accesses, {}, cells).begin(), accesses.end());
}

void mark_own_writes(std::span<AnchoredAccess> accesses, const std::set<trace::RegionId>& written) {
  std::map<trace::RegionId, WrittenBytes> earlier, later;
  for (AnchoredAccess& access : accesses) {
    if (!written.contains(access.first.region())) continue;
    WrittenBytes& bytes = earlier[access.first.region()];
    access.reads_own = bytes.unwritten(access, access.width) == 0;
    if (!is_load(access.role)) bytes.mark(access, access.width);
  }
  for (AnchoredAccess& access : std::views::reverse(accesses)) {
    if (!is_store(access.role)) continue;
    WrittenBytes& bytes = later[access.first.region()];
    for (const int lane : trace::Lanes{access.lanes}) {
      if (bytes.has_any(access.offset(lane), access.width)) {
        access.overwritten |= trace::lane_bit(lane);
      }
    }
    bytes.mark(access, access.width);
  }
}

void make_groups(OriginalBlock& original, const std::set<trace::RegionId>& written) {
  std::map<std::tuple<trace::RegionId, Line, AccessRole, int>, AccessGroup> groups;
  for (const AnchoredAccess& access : original.accesses) {
    auto& parts = groups[{access.first.region(), access.line, access.role, access.width}].parts;
    if (parts.empty() || parts.back().anchor != access.anchor) {
      parts.push_back({access.anchor, first_cell(access)});
    }
    parts.back().bytes = hull(parts.back().bytes, hull(first_cell(access), last_cell(access)));
    parts.back().accesses.push_back(access);
  }
  for (auto& [key, group] : groups) {
    for (AccessGroup::Part& part : group.parts) {
      if (written.contains(std::get<0>(key))) drop_repeats(part.accesses);
    }
    original.groups.push_back(std::make_shared<AccessGroup>(std::move(group)));
  }
}

}  // namespace

bool OriginalBlock::can_be_made_of(const BlockSummary& block) {
  return !block.cut && !block.verdict_depends_on_values && !block.uses_signals &&
         block.launches.empty() && has_only_costs(block.ledger.tally());
}

std::unique_ptr<OriginalBlock> OriginalBlock::make(const BlockSummary& block,
                                                   std::span<const Anchor> anchors) {
  auto original = std::make_unique<OriginalBlock>();
  original->tally = block.ledger.tally();
  original->tally.repeated_blocks = 1;
  original->anchors.assign(anchors.begin(), anchors.end());
  original->outer_bytes.resize(anchors.size());

  std::set<trace::RegionId> written;
  const std::vector<StridedAccess>& accesses = block.global_accesses;
  original->accesses.reserve(accesses.size());
  for (std::size_t at = 0; at < accesses.size(); ++at) {
    const StridedAccess& access = accesses[at];
    const auto of_interval = std::ranges::equal_range(anchors, block.order.interval(access.event),
                                                      {}, &Anchor::interval);
    const auto anchor = std::ranges::find(of_interval, access.first.region(), &Anchor::region);
    if (anchor == of_interval.end()) return nullptr;
    original->accesses.push_back({access, static_cast<std::uint32_t>(anchor - anchors.begin())});
    if (!is_load(access.role)) written.insert(access.first.region());

    ByteRange& outer = original->outer_bytes[anchor - anchors.begin()];
    if (at == 0 || accesses[at - 1].event != access.event) outer = hull(outer, first_cell(access));
    if (at + 1 == accesses.size() || accesses[at + 1].event != access.event) {
      outer = hull(outer, last_cell(access));
    }
  }
  if (std::ranges::any_of(original->outer_bytes, &ByteRange::is_empty)) return nullptr;
  mark_own_writes(original->accesses, written);
  make_groups(*original, written);
  return original;
}

ByteRange RepeatedBlock::span_of(const AccessGroup& group) const {
  ByteRange all;
  for (const AccessGroup::Part& part : group.parts) {
    all = hull(all, part.bytes.shifted(shift(part.anchor)));
  }
  return all;
}

bool RepeatedBlock::is_rigid() const {
  std::map<trace::RegionId, std::int64_t> shifts;
  for (std::uint32_t at = 0; at < anchors.size(); ++at) {
    if (shifts.try_emplace(anchors[at].region, shift(at)).first->second != shift(at)) return false;
  }
  return true;
}

trace::Plane RepeatedBlock::values_of(const AnchoredAccess& store) const {
  constexpr std::size_t kWidest = 16;
  std::array<std::uint8_t, trace::kWarpSize * kWidest> cells;
  std::size_t bytes = 0;
  for_each_stretch(store, store.width, [&](int lane, int count) {
    read_back(store.address(lane), {&cells[bytes], std::size_t{store.width} * count});
    bytes += std::size_t{store.width} * count;
  });
  trace::Plane values;
  fold_cells({cells.data(), bytes}, store.width, values.data());
  for (const int lane : trace::Lanes{store.overwritten}) {
    std::uint32_t& value = values[store.value_index(lane) - store.values];
    value = ~fold_word(value, lane + 1);
  }
  return values;
}

}  // namespace warpwatch::analysis
