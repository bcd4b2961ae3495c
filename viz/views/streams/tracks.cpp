#include "viz/views/streams/tracks.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using trace::CallKind;
using trace::OperationKind;

/// Parallel to the burst's operations, each numbered within its kind.
std::vector<TimeBar> bars_of(const trace::Trace& trace, const Catalog& words,
                             const analysis::Burst& burst) {
  std::map<OperationKind, int> counts;
  std::vector<TimeBar> bars;
  for (const trace::Operation* operation : burst.operations) {
    bars.push_back(
        {operation->time, role_of(operation->kind),
         words("streams.bar." + kind_key(operation->kind), {{"number", counts[operation->kind]++}}),
         trace.calls[operation->call].line});
    if (operation->kind == OperationKind::kLibrary) {
      bars.back().label = trace.calls[operation->call].name;
    } else if (operation->launch == trace::kNone) {
      bars.back().detail =
          words("streams.bytes", {{"number", decimal(static_cast<double>(operation->bytes))}});
    } else {
      bars.back().launch = operation->launch;
      const std::string& name = trace.kernels[trace.launches[operation->launch].kernel].name;
      bars.back().label =
          name.substr(0, name.find('<')) + " " + std::to_string(counts[operation->kind] - 1);
    }
  }
  return bars;
}

/// Deals bars to as few rows as keep them apart. What exceeds `most` rows shares the last.
std::vector<std::vector<TimeBar>> unstack(std::vector<TimeBar> bars, std::size_t most) {
  std::ranges::stable_sort(bars, {}, [](const TimeBar& bar) { return bar.time.start; });
  std::vector<std::vector<TimeBar>> rows;
  for (TimeBar& bar : bars) {
    auto row = std::ranges::find_if(
        rows, [&](const auto& each) { return each.back().time.end <= bar.time.start; });
    if (row == rows.end()) row = rows.size() < most ? rows.emplace(rows.end()) : rows.end() - 1;
    row->push_back(std::move(bar));
  }
  return rows;
}

/// Tracks for each key, in the order of the keys. Only the first of each bears its name.
std::vector<TimeTrack> group(const trace::Trace& trace, const Catalog& words,
                             const analysis::Burst& burst, bool unstacked,
                             const auto& key_and_name) {
  std::vector<TimeBar> bars = bars_of(trace, words, burst);
  std::map<std::tuple<trace::DeviceId, std::uint32_t, std::string>, std::vector<TimeBar>> groups;
  for (std::size_t i = 0; i < bars.size(); ++i) {
    const trace::DeviceId device = burst.operations[i]->device;
    auto [key, name] = key_and_name(*burst.operations[i]);
    if (trace.devices.size() > 1) {
      name = words("streams.on_device", {{"device", device}, {"name", name}});
    }
    groups[{device, key, name}].push_back(std::move(bars[i]));
  }
  std::vector<TimeTrack> tracks;
  tracks.reserve(groups.size());
  for (auto& [key, members] : groups) {
    const std::size_t most = !unstacked ? 1 : members.front().role == Role::kRunning ? 4 : 2;
    std::string name = std::get<std::string>(key);
    for (auto& row : unstack(std::move(members), most)) {
      tracks.emplace_back(std::exchange(name, ""), std::move(row));
    }
  }
  return tracks;
}

}  // namespace

std::string kind_key(OperationKind kind) {
  switch (kind) {
    case OperationKind::kKernel:
      return "kernel";
    case OperationKind::kCopyToDevice:
      return "in";
    case OperationKind::kCopyToHost:
      return "out";
    case OperationKind::kMemset:
      return "set";
    default:
      return "copy";
  }
}

Role role_of(OperationKind kind) {
  return kind == OperationKind::kKernel || kind == OperationKind::kLibrary ? Role::kRunning
         : kind == OperationKind::kCopyToDevice                            ? Role::kOtherPath
         : kind == OperationKind::kCopyToHost                              ? Role::kWritten
                                                                           : Role::kSecondary;
}

