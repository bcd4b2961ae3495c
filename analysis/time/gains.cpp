#include "analysis/time/gains.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <tuple>

#include "analysis/models/occupancy.hpp"
#include "analysis/time/launch_meter.hpp"
#include "analysis/time/repairs.hpp"

namespace warpwatch::analysis {
namespace {

using trace::Finding;
using trace::FindingKind;

constexpr double kLeastGain = 0.03;
/// Another shape of launch has side effects that the estimate does not see, so it must gain more.
constexpr double kLeastGainOfShape = 0.2, kLeastGainOfGrid = 0.5;
constexpr std::size_t kMostSamples = 64;

/// One launch, which stands for those of its kernel and size.
struct LaunchSample {
  trace::LaunchId id = 0;
  double launches = 1;
  LaunchWork whole;
  std::map<Line, Work> lines;

  /// An example, whose time is mostly that of any launch.
  bool is_tiny() const { return whole.cycles() < 2 * kH100.launch_cycles; }
};

std::vector<LaunchSample> sample_launches(const trace::Trace& trace) {
  CodePlans plans(trace);
  std::vector<LaunchSample> samples;
  std::map<std::tuple<trace::KernelId, std::uint64_t, trace::BlockIndex, std::uint32_t>,
           std::size_t>
      places;
  for (trace::LaunchId id = 0; id < trace.launches.size(); ++id) {
    const trace::Launch& launch = trace.launches[id];
    // The same launch with other arguments may do other work.
    const Work own = total_of(launch.counts);
    const auto size = static_cast<std::uint32_t>(
        2 * std::log2(1 + own[Count::kInstructions] + own[Count::kL1Passes] +
                      own[Count::kSharedPasses] + own[Count::kAtomicQueue]));
    const auto key = std::tuple(launch.kernel, launch.grid.count(), launch.block.count(), size);
    if (const auto known = places.find(key); known != places.end()) {
      ++samples[known->second].launches;
    } else if (samples.size() < kMostSamples) {
      const std::vector<trace::Counted> counts = counts_of(trace, plans, id);
      if (counts.empty()) continue;
      places[key] = samples.size();
      samples.push_back({id, 1, {total_of(counts), shape_of(trace, launch)}, by_line(counts)});
    }
  }
  return samples;
}

/// The time of the parts that a great many such blocks would keep busy.
double cycles_when_full(const LaunchWork& launch) {
  const Work& work = launch.work;
  const double in_sm = load_on(Limit::kIssue, work) + load_on(Limit::kL1, work);
  return in_sm / kH100.sms + load_on(Limit::kL2, work);
}

struct Gain {
  double share = 0, nanoseconds = 0;
  bool needs_full_grid = false;
};

Gain gain_in(const LaunchSample& sample, const Finding& cost, bool may_fill_grid) {
  const auto own = sample.lines.find(cost.witnesses[0].line);
  const LaunchWork mended =
      repaired(sample.whole, cost, own == sample.lines.end() ? Work{} : own->second);
  const double cycles = sample.whole.cycles(), saved = cycles - mended.cycles();
  Gain gain{saved / cycles, sample.launches * to_nanoseconds(saved)};
  if (may_fill_grid && sample.is_tiny() && gain.share < kLeastGain) {
    gain.share = 1 - cycles_when_full(mended) / cycles_when_full(sample.whole);
    gain.needs_full_grid = true;
  }
  return gain;
}

/// That of the launch where it is worth most. None if no sample ran the line.
std::optional<Gain> gain_of_line(const std::vector<LaunchSample>& samples, const Finding& cost) {
  std::optional<Gain> best;
  double nanoseconds = 0;
  for (const LaunchSample& sample : samples) {
    if (!sample.lines.contains(cost.witnesses[0].line)) continue;
    const Gain gain = gain_in(sample, cost, true);
    nanoseconds += gain.nanoseconds;
    const auto rank = [](const Gain& each) {
      return std::pair(each.share >= kLeastGain, each.nanoseconds);
    };
    if (!best || rank(gain) > rank(*best)) best = gain;
  }
  if (best) best->nanoseconds = nanoseconds;
  return best;
}

/// Kernels in several streams may be kept small so that they run side by side.
bool has_kernels_side_by_side(const trace::Trace& trace) {
  std::set<trace::StreamId> streams;
  for (const trace::Operation& operation : trace.operations) {
    if (operation.launch != trace::kNone) streams.insert(operation.stream);
  }
  return streams.size() > 1;
}

Finding cost_of_launch(const trace::Trace& trace, const LaunchSample& sample, FindingKind kind,
                       double actual, double best) {
  const trace::CallId call = trace.launches[sample.id].call;
  return {.kind = kind,
          .witnesses = {{.line = trace.calls[call].line, .launch = sample.id}},
          .count = static_cast<std::uint64_t>(sample.launches),
          .actual = static_cast<std::uint64_t>(actual),
          .best = static_cast<std::uint64_t>(best)};
}

std::optional<Finding> cost_of_shape(const trace::Trace& trace, const LaunchSample& sample) {
  const LaunchShape shape = sample.whole.shape;
  if (2 * shape.blocks <= std::min<double>(trace.device().sm_count, kH100.sms)) {
    return cost_of_launch(trace, sample, FindingKind::kUnderfilled, shape.blocks,
                          trace.device().sm_count);
  }
  const double warps = shape.resident() * shape.warps;
  const std::uint32_t room = trace.device().limits.threads_per_sm / trace::kWarpSize;
  if (2 * warps > room) return {};
  Finding cost = cost_of_launch(trace, sample, FindingKind::kLowOccupancy, warps, room);
  const Resource limiter = find_occupancy(trace, trace.launches[sample.id]).limiter;
  cost.cause = shape.per_sm() < shape.fit           ? trace::Cause::kGridExtent
               : limiter == Resource::kRegisters    ? trace::Cause::kRegisters
               : limiter == Resource::kSharedMemory ? trace::Cause::kSharedBytes
                                                    : trace::Cause::kThreadsPerBlock;
  return cost;
}

Finding cost_of_atomics(const trace::Trace& trace, const LaunchSample& sample) {
  const auto in_shared = [&](const Work& work) {
    return work[Count::kExtraSharedAtomicPasses] / std::min(sample.whole.shape.blocks, kH100.sms);
  };
  const auto& [line, work] = *std::ranges::max_element(sample.lines, {}, [&](const auto& entry) {
    return std::max(load_on(Limit::kAtomics, entry.second), in_shared(entry.second));
  });
  const bool is_shared = in_shared(work) > load_on(Limit::kAtomics, work);
  Finding cost = cost_of_launch(trace, sample, FindingKind::kAtomicContention,
                                is_shared ? work[Count::kExtraSharedAtomicPasses]
                                          : work[Count::kAtomicQueue] + work[Count::kRetryQueue],
                                0);
  cost.cause = is_shared ? trace::Cause::kWithinWarp : trace::Cause::kBetweenBlocks;
  cost.witnesses[0].line = line;
  return cost;
}

std::vector<Finding> suspects_of(const trace::Trace& trace, const LaunchSample& sample,
                                 bool may_be_small) {
  const trace::Kernel& kernel = trace.kernels[trace.launches[sample.id].kernel];
  // A library's kernel is not the user's to tune.
  if (kernel.line == 0 || sample.whole.work[Count::kWholeBlocks] == 0) return {};
  std::vector<Finding> suspects = {cost_of_atomics(trace, sample)};
  if (kernel.spill_bytes > 0 && !trace.options.as_written) {
    suspects.push_back(cost_of_launch(trace, sample, FindingKind::kSpill, kernel.spill_bytes, 0));
    suspects.back().witnesses[0].line = kernel.line;
  }
  const std::optional<Finding> shape = cost_of_shape(trace, sample);
  if (shape && !may_be_small) suspects.push_back(*shape);
  return suspects;
}

bool is_worth_a_note(const Finding& cost, const Gain& gain, const LaunchSample& sample) {
  if (cost.kind == FindingKind::kSpill) return gain.share >= kLeastGain;
  const double cycles = gain.share * sample.whole.cycles();
  if (cost.kind == FindingKind::kAtomicContention) {
    return gain.share >= kLeastGain && cycles >= kH100.launch_cycles;
  }
  const bool is_of_grid =
      cost.kind == FindingKind::kUnderfilled || cost.cause == trace::Cause::kGridExtent;
  return gain.share >= (is_of_grid ? kLeastGainOfGrid : kLeastGainOfShape) &&
         cycles >= 2 * kH100.launch_cycles;
}

using RankedCosts = std::multimap<double, Finding, std::greater<>>;

void rank_cost(RankedCosts& ranked, Finding cost, const Gain& gain) {
  cost.gain = static_cast<std::uint32_t>(std::round(1000 * std::clamp(gain.share, 0.0, 0.99)));
  cost.gain_needs_full_grid = gain.needs_full_grid;
  ranked.emplace(gain.nanoseconds, std::move(cost));
}

void add_costs_of_launches(const trace::Trace& trace, const std::vector<LaunchSample>& samples,
                           RankedCosts& ranked) {
  const bool may_be_small = has_kernels_side_by_side(trace);
  std::map<std::pair<FindingKind, Line>, std::pair<Finding, Gain>> dearest;
  for (const LaunchSample& sample : samples) {
    for (const Finding& cost : suspects_of(trace, sample, may_be_small)) {
      const Gain gain = gain_in(sample, cost, cost.kind == FindingKind::kSpill);
      if (!is_worth_a_note(cost, gain, sample)) continue;
      auto& known = dearest[{cost.kind, cost.witnesses[0].line}];
      if (gain.nanoseconds >= known.second.nanoseconds) known = {cost, gain};
    }
  }
  for (const auto& [topic, entry] : dearest) rank_cost(ranked, entry.first, entry.second);
}

}  // namespace

void weigh_costs(const trace::Trace& trace, const std::set<FindingKind>& always_shown,
                 std::vector<Finding>& findings) {
  const auto costs = std::ranges::stable_partition(findings, [](const Finding& finding) {
    return row_of(finding.kind).severity != trace::Severity::kCost;
  });
  const std::vector<LaunchSample> samples = sample_launches(trace);
  RankedCosts ranked;
  for (const Finding& cost : costs) {
    if (cost.kind == FindingKind::kNoOverlap) {
      ranked.emplace(cost.actual - cost.best, cost);
    } else if (const std::optional<Gain> gain = gain_of_line(samples, cost); !gain) {
      ranked.emplace(0, cost);
    } else if (gain->share >= kLeastGain || always_shown.contains(cost.kind)) {
      rank_cost(ranked, cost, *gain);
    }
  }
  // The work of a faulty program says little of the mended one's.
  if (findings.empty() || !findings.front().is_error()) {
    add_costs_of_launches(trace, samples, ranked);
  }
  findings.erase(costs.begin(), costs.end());
  for (auto& [nanoseconds, cost] : ranked) findings.push_back(std::move(cost));
}

}  // namespace warpwatch::analysis
