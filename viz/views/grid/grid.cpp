// Chooses the launch, and the picture that it calls for.
#include "viz/views/grid/grid.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "analysis/models/block_schedule.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/grid/pictures.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using Group = std::vector<trace::LaunchId>;

/// Launches shown together: those of one stream only follow each other, so a few tell all.
constexpr std::size_t kMostInOneStream = 3, kMostInStreams = 32;
/// A grid this small says more about warps than about SMs.
constexpr std::uint64_t kSmallGrid = 8;
constexpr std::uint64_t kMostThreads = 1024;

trace::LaunchId largest(const trace::Trace& trace, const Group& group) {
  return std::ranges::max(group, {},
                          [&](trace::LaunchId id) { return trace.launches[id].spans.size(); });
}

/// A refused launch, or else the largest of the group with the most streams. A later group wins a
/// tie, as the first is often a warm-up.
trace::LaunchId most_telling_launch(const trace::Trace& trace, const std::vector<Group>& groups) {
  for (trace::LaunchId launch = 0; launch < trace.launches.size(); ++launch) {
    if (trace.is_refused(trace.launches[launch])) return launch;
  }
  if (groups.empty()) return 0;
  const auto best =
      std::ranges::max_element(groups.rbegin(), groups.rend(), {}, [&](const Group& group) {
        return std::pair(count_streams(trace, group),
                         trace.launches[largest(trace, group)].spans.size());
      });
  return largest(trace, *best);
}

Group companions(const trace::Trace& trace, const std::vector<Group>& groups,
                 trace::LaunchId launch) {
  for (const Group& group : groups) {
    const auto place = std::ranges::find(group, launch);
    if (place == group.end()) continue;
    const std::size_t count =
        std::min(group.size(), count_streams(trace, group) > 1 ? kMostInStreams : kMostInOneStream);
    const auto first = std::min(place, group.end() - static_cast<std::ptrdiff_t>(count));
    return {first, first + static_cast<std::ptrdiff_t>(count)};
  }
  return {};
}

}  // namespace

std::size_t count_streams(const trace::Trace& trace, const Group& group) {
  std::set<trace::StreamId> streams;
  for (const trace::LaunchId launch : group) {
    streams.insert(trace.calls[trace.launches[launch].call].stream);
  }
  return streams.size();
}

std::vector<Line> launch_lines(const trace::Trace& trace, trace::LaunchId launch) {
  const trace::Launch& own = trace.launches[launch];
  return {trace.calls[own.call].line, trace.kernels[own.kernel].line};
}

std::string launch_text(const trace::Trace& trace, trace::LaunchId launch) {
  const trace::Launch& own = trace.launches[launch];
  return trace.kernels[own.kernel].name + "<<<" + shape_text(own.grid) + ", " +
         shape_text(own.block) +
         (own.dynamic_shared_bytes == 0 ? "" : ", " + std::to_string(own.dynamic_shared_bytes)) +
         ">>>";
}

std::unique_ptr<View> make_grid_view(const Subject& subject) {
  const trace::Trace& trace = subject.trace;
  if (trace.launches.empty()) {
    return empty_view(rich(subject.words, "grid.none"), subject.words("view.no_events.no_launch"));
  }
  const std::vector<Group> groups = analysis::find_launch_groups(trace);
  const auto picked = subject.selection.launch;
  const trace::LaunchId id =
      picked && *picked < trace.launches.size() ? *picked : most_telling_launch(trace, groups);
  const trace::Launch& launch = trace.launches[id];
  const Group group = companions(trace, groups, id);

  std::vector<Aspect> aspects;
  if (!trace.is_refused(launch) && launch.grid.count() > 0 &&
      launch.block.count() - 1 < kMostThreads) {
    aspects.push_back({"grid/warps", [&] { return make_warps_view(subject, id); }});
  }
  if (!group.empty()) {
    const bool leads = launch.grid.count() > kSmallGrid || count_streams(trace, group) > 1;
    aspects.insert(leads ? aspects.begin() : aspects.end(),
                   {"grid/sms", [&] { return make_sms_view(subject, group, id); }});
  }
  aspects.push_back({"grid/limits", [&] { return make_limits_view(subject, id); }});
  return make_aspect(subject, aspects);
}

}  // namespace warpwatch::viz
