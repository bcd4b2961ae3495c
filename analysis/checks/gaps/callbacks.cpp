#include "analysis/checks/gaps/callbacks.hpp"

#include <algorithm>

namespace warpwatch::analysis {

void doubt_callbacks(const trace::Trace& trace, trace::Tally& tally) {
  if (trace.device().kind != trace::DeviceKind::kGpu) return;
  const auto call_of = [&](const trace::Witness& witness) {
    return witness.is_thread() ? trace.launches[witness.launch].call : witness.call;
  };
  std::erase_if(tally.findings, [&](const trace::Finding& finding) {
    if (finding.cause != trace::Cause::kBetweenStreams &&
        finding.cause != trace::Cause::kFreedTooEarly &&
        finding.cause != trace::Cause::kNotYetAllocated) {
      return false;
    }
    const trace::CallId one = call_of(finding.witnesses.front()),
                        other = call_of(finding.witnesses.back());
    if (one == trace::kNone || other == trace::kNone) return false;
    for (trace::CallId id = std::min(one, other); id < std::max(one, other); ++id) {
      const trace::HostCall& call = trace.calls[id];
      // The nodes of one launch are all queued before any of them runs.
      const bool is_beside =
          call.graph != trace::kNone && call.graph == trace.calls[std::max(one, other)].graph;
      if (call.kind != trace::CallKind::kHostFunction || is_beside) continue;
      tally.gaps.push_back({trace::GapKind::kCallback, call.line});
      return true;
    }
    return false;
  });
}

}  // namespace warpwatch::analysis
