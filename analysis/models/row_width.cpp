#include "analysis/models/row_width.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "base/rounding.hpp"

namespace warpwatch::analysis {
namespace {

constexpr std::size_t kEventsLookedAt = 20'000;
constexpr std::uint64_t kNarrowestRow = 3;

/// How often each step, in bytes, was seen.
using Steps = std::map<std::uint64_t, int>;

struct StepsOfBlock {
  /// Between threads that are neighbours along x or y, and between one thread's accesses.
  Steps across, in_turn;
  std::int64_t lowest = INT64_MAX;
};

StepsOfBlock measure_steps(const trace::Trace& trace, const trace::BlockLog& log,
                           trace::RegionId region) {
  const std::uint32_t row = trace.launches[log.launch].block.x;
  StepsOfBlock steps;
  std::map<std::pair<trace::SiteId, std::uint32_t>, std::int64_t> firsts;
  std::map<std::pair<Line, std::uint32_t>, std::int64_t> latest;
  for (std::size_t index = 0; index < std::min(log.events.size(), kEventsLookedAt); ++index) {
    const trace::WarpEvent& event = log.events[index];
    for (const int lane : trace::Lanes{trace.site(event).is_access() ? event.mask : 0}) {
      const trace::Address address = log.address(event, lane);
      if (address.region() != region) break;
      const std::uint32_t thread = event.warp * trace::kWarpSize + lane;
      firsts.try_emplace({event.site, thread}, address.offset());
      const auto [before, is_new] = latest.try_emplace({event.line, thread}, address.offset());
      if (!is_new) {
        ++steps.in_turn[std::abs(address.offset() -
                                 std::exchange(before->second, address.offset()))];
      }
      steps.lowest = std::min(steps.lowest, address.offset());
    }
  }
  for (const auto& [who, offset] : firsts) {
    for (const std::uint32_t other :
         {who.second % row + 1 < row ? who.second + 1 : trace::kNone, who.second + row}) {
      const auto next = firsts.find({who.first, other});
      if (next != firsts.end()) ++steps.across[std::abs(next->second - offset)];
    }
  }
  return steps;
}

std::set<std::uint64_t> whole_arguments(const trace::Trace& trace, const trace::Launch& launch) {
  const std::vector<trace::Parameter>& parameters = trace.kernels[launch.kernel].parameters;
  std::set<std::uint64_t> numbers;
  for (std::size_t nth = 0; nth < std::min(parameters.size(), launch.arguments.size()); ++nth) {
    const trace::Scalar scalar = parameters[nth].type.scalar;
    const std::vector<std::uint8_t>& bytes = launch.arguments[nth].bytes;
    if ((scalar != trace::Scalar::kSigned && scalar != trace::Scalar::kUnsigned) || bytes.empty()) {
      continue;
    }
    std::uint64_t number = 0;
    std::memcpy(&number, bytes.data(), std::min(bytes.size(), sizeof number));
    numbers.insert(number);
  }
  return numbers;
}

}  // namespace

std::uint64_t row_width(const trace::Trace& trace, trace::LaunchId launch, trace::RegionId region,
                        const Array& array) {
  if (launch == trace::kNone || array.shape.size() != 1 || trace.logs_of(launch).empty()) return 0;
  const trace::Launch& made = trace.launches[launch];
  const auto logs = trace.logs_of(launch);
  StepsOfBlock steps = measure_steps(trace, logs[0], region);
  if (logs.size() > 1 && steps.lowest != INT64_MAX) {
    const std::int64_t next = measure_steps(trace, logs[1], region).lowest;
    if (next != INT64_MAX) {
      ++steps.in_turn[std::abs(next - steps.lowest) /
                      std::max<std::uint64_t>(logs[1].block - logs[0].block, 1)];
    }
  }
  const std::set<std::uint64_t> arguments = whole_arguments(trace, made);
  // One that an argument bears out comes before one that was only seen more often.
  std::pair<bool, int> best{false, 0};
  std::uint64_t width = 0;
  for (const Steps* seen : {&steps.across, &steps.in_turn}) {
    for (const auto& [bytes, count] : *seen) {
      const std::uint64_t step = bytes / array.element.bytes;
      if (bytes % array.element.bytes != 0 || step < kNarrowestRow || array.shape[0] % step != 0 ||
          step >= array.shape[0]) {
        continue;
      }
      // Threads of a 2D block that only number themselves off step by the block's own width.
      const bool is_of_rows = seen == &steps.across && made.block.y > 1 &&
                              (step != made.block.x || made.grid.x == 1 ||
                               trace.regions[region].space == trace::Space::kShared);
      const std::pair score(arguments.contains(step), count);
      if ((!score.first && !is_of_rows) || score <= best) continue;
      best = score;
      width = step;
    }
  }
  return width;
}

Matrix::Matrix(const trace::Trace& trace, trace::LaunchId launch, trace::Address address,
               std::uint32_t access_bytes, const RowWidths& chosen)
    : region(address.region()),
      array(array_at(trace, launch, address, access_bytes)),
      is_shared(trace.region(address).space == trace::Space::kShared) {
  for (const std::uint64_t extent : array.shape) {
    elements *= static_cast<std::int64_t>(std::max<std::uint64_t>(extent, 1));
  }
  const std::uint64_t known = array.shape.size() > 1 ? array.shape.back()
                              : chosen.contains(array.name)
                                  ? chosen.at(array.name)
                                  : row_width(trace, launch, region, array);
  has_rows = known > 0;
  width = static_cast<std::int64_t>(
      std::min<std::uint64_t>(has_rows ? known : trace::kWarpSize, elements));
}

std::int64_t Matrix::element_at(trace::Address address) const {
  return floor_divide(address.offset() - array.origin, array.element.bytes);
}

}  // namespace warpwatch::analysis
