#include "app/runs/reruns.hpp"

#include <algorithm>
#include <optional>

#include "analysis/analysis.hpp"
#include "analysis/checks/races/removed_accesses.hpp"
#include "app/runs/doomed_run.hpp"
#include "app/runs/follow.hpp"
#include "app/runs/quiet_run.hpp"
#include "app/runs/screen_run.hpp"
#include "capture/machine.hpp"

namespace warpwatch::app {
namespace {

using trace::Finding;
using trace::FindingKind;
using trace::Rerun;

std::optional<trace::Trace> emulate_quietly(capture::Request request, const Observer& observer) {
  request.device = trace::DeviceKind::kEmulator;
  request.timeout = kLongestRerun;
  return rerun_quietly(std::move(request), observer);
}

bool has_ended(const trace::Trace& trace) { return trace.outcome.ending == trace::Ending::kExited; }

bool explains_ending(const Finding& finding) {
  return finding.kind == FindingKind::kOutOfBounds || finding.kind == FindingKind::kMisaligned ||
         ((finding.kind == FindingKind::kHang || finding.kind == FindingKind::kCrash) &&
          finding.witnesses[0].is_thread() && finding.cause != trace::Cause::kTimeLimit);
}

/// Points evidence of another run of the program at the same things in this one, if it has them.
bool carry_over(Finding& finding, const trace::Trace& from, const trace::Trace& to) {
  for (trace::Witness& witness : finding.witnesses) {
    witness.event = trace::kNone;
    if (witness.is_thread() &&
        (witness.launch >= to.launches.size() ||
         to.launches[witness.launch].grid != from.launches[witness.launch].grid ||
         to.launches[witness.launch].block != from.launches[witness.launch].block)) {
      return false;
    }
    if (witness.call != trace::kNone) {
      const auto call = std::ranges::find_if(to.calls, [&](const trace::HostCall& other) {
        return other.line == witness.line && other.kind == from.calls[witness.call].kind;
      });
      if (call == to.calls.end()) return false;
      witness.call = call - to.calls.begin();
    }
    const trace::Region& region = from.region(witness.address);
    const auto same = std::ranges::find_if(to.regions, [&](const trace::Region& other) {
      return !region.name.empty() && other.name == region.name && other.bytes == region.bytes;
    });
    witness.address = same == to.regions.end()
                          ? trace::Address(trace::unmapped_region(region.space), 0)
                          : trace::Address(same - to.regions.begin(), witness.address.offset());
  }
  return true;
}

/// Takes the errors of these kinds that the trace does not show itself.
void adopt(trace::Trace& trace, const trace::Trace& rerun,
           std::initializer_list<FindingKind> kinds) {
  const analysis::Analysis known = analysis::analyse(trace);
  for (Finding finding : analysis::analyse(rerun).findings) {
    if (analysis::has_the_like(known, finding) || std::ranges::count(kinds, finding.kind) == 0) {
      continue;
    }
    finding.as_written = rerun.options.as_written && !trace.options.as_written;
    if (carry_over(finding, rerun, trace)) trace.observed.push_back(std::move(finding));
  }
}

void check_as_written(trace::Trace& trace, capture::Request request, const Observer& observer) {
  if (trace.options.as_written || analysis::find_removed_shared_access(trace) == 0) return;
  request.options.as_written = true;
  const auto rerun = emulate_quietly(request, observer);
  if (rerun) {
    adopt(trace, *rerun,
          {FindingKind::kSharedRace, FindingKind::kSameValueRace, FindingKind::kUninitializedRead});
  }
  trace.reruns.push_back(rerun && has_ended(*rerun) ? Rerun::kAsWritten : Rerun::kAsWrittenFailed);
}

/// What a GPU does not show: the host's accesses, and those to a thread's own arrays.
void check_unseen_accesses(trace::Trace& trace, const capture::Request& request,
                           const Observer& observer) {
  const bool of_host = analysis::first_unwatched_buffer(trace) != trace::kNone;
  const bool of_threads = std::ranges::any_of(trace.launches, [&](const trace::Launch& launch) {
    return std::ranges::count(trace.kernels[launch.kernel].unlogged, trace::UnloggedKind::kOwnArray,
                              &trace::Unlogged::kind) > 0;
  });
  if (!of_host && !of_threads) return;
  const auto rerun = emulate_quietly(request, observer);
  if (!rerun) return;
  if (of_host) adopt(trace, *rerun, {FindingKind::kAsyncHazard});
  if (of_threads) adopt(trace, *rerun, {FindingKind::kOutOfBounds});
  if (of_host && has_ended(*rerun)) trace.reruns.push_back(Rerun::kHostAccesses);
  if (of_threads && has_ended(*rerun)) trace.reruns.push_back(Rerun::kOwnArrays);
}

bool is_explained(const trace::Trace& trace) {
  return std::ranges::any_of(analysis::analyse(trace).findings, explains_ending);
}

trace::Trace explain(trace::Trace on_gpu, const capture::Request& request, bool may_emulate,
                     const Observer& observer) {
  if (is_explained(on_gpu)) return on_gpu;
  log_doomed_launch(on_gpu, request, observer);
  if (!may_emulate || is_explained(on_gpu)) return on_gpu;
  auto rerun = emulate_quietly(request, observer);
  if (!rerun || !is_explained(*rerun)) {
    on_gpu.reruns.push_back(Rerun::kFaultNotRepeated);
    return on_gpu;
  }
  rerun->reruns.push_back(on_gpu.outcome.device_fault.empty() ? Rerun::kAfterGpuHang
                                                              : Rerun::kAfterGpuFault);
  return std::move(*rerun);
}

}  // namespace

trace::Trace run_and_follow_up(const capture::Request& request, bool may_switch_device,
                               const Observer& observer) {
  trace::Trace trace = capture::run(request, observer);
  const bool on_gpu = request.device == trace::DeviceKind::kGpu;
  const bool may_emulate = may_switch_device && on_gpu;
  if (on_gpu &&
      (!trace.outcome.device_fault.empty() || trace.outcome.ending == trace::Ending::kTimedOut)) {
    return explain(std::move(trace), request, may_emulate, observer);
  }
  if (!has_ended(trace) || trace.options.probes != trace::Probes::kAll) return trace;
  if (on_gpu) screen_every_block(trace, request, observer);
  check_as_written(trace, request, observer);
  capture::Request brief = request;
  brief.timeout = kLongestRerun;
  follow_not_finite(trace, brief, observer);
  if (may_emulate) check_unseen_accesses(trace, request, observer);
  return trace;
}

}  // namespace warpwatch::app
