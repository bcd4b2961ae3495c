#include "analysis/models/known_values.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "analysis/models/lane_event.hpp"

namespace warpwatch::analysis {
namespace {

/// Warps' accesses to global memory.
constexpr std::size_t kMostValueEvents = 40'000;

double as_number(std::uint64_t bits, trace::Scalar scalar, std::uint32_t bytes) {
  if (scalar == trace::Scalar::kFloat) {
    return bytes == 8   ? std::bit_cast<double>(bits)
           : bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                        : std::strtod(format_value(bits, scalar, bytes).c_str(), nullptr);
  }
  const std::uint32_t spare = 64 - 8 * bytes;
  if (scalar == trace::Scalar::kSigned) {
    return static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
  }
  return static_cast<double>(bits << spare >> spare);
}

void note_values(const trace::Trace& trace, const LaneEvent& access, KnownValues& known) {
  const trace::Site& site = trace.site(access.event());
  const trace::ElementType& type = known.matrix.array.element;
  const trace::Scalar scalar = type.scalar == trace::Scalar::kBytes ? site.scalar : type.scalar;
  const std::int64_t first = known.matrix.element_at(access.address());
  if (!type.members.empty() || type.bytes > 8 || !is_inside(trace, access) || first < 0) return;
  // Blocks take their turns at a cell in an order that their logs do not tell.
  if (site.kind == trace::SiteKind::kAtomic) return;
  for (std::uint32_t nth = 0;
       (nth + 1) * type.bytes <= site.width && first + nth < known.matrix.elements; ++nth) {
    const std::uint32_t byte = nth * type.bytes, plane = access.event().planes + byte / 4;
    std::uint64_t bits = access.block->planes[plane][access.lane] >> 8 * (byte % 4);
    if (type.bytes == 8) bits |= std::uint64_t{access.block->planes[plane + 1][access.lane]} << 32;
    const double value = as_number(bits, scalar, type.bytes);
    if (site.kind == trace::SiteKind::kStore) {
      known.after[first + nth] = value;
    } else if (known.after.emplace(first + nth, value).second) {
      known.before.emplace(first + nth, value);
    }
  }
}

}  // namespace

std::vector<KnownValues> find_known_values(const trace::Trace& trace, trace::LaunchId launch,
                                           const RowWidths& chosen) {
  std::vector<KnownValues> arrays;
  std::size_t events = 0;
  for (const trace::BlockLog& block : trace.logs_of(launch)) {
    if (events > kMostValueEvents) break;
    for (trace::EventIndex index = 0; index < block.events.size(); ++index) {
      const trace::Site& site = trace.site(block.events[index]);
      for (const int lane : trace::Lanes{site.is_access() ? block.events[index].mask : 0}) {
        const LaneEvent access{&block, index, lane};
        const trace::Region& region = trace.region(access.address());
        if (region.space == trace::Space::kShared || region.kind == trace::RegionKind::kUnmapped) {
          break;
        }
        auto known = std::ranges::find(arrays, access.address().region(),
                                       [](const KnownValues& each) { return each.matrix.region; });
        if (known == arrays.end()) {
          known =
              arrays.insert(known, {Matrix(trace, launch, access.address(), site.width, chosen)});
        }
        note_values(trace, access, *known);
        events += lane == 0 ? 1 : 0;
      }
    }
  }
  std::erase_if(arrays, [](const KnownValues& known) { return known.after.empty(); });
  return arrays;
}

}  // namespace warpwatch::analysis