TimeTrack host_track(const trace::Trace& trace, const Catalog& words,
                     const analysis::Burst& burst) {
  std::set<trace::CallId> blocking_copies;
  for (const trace::Operation* operation : burst.operations) {
    const bool crosses = operation->kind == OperationKind::kCopyToDevice ||
                         operation->kind == OperationKind::kCopyToHost;
    if (crosses && (!operation->pinned || !trace.calls[operation->call].async)) {
      blocking_copies.insert(operation->call);
    }
  }
  const trace::CallId first = burst.operations.front()->call;
  std::vector<TimeBar> bars;
  for (trace::CallId id = first; id < trace.calls.size(); ++id) {
    const trace::HostCall& call = trace.calls[id];
    if (call.time.start >= burst.span.end) break;
    if (call.thread != trace.calls[first].thread) continue;
    // Freeing memory waits for the device first.
    const bool frees = call.kind == CallKind::kFree && !call.name.ends_with("Async");
    const bool waits = call.is_sync() || frees || blocking_copies.contains(id);
    bars.push_back({call.time, waits ? Role::kWaiting : Role::kText,
                    waits ? words("streams.waits_in", {{"call", call.name}}) : call.name,
                    call.line});
  }
  return {words("view.host"), std::move(bars)};
}

std::vector<TimeTrack> range_tracks(const trace::Trace& trace, const Catalog& words,
                                    trace::TimeSpan shown) {
  constexpr std::size_t kDeepest = 3;
  std::vector<TimeBar> bars;
  for (const trace::NamedRange& range : trace.ranges) {
    const trace::TimeSpan time{std::max(range.time.start, shown.start),
                               std::min(range.time.end, shown.end)};
    if (time.duration() >= 0) bars.push_back({time, Role::kSecondary, range.name, range.line});
  }
  std::vector<TimeTrack> tracks;
  for (auto& row : unstack(std::move(bars), kDeepest + 1)) {
    if (tracks.size() < kDeepest) {
      tracks.emplace_back(tracks.empty() ? words("streams.ranges") : "", std::move(row));
    }
  }
  return tracks;
}

std::vector<TimeTrack> stream_tracks(const trace::Trace& trace, const Catalog& words,
                                     const analysis::Burst& burst) {
  return group(trace, words, burst, false, [&](const trace::Operation& operation) {
    const std::uint32_t branch = trace.streams[operation.stream].branch;
    const char* const key = branch > 0                                  ? "streams.branch"
                            : trace.is_default_stream(operation.stream) ? "streams.default_stream"
                                                                        : "streams.stream";
    return std::pair(operation.stream,
                     words(key, {{"number", branch > 0 ? branch : operation.stream}}));
  });
}

std::vector<TimeTrack> engine_tracks(const trace::Trace& trace, const Catalog& words,
                                     const analysis::Burst& burst) {
  return group(trace, words, burst, true, [&](const trace::Operation& operation) {
    switch (operation.kind) {
      case OperationKind::kCopyToDevice:
        return std::pair(0U, words("streams.engine.in"));
      case OperationKind::kKernel:
      case OperationKind::kLibrary:
        return std::pair(1U, words("streams.engine.kernel"));
      case OperationKind::kCopyToHost:
        return std::pair(2U, words("streams.engine.out"));
      default:
        return std::pair(3U, words("streams.engine.other"));
    }
  });
}

std::vector<TimeTrack> packed_tracks(const trace::Trace& trace, const Catalog& words,
                                     const analysis::Burst& burst, std::int64_t start,
                                     bool end_to_end) {
  std::vector<TimeBar> bars = bars_of(trace, words, burst);
  std::int64_t next = start;
  for (TimeBar& bar : bars) {
    if (!end_to_end) next = start + bar.time.start - burst.span.start;
    bar.time = {next, next + bar.time.duration()};
    bar.launch.reset();
    next = bar.time.end;
  }
  std::vector<TimeTrack> tracks;
  for (auto& row : unstack(std::move(bars), 4)) {
    tracks.emplace_back(tracks.empty() ? words("streams.all_work") : "", std::move(row));
  }
  return tracks;
}

}  // namespace warpwatch::viz
