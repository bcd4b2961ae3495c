#include "capture/inquire.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "capture/build/program.hpp"
#include "capture/build/toolkit.hpp"
#include "capture/machine.hpp"
#include "capture/process/folders.hpp"

namespace warpwatch::capture {
namespace {

void require_same_launches(const trace::Trace& first, const trace::Trace& second,
                           trace::LaunchId last) {
  if (second.outcome.ending == trace::Ending::kCancelled) throw Cancelled();
  for (trace::LaunchId id = 0; id <= last && id < second.launches.size(); ++id) {
    if (id < first.launches.size() && first.launches[id].grid == second.launches[id].grid &&
        first.launches[id].block == second.launches[id].block &&
        first.kernels[first.launches[id].kernel].name ==
            second.kernels[second.launches[id].kernel].name) {
      continue;
    }
    throw Error(Failure::kUnsupported,
                first.source.name() +
                    " makes other launches when it runs again, so its values cannot be followed");
  }
}

/// False also for a run in which lockstep was of no use.
bool has_no_races(const trace::Trace& trace) {
  const auto is_harmless = [](const trace::Finding& finding) {
    return row_of(finding.kind).severity == trace::Severity::kCost ||
           finding.kind == trace::FindingKind::kFirstNan ||
           finding.kind == trace::FindingKind::kUnwrittenResult;
  };
  return trace.device().kind == trace::DeviceKind::kEmulator && trace.checked.repeated_blocks > 0 &&
         trace.outcome.ending == trace::Ending::kExited && trace.observed.empty() &&
         trace.checked.gaps.empty() && std::ranges::all_of(trace.checked.findings, is_harmless);
}

}  // namespace

void complete_inquiry(Request request, const Observer& observer) {
  std::optional<Inquiry> inquiry = take_inquiry(request.inquiry);
  if (!inquiry) return;
  if (!inquiry->blocks.empty()) {
    request.options.as_written = true;
    observer.progress({Phase::kCompiling});
    inquiry->unoptimised_ptx = {compile(find_toolkit(), request, observer).ptx};
  }
  write_inquiry(request.inquiry, *inquiry);
}

std::vector<trace::Flow> inquire(Request request, const trace::Trace& trace, Inquiry inquiry,
                                 const Observer& observer) {
  const Observer quiet{.progress = observer.progress, .stop = observer.stop};
  const TemporaryFolder folder;
  request.source = trace.source;
  request.options = trace.options;
  request.options.probes = trace::Probes::kAll;
  request.device = trace::DeviceKind::kEmulator;
  request.inherit_input = false;
  request.inquiry = folder.path();
  inquiry.regions = trace.regions;
  inquiry.has_no_races = has_no_races(trace);
  write_inquiry(folder.path(), inquiry);
  if (!runs_elsewhere()) complete_inquiry(request, quiet);

  const trace::Trace again = run(request, quiet);
  require_same_launches(trace, again,
                        inquiry.blocks.empty() ? trace::kNone : inquiry.blocks.rbegin()->first);
  std::vector<trace::Flow> answers = read_answers(folder.path());
  if (again.outcome.ending != trace::Ending::kExited &&
      trace.outcome.ending == trace::Ending::kExited) {
    throw Error(Failure::kUnsupported, trace.source.name() +
                                           " did not finish when it ran again on the emulator; "
                                           "make it smaller, or raise --timeout");
  }
  for (const trace::Flow& flow : answers) trace::validate(trace, flow);
  return answers;
}

}  // namespace warpwatch::capture
