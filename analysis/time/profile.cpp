#include "analysis/time/profile.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "analysis/time/explanation.hpp"
#include "analysis/time/launch_meter.hpp"

namespace warpwatch::analysis {
namespace {

using Launches = std::vector<trace::LaunchId>;

/// 0 for a launch that did not end.
std::vector<double> durations_of(const trace::Trace& trace) {
  std::vector<double> durations(trace.launches.size());
  for (const trace::Operation& operation : trace.operations) {
    if (operation.launch == trace::kNone) continue;
    durations[operation.launch] = static_cast<double>(operation.time.duration());
  }
  return durations;
}

auto shape_key(const trace::Launch& launch) {
  return std::tuple(launch.grid.x, launch.grid.y, launch.grid.z, launch.block.x, launch.block.y,
                    launch.block.z, launch.dynamic_shared_bytes);
}

/// In the order of each group's first launch.
std::vector<Launches> group_launches(const Launches& launches, const auto& key_of) {
  std::map<decltype(key_of(0)), std::size_t> places;
  std::vector<Launches> groups;
  for (const trace::LaunchId id : launches) {
    const auto [place, is_new] = places.emplace(key_of(id), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(id);
  }
  return groups;
}

class Profiler {
 public:
  explicit Profiler(const trace::Trace& trace)
      : trace_(trace), plans_(trace), times_(durations_of(trace)) {}

  Profile run() {
    const bool on_gpu = trace_.device().kind == trace::DeviceKind::kGpu;
    const bool is_unprobed = on_gpu && trace_.options.probes == trace::Probes::kOff;
    Profile profile{is_unprobed ||
                    std::ranges::any_of(trace_.launches, &trace::Launch::unprobed_ns)};
    Launches timed;
    for (trace::LaunchId id = 0; id < times_.size(); ++id) {
      if (!is_unprobed) {
        times_[id] = profile.is_measured ? static_cast<double>(trace_.launches[id].unprobed_ns)
                                         : modelled_time(id);
      }
      if (times_[id] > 0) timed.push_back(id);
    }
    const auto name_of = [&](trace::LaunchId id) {
      return trace_.kernels[trace_.launches[id].kernel].name;
    };
    for (const Launches& launches : group_launches(timed, name_of)) {
      profile.kernels.push_back(kernel_of(launches));
    }
    return profile;
  }

 private:
  /// A GPU logs only the first few launches of many, and those stand for others of their shape.
  const std::vector<trace::Counted>& counts(trace::LaunchId id) {
    const trace::Launch& launch = trace_.launches[id];
    if (!launch.counts.empty()) return launch.counts;
    const auto key = std::pair(launch.kernel, shape_key(launch));
    if (!trace_.logs_of(id).empty() && !logged_.contains(id)) {
      logged_[id] = counts_of(trace_, plans_, id);
      first_logged_.emplace(key, id);
    }
    if (const auto own = logged_.find(id); own != logged_.end()) return own->second;
    const auto like = first_logged_.find(key);
    return like == first_logged_.end() ? launch.counts : logged_[like->second];
  }

  double modelled_time(trace::LaunchId id) {
    const std::vector<trace::Counted>& counted = counts(id);
    if (counted.empty() || times_[id] == 0) return 0;
    const Work work = total_of(counted);
    if (work[Count::kWholeBlocks] == 0) return 0;
    return time_of(work, shape_of(trace_, trace_.launches[id])).nanoseconds();
  }

  ShapeProfile median_of(Launches launches) const {
    std::ranges::stable_sort(launches, {}, [&](trace::LaunchId id) { return times_[id]; });
    const trace::LaunchId median = launches[(launches.size() - 1) / 2];
    return {median, launches.size(), times_[median]};
  }

  KernelProfile kernel_of(const Launches& launches) {
    const ShapeProfile median = median_of(launches);
    const trace::Launch& launch = trace_.launches[median.launch];
    const trace::Kernel& kernel = trace_.kernels[launch.kernel];
    KernelProfile profile{.name = kernel.name,
                          .launch = median.launch,
                          .launches = median.launches,
                          .nanoseconds = median.nanoseconds,
                          .registers = kernel.registers,
                          .spill_bytes = kernel.spill_bytes,
                          .sms_used = static_cast<std::uint32_t>(std::min<std::uint64_t>(
                              launch.grid.count(), trace_.device().sm_count)),
                          .occupancy = find_occupancy(trace_, launch),
                          .shape = shape_of(trace_, launch)};
    const auto shape = [&](trace::LaunchId id) { return shape_key(trace_.launches[id]); };
    for (const Launches& alike : group_launches(launches, shape)) {
      profile.shapes.push_back(median_of(alike));
      counts(alike.front());
    }
    if (const std::vector<trace::Counted>& counted = counts(median.launch); !counted.empty()) {
      add_counts(counted, profile);
    }
    return profile;
  }

  void add_counts(const std::vector<trace::Counted>& counted, KernelProfile& profile) const {
    profile.is_counted = true;
    profile.work = total_of(counted);
    profile.is_cut_short = profile.work[Count::kWholeBlocks] == 0;
    profile.timing = time_of(profile.work, profile.shape);
    profile.why = explain_limit(trace_, profile, counted);
    double all = 0;
    for (const auto& [line, work] : by_line(counted)) {
      const double load = load_on(profile.timing.limit, work);
      if (line != 0 && load > 0) all += profile.line_shares[line] = load;
    }
    for (auto& [line, share] : profile.line_shares) share /= all;
  }

  const trace::Trace& trace_;
  CodePlans plans_;
  std::vector<double> times_;
  std::map<trace::LaunchId, std::vector<trace::Counted>> logged_;
  std::map<std::pair<trace::KernelId, decltype(shape_key({}))>, trace::LaunchId> first_logged_;
};

}  // namespace

double KernelProfile::flops_per_byte() const {
  const double bytes = work[Count::kGlobalBytes];
  return bytes == 0 ? 0 : work[Count::kFlops] / bytes;
}

Profile make_profile(const trace::Trace& trace) { return Profiler(trace).run(); }

bool add_unprobed_times(trace::Trace& trace, const trace::Trace& unprobed) {
  const auto is_same = [](const trace::Launch& one, const trace::Launch& other) {
    return one.kernel == other.kernel && shape_key(one) == shape_key(other);
  };
  if (!std::ranges::equal(trace.launches, unprobed.launches, is_same)) return false;
  const std::vector<double> durations = durations_of(unprobed);
  for (std::size_t id = 0; id < durations.size(); ++id) {
    trace.launches[id].unprobed_ns = static_cast<std::uint64_t>(durations[id]);
  }
  return true;
}

void add_emulated_counts(trace::Trace& trace, const trace::Trace& emulated) {
  // The two devices number their arrays in different orders, but list the like ones in one order.
  const auto key = [](const trace::Region& region) {
    return std::tuple(region.kind, region.symbol, region.bytes);
  };
  std::multimap<decltype(key({})), trace::RegionId> unmatched;
  for (trace::RegionId id = 0; id < trace.regions.size(); ++id) {
    unmatched.emplace(key(trace.regions[id]), id);
  }
  std::map<trace::RegionId, trace::RegionId> own_region{{0, 0}};
  for (trace::RegionId id = 0; id < emulated.regions.size(); ++id) {
    const auto [first, end] = unmatched.equal_range(key(emulated.regions[id]));
    if (first != end) own_region[id] = unmatched.extract(first).mapped();
  }
  for (std::size_t id = 0; id < std::min(trace.launches.size(), emulated.launches.size()); ++id) {
    trace::Launch& launch = trace.launches[id];
    const trace::Launch& twin = emulated.launches[id];
    if (trace.kernels[launch.kernel].name != emulated.kernels[twin.kernel].name ||
        shape_key(launch) != shape_key(twin)) {
      return;
    }
    for (const trace::Counted& counted : twin.counts) {
      const auto region = own_region.find(counted.region);
      if (region == own_region.end()) continue;
      launch.counts.emplace_back(counted).region = region->second;
    }
  }
}

}  // namespace warpwatch::analysis
