// Two readings of the host's clock around a launch, with no wait, time only the launch. A program
// that means that shows it: it also uses events, or reads the clock once more after a wait.
#include <algorithm>

#include "analysis/checks/host/host_findings.hpp"
#include "analysis/checks/races/stream_order.hpp"

namespace warpwatch::analysis {
namespace {

/// The last kernel that was launched between two readings, or kNone.
std::uint32_t last_kernel(const trace::Trace& trace, trace::ClockReading from,
                          trace::ClockReading to) {
  const auto& all = trace.operations;
  for (auto work = std::ranges::lower_bound(all, to.before, {}, &trace::Operation::call);
       work != all.begin() && (--work)->call >= from.before;) {
    if (work->kind == trace::OperationKind::kKernel) return work - all.begin();
  }
  return trace::kNone;
}

}  // namespace

void find_unsynchronised_timers(const trace::Trace& trace, Ledger& ledger) {
  const bool has_unseen_waits =
      trace.left_out.host_calls > 0 ||
      std::ranges::count(ledger.tally().gaps, trace::GapKind::kUnfollowedCall, &trace::Gap::kind) >
          0;
  // With several threads, one's readings say nothing of another's launches.
  const auto rules_out = [](const trace::HostCall& call) {
    return call.name == "cudaEventElapsedTime" || call.thread != 0 ||
           call.kind == trace::CallKind::kHostFunction;
  };
  if (has_unseen_waits || std::ranges::any_of(trace.calls, rules_out)) return;
  const std::vector<trace::ClockReading>& readings = trace.clock_readings;
  StreamOrder order(trace);
  for (std::size_t at = 1; at < readings.size(); ++at) {
    const std::uint32_t kernel = last_kernel(trace, readings[at - 1], readings[at]);
    if (kernel == trace::kNone || readings[at].line == 0 ||
        order.is_awaited(kernel, readings[at].before)) {
      continue;
    }
    const bool is_read_again = at + 1 < readings.size() &&
                               readings[at + 1].line != readings[at - 1].line &&
                               order.is_awaited(kernel, readings[at + 1].before);
    // A loop that runs until some time has passed reads its clock on one line.
    if (is_read_again || (at + 1 < readings.size() && readings[at + 1].line == readings[at].line)) {
      continue;
    }
    const trace::CallId launch = trace.operations[kernel].call;
    ledger.add(trace::Finding{
        .kind = trace::FindingKind::kUnsynchronisedTimer,
        .witnesses = {{.line = readings[at].line},
                      {.line = trace.calls[launch].line, .blamed = false, .call = launch}}});
  }
}

}  // namespace warpwatch::analysis
