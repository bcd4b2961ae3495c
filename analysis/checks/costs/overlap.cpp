// The causes are read from the calls, so they are the same on every device and with any probes.
// Times give the figures: how long the GPU was busy, and the least that its streams and engines
// would allow.
#include <algorithm>
#include <map>
#include <set>

#include "analysis/checks/host/host_findings.hpp"

namespace warpwatch::analysis {
namespace {

using trace::CallKind;
using trace::Cause;
using trace::Operation;
using trace::OperationKind;
using Work = std::vector<const Operation*>;

/// The work that was queued in streams between two calls that wait for it.
struct Batch {
  Work work;
  std::set<trace::StreamId> streams;
  trace::CallId ended_by = trace::kNone;
  Cause cause = Cause::kSynchronisingCall;
};

bool waits(const trace::HostCall& call) {
  return call.is_sync() || (call.kind == CallKind::kFree && !call.name.ends_with("Async"));
}

std::vector<Batch> split_into_batches(const trace::Trace& trace) {
  std::vector<Batch> batches(1);
  const auto end_batch = [&](trace::CallId call, Cause cause) {
    if (batches.back().work.empty()) return;
    batches.back().ended_by = call;
    batches.back().cause = cause;
    batches.emplace_back();
  };
  trace::CallId next_call = 0;
  for (const Operation& operation : trace.operations) {
    for (; next_call < operation.call; ++next_call) {
      const trace::HostCall& call = trace.calls[next_call];
      // Waiting for an older stream or event while newer work runs is how pipelines are built.
      const auto& streams = batches.back().streams;
      const bool waits_for_batch = call.kind == CallKind::kSyncStream
                                       ? streams == std::set{call.stream}
                                       : call.kind != CallKind::kSyncEvent;
      if (waits(call) && waits_for_batch) end_batch(next_call, Cause::kSynchronisingCall);
    }
    if (trace.calls[operation.call].graph != trace::kNone) continue;
    if (operation.stream != trace::kDefaultStream) {
      batches.back().work.push_back(&operation);
      batches.back().streams.insert(operation.stream);
    } else if (std::ranges::none_of(batches.back().streams, [&](trace::StreamId stream) {
                 return trace.streams[stream].non_blocking;
               })) {
      end_batch(operation.call, Cause::kDefaultStreamWork);
    }
  }
  return batches;
}

std::vector<trace::Address> buffers_of(const trace::Trace& trace, const Operation& operation) {
  std::vector<trace::Address> buffers = {operation.source, operation.destination};
  if (operation.launch != trace::kNone) {
    for (const auto& argument : trace.launches[operation.launch].arguments) {
      buffers.push_back(argument.target);
    }
  }
  std::erase_if(buffers, [&](trace::Address address) {
    return trace.region(address).kind == trace::RegionKind::kUnmapped;
  });
  return buffers;
}

/// The same lines for other streams, or other buffers: then the wait between them serves nothing.
bool look_independent(const trace::Trace& trace, const Batch& first, const Batch& second) {
  if (std::ranges::find_first_of(first.streams, second.streams) != first.streams.end()) {
    return false;
  }
  const auto line = [&](const Operation* operation) { return trace.calls[operation->call].line; };
  if (std::ranges::count(first.work, line(second.work[0]), line) > 0) return true;
  std::set<std::uint64_t> used;
  for (const Operation* operation : first.work) {
    for (const auto buffer : buffers_of(trace, *operation)) {
      used.insert(std::bit_cast<std::uint64_t>(buffer));
    }
  }
  return std::ranges::none_of(second.work, [&](const Operation* operation) {
    return std::ranges::any_of(buffers_of(trace, *operation), [&](trace::Address buffer) {
      return used.contains(std::bit_cast<std::uint64_t>(buffer));
    });
  });
}

/// As it would be in the mended program, whose memory is pinned.
std::int64_t mended_duration(const Operation& operation) {
  constexpr std::int64_t kPinnedBytesPerNanosecond = 50, kCopyLatency = 2000;
  const bool crosses = operation.kind == OperationKind::kCopyToDevice ||
                       operation.kind == OperationKind::kCopyToHost;
  const std::int64_t duration = operation.time.duration();
  if (!crosses || operation.pinned) return duration;
  return std::min(duration, kCopyLatency + static_cast<std::int64_t>(operation.bytes) /
                                               kPinnedBytesPerNanosecond);
}

/// How long the work takes if each piece waits only for its stream and its engine. The first copy
/// in and the last copy out still have nothing to overlap with.
std::int64_t time_when_overlapped(const trace::Trace& trace, Work work) {
  std::ranges::sort(work, {}, &Operation::call);
  std::map<trace::StreamId, std::int64_t> streams;
  std::map<OperationKind, std::int64_t> engines;
  std::int64_t end = 0;
  trace::StreamId stream = work[0]->stream;
  for (const Operation* operation : work) {
    // A launch that was given no stream belongs in that of the copy before it.
    if (operation->stream != trace::kDefaultStream) stream = operation->stream;
    const std::int64_t duration = mended_duration(*operation);
    const OperationKind engine = operation->computes() ? OperationKind::kKernel : operation->kind;
    const std::int64_t start = std::max(streams[stream], engines[engine]);
    end = std::max(end, streams[stream] = start + duration);
    // A small kernel leaves SMs to the next.
    const std::int64_t sms = std::max<std::int64_t>(trace.device().sm_count, 1);
    const std::int64_t taken =
        operation->launch == trace::kNone
            ? sms
            : std::min<std::int64_t>(trace.launches[operation->launch].grid.count(), sms);
    engines[engine] = start + duration * taken / sms;
  }
  return end;
}

Amount measure(const trace::Trace& trace, Work work) {
  std::ranges::sort(work, {}, [](const Operation* operation) { return operation->time.start; });
  Amount amount;
  std::int64_t busy_until = work[0]->time.start;
  for (const Operation* operation : work) {
    const trace::TimeSpan time = operation->time;
    amount.actual += std::max<std::int64_t>(time.end - std::max(time.start, busy_until), 0);
    busy_until = std::max(busy_until, time.end);
  }
  amount.best = std::min<std::uint64_t>(time_when_overlapped(trace, work), amount.actual);
  return amount;
}

void report(const trace::Trace& trace, Cause cause, const std::vector<trace::CallId>& calls,
            const Work& work, Ledger& ledger) {
  const Amount amount = measure(trace, work);
  trace::Finding finding{.kind = trace::FindingKind::kNoOverlap,
                         .cause = cause,
                         .count = calls.size(),
                         .actual = amount.actual,
                         .best = amount.best};
  for (const trace::CallId call : calls) {
    const Line line = trace.calls[call].line;
    if (std::ranges::count(finding.witnesses, line, &trace::Witness::line) > 0) continue;
    finding.witnesses.push_back({.line = line, .call = call});
  }
  ledger.add(finding);
}

void find_pageable_copies(const trace::Trace& trace, const Batch& batch, Ledger& ledger) {
  if (batch.streams.size() < 2) return;
  // A copy to pageable memory stops the host until its stream is done, so it is the worse.
  for (const OperationKind kind : {OperationKind::kCopyToHost, OperationKind::kCopyToDevice}) {
    std::vector<trace::CallId> calls;
    for (const Operation* operation : batch.work) {
      if (operation->kind == kind && !operation->pinned) calls.push_back(operation->call);
    }
    if (!calls.empty()) return report(trace, Cause::kPageableMemory, calls, batch.work, ledger);
  }
}

/// A launch that was given no stream, between two copies that were, in stream after stream.
void find_launches_without_stream(const trace::Trace& trace, Ledger& ledger) {
  struct Loop {
    std::vector<trace::CallId> launches;
    std::set<trace::StreamId> streams;
    Work work;
  };
  std::map<Line, Loop> loops;
  for (std::size_t at = 1; at + 1 < trace.operations.size(); ++at) {
    const Operation &before = trace.operations[at - 1], &launch = trace.operations[at],
                    &after = trace.operations[at + 1];
    if (launch.kind != OperationKind::kKernel || launch.stream != trace::kDefaultStream ||
        before.stream == trace::kDefaultStream || before.stream != after.stream ||
        trace.streams[before.stream].non_blocking) {
      continue;
    }
    Loop& loop = loops[trace.calls[launch.call].line];
    loop.launches.push_back(launch.call);
    loop.streams.insert(before.stream);
    loop.work.insert(loop.work.end(), {&before, &launch, &after});
  }
  for (const auto& [line, loop] : loops) {
    if (loop.streams.size() > 1) {
      report(trace, Cause::kDefaultStreamWork, loop.launches, loop.work, ledger);
    }
  }
}

}  // namespace

void find_missed_overlap(const trace::Trace& trace, Ledger& ledger) {
  // The figures below count the engines of one device.
  if (std::ranges::any_of(trace.operations, &Operation::device)) return;
  find_launches_without_stream(trace, ledger);
  const std::vector<Batch> batches = split_into_batches(trace);
  for (const Batch& batch : batches) find_pageable_copies(trace, batch, ledger);

  for (std::size_t first = 0, last = 0; first < batches.size(); first = ++last) {
    Work work = batches[first].work;
    std::vector<trace::CallId> calls;
    for (; last + 1 < batches.size() && !batches[last + 1].work.empty() &&
           batches[last].cause == batches[first].cause &&
           look_independent(trace, batches[last], batches[last + 1]);
         ++last) {
      calls.push_back(batches[last].ended_by);
      work.insert(work.end(), batches[last + 1].work.begin(), batches[last + 1].work.end());
    }
    if (!calls.empty()) report(trace, batches[first].cause, calls, work, ledger);
  }
}

}  // namespace warpwatch::analysis
