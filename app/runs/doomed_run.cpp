#include "app/runs/doomed_run.hpp"

#include <algorithm>

#include "app/runs/quiet_run.hpp"
#include "app/runs/screen_run.hpp"

namespace warpwatch::app {
namespace {

/// The first that has no end, or else the last whose blocks' times were lost.
trace::LaunchId find_doomed_launch(const trace::Trace& trace) {
  trace::LaunchId doomed = trace::kNone;
  for (const trace::Operation& operation : trace.operations) {
    if (operation.launch == trace::kNone || !trace.launches[operation.launch].spans.empty()) {
      continue;
    }
    if (operation.time.duration() == 0) return operation.launch;
    if (!trace.outcome.device_fault.empty()) doomed = operation.launch;
  }
  return doomed;
}

void take_logs(trace::Trace& trace, const trace::Trace& again) {
  const trace::LaunchId launch = again.options.doomed_launch;
  std::erase_if(trace.blocks, [&](const trace::BlockLog& log) { return log.launch == launch; });
  trace.blocks.insert(std::ranges::upper_bound(trace.blocks, launch, {}, &trace::BlockLog::launch),
                      again.blocks.begin(), again.blocks.end());
  // The first run lost the addresses of its variables too.
  for (const trace::RegionId id : trace.kernels[trace.launches[launch].kernel].shared) {
    trace.regions[id].base = again.regions[id].base;
  }
  if (trace.outcome.device_fault.empty()) {
    trace.observed.insert(trace.observed.end(), again.observed.begin(), again.observed.end());
  }
  trace.reruns.push_back(trace::Rerun::kDoomedLaunch);
}

}  // namespace

void log_doomed_launch(trace::Trace& trace, capture::Request request, const Observer& observer) {
  const trace::LaunchId unfinished = find_doomed_launch(trace);
  if (trace.options.probes != trace::Probes::kAll || unfinished == trace::kNone) return;
  request.timeout = kLongestRerun;
  const bool has_faulted = !trace.outcome.device_fault.empty();
  const trace::Screening screening =
      has_faulted ? screen(trace, request, observer) : trace::Screening{};

  trace::Options& options = request.options;
  options.doomed_launch = unfinished;
  const auto bad = std::ranges::find_if(screening.suspects, [&](const trace::Suspect& suspect) {
    return suspect.suspicion == trace::Suspicion::kBadAddress &&
           trace.launches[suspect.launch].spans.empty();
  });
  if (bad != screening.suspects.end()) {
    options.doomed_launch = bad->launch;
    options.blocks = {bad->block};
    options.runs_named_blocks_only = true;
  }
  const std::optional<trace::Trace> again = repeat_quietly(trace, request, observer);
  if (!again || again->blocks.empty() || again->regions.size() > trace.regions.size()) return;
  const bool ends_alike =
      has_faulted ? options.runs_named_blocks_only || !again->outcome.device_fault.empty()
                  : !again->observed.empty();
  if (ends_alike) take_logs(trace, *again);
}

}  // namespace warpwatch::app
