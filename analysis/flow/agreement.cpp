#include "analysis/flow/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <utility>

#include "analysis/flow/cell_names.hpp"
#include "analysis/flow/cell_uses.hpp"
#include "analysis/names.hpp"

namespace warpwatch::analysis {
namespace {

using Kind = Agreement::Kind;
using BytesLeft = std::map<std::pair<trace::RegionId, std::int64_t>, std::uint8_t>;

bool is_in_global_array(const trace::Trace& trace, trace::Address address) {
  const trace::Region& region = trace.region(address);
  return region.space == trace::Space::kGlobal &&
         static_cast<std::uint64_t>(address.offset()) < region.bytes;
}

void put_bytes(BytesLeft& bytes, trace::Address address, std::uint64_t bits, std::uint32_t count) {
  for (std::uint32_t nth = 0; nth < count; ++nth) {
    bytes[{address.region(), address.offset() + nth}] = bits >> 8 * nth;
  }
}

BytesLeft bytes_left(const trace::Trace& trace, const trace::BlockLog& log) {
  BytesLeft bytes;
  for (const trace::WarpEvent& event : log.events) {
    const trace::Site& site = trace.site(event);
    for (int lane = trace::kWarpSize; site.kind == trace::SiteKind::kStore && lane-- > 0;) {
      if (!trace::has_lane(event.mask, lane) ||
          !is_in_global_array(trace, log.address(event, lane))) {
        continue;
      }
      const trace::Address address = log.address(event, lane);
      for (std::uint32_t nth = 0; nth < site.width; ++nth) {
        bytes[{address.region(), address.offset() + nth}] =
            byte_written(log, site, event, lane, nth);
      }
    }
  }
  return bytes;
}

std::string value_left(const BytesLeft& bytes, const TypedCell& cell) {
  std::uint64_t bits = 0;
  for (std::uint32_t nth = 0; nth < cell.bytes; ++nth) {
    const auto byte = bytes.find({cell.address.region(), cell.address.offset() + nth});
    if (byte == bytes.end()) return "";
    bits |= std::uint64_t{byte->second} << 8 * nth;
  }
  return exact_value(bits, cell.scalar, cell.bytes);
}

Kind likeness(const std::string& first, const std::string& second, trace::Scalar scalar) {
  constexpr double kTolerance = 1e-4;
  if (first == second) return Kind::kSame;
  if (scalar != trace::Scalar::kFloat || first.empty() || second.empty()) return Kind::kDifferent;
  const double a = std::strtod(first.c_str(), nullptr), b = std::strtod(second.c_str(), nullptr);
  if (std::isnan(a) && std::isnan(b)) return Kind::kSame;
  return std::isfinite(a - b) && std::abs(a - b) <= kTolerance * std::max(std::abs(a), std::abs(b))
             ? Kind::kRounded
             : Kind::kDifferent;
}

Agreement compare_bytes(const trace::Trace& trace, trace::LaunchId launch, const BytesLeft& first,
                        const BytesLeft& second) {
  Agreement worst{first.empty() && second.empty() ? Kind::kUnchecked : Kind::kSame};
  for (const auto& [one, other] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    for (const auto& [place, byte] : *one) {
      if (worst.kind == Kind::kDifferent) return worst;
      if (const auto same = other->find(place); same != other->end() && same->second == byte) {
        continue;
      }
      const TypedCell cell = scalar_holding(trace, launch, {place.first, place.second}, 1);
      const std::string a = value_left(first, cell), b = value_left(second, cell);
      const Kind kind = likeness(a, b, cell.scalar);
      if (kind > worst.kind) {
        worst = {kind, cell_name(trace, launch, cell.address, cell.bytes), a, b};
      }
    }
  }
  return worst;
}

}  // namespace

Agreement compare_runs(const trace::Trace& trace, const trace::Flow& flow, trace::BlockIndex block,
                       const std::optional<trace::CellUse>& use) {
  const auto logs = trace.logs_of(flow.launch);
  const auto log = std::ranges::find(logs, block, &trace::BlockLog::block);
  const bool has_log = log != logs.end() && log->dropped == 0;
  const bool has_cell = use && !use->writers.empty() && use->is_whole &&
                        std::ranges::count(use->writers, block) > 0 &&
                        use->writer_count == use->writers.size();
  BytesLeft first = has_log ? bytes_left(trace, *log) : BytesLeft(), second;
  if (has_cell) put_bytes(first, use->cell.address, use->bits, use->cell.bytes);
  for (const trace::Value& value : flow.values) {
    // Then the graph lacks some of the writes.
    if (value.kind == trace::ValueKind::kTooLong) return {};
    if (value.kind != trace::ValueKind::kWrite || !is_in_global_array(trace, value.address)) {
      continue;
    }
    if ((has_log && value.block == block && value.is_atomic == 0) ||
        (has_cell && use->cell.overlaps(value.address, value.bytes))) {
      put_bytes(second, value.address, value.bits, value.bytes);
    }
  }
  // An instruction that is not followed may have written the rest.
  if (std::ranges::count(flow.values, trace::ValueKind::kUnfollowed, &trace::Value::kind) > 0) {
    std::erase_if(first, [&](const auto& byte) { return !second.contains(byte.first); });
  }
  if (!has_log) {
    std::erase_if(second, [&](const auto& byte) { return !first.contains(byte.first); });
  }
  return compare_bytes(trace, flow.launch, first, second);
}

}  // namespace warpwatch::analysis
