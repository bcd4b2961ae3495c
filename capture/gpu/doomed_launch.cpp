#include "capture/gpu/doomed_launch.hpp"

#include <algorithm>

#include "analysis/checks/memory/reach.hpp"

namespace warpwatch::gpu {
namespace {

bool has_bad_address(const trace::Trace& trace, const trace::BlockLog& log,
                     const trace::WarpEvent& event) {
  const std::uint32_t width = trace.site(event).width;
  for (const int lane : trace::Lanes{event.mask}) {
    const trace::Address address = log.address(event, lane);
    if (trace.absolute(address) % width != 0 ||
        !analysis::is_in_reach(trace, log.launch, address, width)) {
      return true;
    }
  }
  return false;
}

}  // namespace

void drop_unfinished_reads(const trace::Trace& trace, trace::BlockLog& log) {
  std::vector<trace::LaneMask> went_on(trace::warps_in(trace.launches[log.launch].block));
  for (std::size_t at = log.events.size(); at-- > 0;) {
    const trace::WarpEvent event = log.events[at];
    const trace::SiteKind kind = trace.site(event).kind;
    const bool reads = kind == trace::SiteKind::kLoad || kind == trace::SiteKind::kAtomic;
    if (reads && (event.mask & ~went_on[event.warp]) != 0 && !has_bad_address(trace, log, event)) {
      log.events.erase(log.events.begin() + std::ptrdiff_t(at));
    }
    went_on[event.warp] |= event.mask;
  }
}

void note_stuck_threads(const RawBlock& block, trace::Trace& trace) {
  if (!trace.outcome.device_fault.empty() || !trace.observed.empty()) return;
  std::vector<trace::Witness> groups;
  for (std::uint32_t thread = 0; thread < trace.launches[block.launch].block.count(); ++thread) {
    const trace::SiteId id = block.summaries[thread].latest_site;
    if (id >= trace.sites.size() || trace.sites[id].kind == trace::SiteKind::kExit) continue;
    const trace::Site& site = trace.sites[id];
    auto group = std::ranges::find(groups, site.line, &trace::Witness::line);
    if (group == groups.end()) {
      const bool waits = site.kind == trace::SiteKind::kBarrierArrive;
      group = groups.insert(group,
                            {.action = waits ? trace::Action::kWaitAtBarrier : trace::Action::kRun,
                             .line = site.line,
                             .blamed = false,
                             .launch = block.launch,
                             .block = block.block,
                             .thread = thread});
    }
    if (group->warp() == thread / trace::kWarpSize) {
      group->lanes |= trace::lane_bit(thread % trace::kWarpSize);
    }
  }
  if (groups.empty()) return;
  // Those at a barrier only wait for the others.
  std::ranges::stable_sort(groups, {}, &trace::Witness::action);
  groups[0].blamed = true;
  trace.observed.push_back(
      {.kind = trace::FindingKind::kHang, .cause = trace::Cause::kTimeLimit, .witnesses = groups});
}

}  // namespace warpwatch::gpu
