// The format knows processes and threads, which stand here for groups and tracks. Slices of one
// track must not overlap, so blocks that share an SM get a track each.
#include "trace/perfetto.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace warpwatch::trace {
namespace {

using nlohmann::json;
using std::to_string;

json line_details(const Trace& trace, Line line) {
  return {{"file", trace.source.file_of(line).path}, {"line", line.number()}};
}

std::string dump(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::string origin_of(const Device& device) {
  if (device.kind == DeviceKind::kEmulator) return "emulated, modelled time";
  return (device.recorded ? "recorded on " : "run on ") + device.name;
}

/// Perfetto multiplies back and truncates. A slice that came out a nanosecond early would overlap
/// the one before it, and be dropped.
double microseconds(std::int64_t nanoseconds) {
  const auto exact = static_cast<double>(nanoseconds);
  double value = exact / 1000;
  while (value * 1000 < exact) value = std::nextafter(value, HUGE_VAL);
  return value;
}

struct PerfettoTrack {
  int group = 0, id = 0;
};

/// Turns each event into text at once, since a large trace has millions.
class EventList {
 public:
  explicit EventList(std::string origin) : origin_(std::move(origin)) {}

  int add_group(const std::string& name) {
    const PerfettoTrack group{++last_id_, 0};
    describe(group, "process_name", {{"name", name + " (" + origin_ + ")"}});
    describe(group, "process_sort_index", {{"sort_index", group.group}});
    return group.group;
  }

  PerfettoTrack add_track(int group, const std::string& name) {
    const PerfettoTrack track{group, ++last_id_};
    describe(track, "thread_name", {{"name", name}});
    describe(track, "thread_sort_index", {{"sort_index", track.id}});
    return track;
  }

  void add_slice(PerfettoTrack track, const std::string& name, TimeSpan time, json details) {
    add(track, {{"ph", "X"},
                {"name", name},
                {"ts", microseconds(time.start)},
                {"dur", microseconds(time.duration())},
                {"args", std::move(details)}});
  }

  const std::string& text() const { return text_; }

 private:
  void describe(PerfettoTrack track, const char* what, json value) {
    add(track, {{"ph", "M"}, {"name", what}, {"args", std::move(value)}});
  }

  void add(PerfettoTrack track, json event) {
    event["pid"] = track.group;
    event["tid"] = track.id;
    append_item(text_, dump(event), ",\n");
  }

  std::string origin_, text_;
  int last_id_ = 0;
};

const std::string& kernel_name(const Trace& trace, LaunchId launch) {
  return trace.kernels[trace.launches[launch].kernel].name;
}

void add_host(const Trace& trace, EventList& events) {
  const int group = events.add_group("Host");
  std::map<std::uint32_t, PerfettoTrack> threads;
  for (const HostCall& call : trace.calls) {
    if (!threads.contains(call.thread)) {
      threads[call.thread] = events.add_track(group, "host thread " + to_string(call.thread));
    }
    json details = line_details(trace, call.line);
    if (!call.error.empty()) details["error"] = call.error;
    events.add_slice(threads[call.thread], call.name, call.time, std::move(details));
  }
}

/// Ranges may overlap in any way, so each takes the first track that is free.
void add_ranges(const Trace& trace, EventList& events) {
  if (trace.ranges.empty()) return;
  const int group = events.add_group("NVTX ranges");
  std::vector<std::pair<PerfettoTrack, std::int64_t>> rows;
  for (const NamedRange& range : trace.ranges) {
    auto row = std::ranges::find_if(
        rows, [&](const auto& each) { return each.second <= range.time.start; });
    if (row == rows.end()) {
      row = rows.insert(row, {events.add_track(group, "row " + to_string(rows.size())), 0});
    }
    row->second = range.time.end;
    events.add_slice(row->first, range.name, range.time, line_details(trace, range.line));
  }
}

void add_streams(const Trace& trace, EventList& events) {
  constexpr std::array kNames = {"kernel",          "copy to the GPU",  "copy to the host",
                                 "copy on the GPU", "copy on the host", "memset"};
  const int group = events.add_group("Streams");
  std::vector<PerfettoTrack> streams;
  for (StreamId id = 0; id < trace.streams.size(); ++id) {
    streams.push_back(events.add_track(
        group, id == kDefaultStream ? "default stream" : "stream " + to_string(id)));
  }
  for (const Operation& work : trace.operations) {
    if (work.time == TimeSpan{}) continue;
    json details = line_details(trace, trace.calls[work.call].line);
    const bool is_kernel = work.kind == OperationKind::kKernel;
    if (work.kind == OperationKind::kLibrary) {
      events.add_slice(streams[work.stream], trace.calls[work.call].name, work.time,
                       std::move(details));
      continue;
    }
    details[is_kernel ? "launch" : "bytes"] = is_kernel ? work.launch : work.bytes;
    events.add_slice(
        streams[work.stream],
        is_kernel ? kernel_name(trace, work.launch) : kNames[static_cast<int>(work.kind)],
        work.time, std::move(details));
  }
}

struct PlacedBlock {
  LaunchId launch = 0;
  BlockIndex block = 0;
  TimeSpan time;
};

void add_sm(const Trace& trace, int group, std::uint32_t sm, std::vector<PlacedBlock> blocks,
            EventList& events) {
  struct Row {
    PerfettoTrack track;
    std::int64_t free_from = 0;
  };
  std::vector<Row> rows;
  std::ranges::stable_sort(blocks, {}, [](const PlacedBlock& block) { return block.time.start; });
  for (const PlacedBlock& block : blocks) {
    auto row =
        std::ranges::find_if(rows, [&](const Row& r) { return r.free_from <= block.time.start; });
    if (row == rows.end()) {
      const std::string name = "SM " + to_string(sm) + ", row " + to_string(rows.size());
      row = rows.insert(row, {events.add_track(group, name)});
    }
    row->free_from = block.time.end;
    events.add_slice(row->track, "block " + to_string(block.block), block.time,
                     {{"kernel", kernel_name(trace, block.launch)}, {"launch", block.launch}});
  }
}

void add_blocks(const Trace& trace, EventList& events) {
  std::map<std::uint32_t, std::vector<PlacedBlock>> by_sm;
  for (LaunchId launch = 0; launch < trace.launches.size(); ++launch) {
    BlockIndex block = 0;
    for (const BlockSpan& span : trace.launches[launch].spans) {
      if (span.time != TimeSpan{}) by_sm[span.sm].push_back({launch, block, span.time});
      ++block;
    }
  }
  if (by_sm.empty()) return;
  const int group = events.add_group("Blocks");
  for (auto& [sm, blocks] : by_sm) add_sm(trace, group, sm, std::move(blocks), events);
}

std::string event_name(const Trace& trace, const WarpEvent& event) {
  constexpr std::array kNames = {"start",
                                 "exit",
                                 "run",
                                 "branch",
                                 "call",
                                 "wait at barrier",
                                 "leave barrier",
                                 "pass a switched-off call",
                                 "load",
                                 "store",
                                 "atomic",
                                 "fence",
                                 "warp sync",
                                 "shuffle",
                                 "vote",
                                 "multiply matrices",
                                 "commit copies",
                                 "wait for copies",
                                 "bulk read",
                                 "bulk write",
                                 "set up an mbarrier",
                                 "arrive at an mbarrier",
                                 "wait at an mbarrier",
                                 "arrive at the cluster's barrier",
                                 "wait for the cluster",
                                 "fetch",
                                 "launch"};
  static_assert(kNames.size() == static_cast<std::size_t>(SiteKind::kLaunch) + 1);
  return "line " + trace.source.name_of(event.line).text() + ": " +
         kNames[static_cast<int>(trace.site(event).kind)];
}

/// An event lasts until its warp's next one. Cycles are spread evenly over the block's span.
void add_warps(const Trace& trace, const BlockLog& block, EventList& events) {
  if (block.events.empty()) return;
  const int group = events.add_group(
      "Warps of block " + to_string(block.block) + ", " + kernel_name(trace, block.launch) +
      ", launch " + to_string(block.launch) + (block.dropped > 0 ? ", log cut short" : ""));
  const TimeSpan span = trace.span_of(block).value_or(TimeSpan{});
  const auto cycles = static_cast<double>(std::max<std::uint64_t>(block.events.back().clock, 1));
  const double cycle = span.duration() > 0 ? static_cast<double>(span.duration()) / cycles : 1;
  const auto time_of = [&](const WarpEvent* event) {
    return span.start + std::llround(static_cast<double>(event->clock) * cycle);
  };
  std::map<WarpIndex, std::vector<const WarpEvent*>> warps;
  for (const WarpEvent& event : block.events) warps[event.warp].push_back(&event);
  for (const auto& [warp, own] : warps) {
    const PerfettoTrack track = events.add_track(group, "warp " + to_string(warp));
    for (std::size_t i = 0; i < own.size(); ++i) {
      events.add_slice(track, event_name(trace, *own[i]),
                       {time_of(own[i]), time_of(own[std::min(i + 1, own.size() - 1)])},
                       {{"cycle", own[i]->clock}, {"active lanes", lane_count(own[i]->mask)}});
    }
  }
}

}  // namespace

std::string to_perfetto(const Trace& trace) {
  EventList events(origin_of(trace.device()));
  add_host(trace, events);
  add_ranges(trace, events);
  add_streams(trace, events);
  add_blocks(trace, events);
  for (const BlockLog& block : trace.blocks) add_warps(trace, block, events);

  const bool probed =
      trace.device().kind == DeviceKind::kGpu && trace.options.probes == Probes::kAll;
  const json about = {{"program", trace.source.name()},
                      {"origin", origin_of(trace.device())},
                      {"times include probes", probed},
                      {"blocks launched", trace.blocks_launched()},
                      {"blocks logged", trace.blocks.size()}};
  return R"({"displayTimeUnit":"ns","metadata":)" + dump(about) + ",\"traceEvents\":[\n" +
         events.text() + "\n]}\n";
}

}  // namespace warpwatch::trace
