#include "analysis/checks/gaps/gaps.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/checks/gaps/kernel_paths.hpp"
#include "analysis/checks/gaps/unfollowed_calls.hpp"

namespace warpwatch::analysis {
namespace {

using trace::Finding;
using trace::FindingKind;
using trace::Reach;
using trace::Unlogged;
using trace::Witness;

trace::GapKind gap_kind(trace::UnloggedKind kind) {
  switch (kind) {
    case trace::UnloggedKind::kFallback:
      return trace::GapKind::kFallback;
    case trace::UnloggedKind::kOtherSource:
      return trace::GapKind::kOtherSource;
    case trace::UnloggedKind::kOwnArray:
      return trace::GapKind::kOwnArrays;
    default:
      return trace::GapKind::kInstruction;
  }
}

/// Tells whether something that the trace does not show could make a finding false.
class Doubts {
 public:
  explicit Doubts(const trace::Trace& trace)
      : trace_(trace), calls_(find_unfollowed_calls(trace)), paths_(trace) {}

  bool explain(const Finding& finding) {
    const auto is_in_other_source = [&](const Witness& witness) {
      return witness.blamed && any_unlogged(witness, [&](const Unlogged& code) {
               return code.kind == trace::UnloggedKind::kOtherSource && code.line == witness.line;
             });
    };
    const Witness& subject = finding.witnesses.front();
    // How the run ended was seen, whatever led to it.
    if (finding.kind == FindingKind::kHang || finding.kind == FindingKind::kCrash) return false;
    if (finding.is_error() && std::ranges::any_of(finding.witnesses, is_in_other_source)) {
      return true;
    }
    if (finding.cause == trace::Cause::kBetweenStreams) {
      return may_order_streams(subject, finding.witnesses.back());
    }
    if (finding.kind == FindingKind::kUnwrittenResult) return may_fill_global(subject);
    if (!subject.is_thread()) {
      return finding.kind == FindingKind::kUninitializedRead && may_fill_global(subject);
    }
    if (is_race(finding.kind)) return may_order_threads(subject, finding.witnesses.back());
    if (finding.kind == FindingKind::kUninitializedRead) {
      return is_shared(subject) ? may_fill_shared(subject) : may_fill_global(subject);
    }
    // An address in memory that we did not see allocated looks like an overrun of its neighbour.
    return finding.kind == FindingKind::kOutOfBounds && !is_shared(subject) &&
           std::ranges::any_of(calls_, [&](const UnfollowedCall& call) {
             return call.may_do_anything && call.id < call_of(subject);
           });
  }

 private:
  bool is_shared(const Witness& witness) const {
    return trace_.region(witness.address).space == trace::Space::kShared;
  }
  trace::CallId call_of(const Witness& witness) const {
    return witness.is_thread() ? trace_.launches[witness.launch].call : witness.call;
  }
  trace::KernelId kernel_of(const Witness& witness) const {
    return trace_.launches[witness.launch].kernel;
  }
  template <typename Test>
  bool any_unlogged(const Witness& witness, Test test) const {
    return witness.is_thread() &&
           std::ranges::any_of(trace_.kernels[kernel_of(witness)].unlogged, test);
  }

  bool may_order_streams(const Witness& one, const Witness& other) const {
    const trace::CallId first = std::min(call_of(one), call_of(other));
    const trace::CallId last = std::max(call_of(one), call_of(other));
    const auto orders = [](const Unlogged& code) { return code.effects.orders == Reach::kDevice; };
    return any_unlogged(one, orders) || any_unlogged(other, orders) ||
           std::ranges::any_of(calls_, [&](const UnfollowedCall& call) {
             return call.id <= last && (call.id >= first || call.may_do_anything);
           });
  }

  /// One thread must be able to synchronise after its access, and the other before its own.
  bool may_order_threads(const Witness& one, const Witness& other) {
    const trace::KernelId kernel = kernel_of(one);
    const auto orders_any = [](const Unlogged& code) {
      return code.effects.orders > Reach::kNobody;
    };
    if (!any_unlogged(one, orders_any)) return false;
    // What is ordered within a block can be passed on to another by a fence and an atomic.
    const Reach needed =
        one.block == other.block || paths_.has_fence(kernel) ? Reach::kBlock : Reach::kCluster;
    const auto is_ordered_before = [&](const Witness& earlier, const Witness& later) {
      const auto releases = [&](const Unlogged& code) {
        return code.effects.orders >= needed && paths_.may_come_after(kernel, code, earlier.line);
      };
      const auto acquires = [&](const Unlogged& code) {
        return code.effects.orders >= needed && paths_.may_come_before(kernel, code, later.line);
      };
      // With a fence in the kernel, one end of the chain may be in the log.
      const bool has_release = any_unlogged(one, releases),
                 has_acquire = any_unlogged(one, acquires);
      return paths_.has_fence(kernel) ? has_release || has_acquire : has_release && has_acquire;
    };
    return is_ordered_before(one, other) || is_ordered_before(other, one);
  }

  bool may_fill_shared(const Witness& reader) {
    return any_unlogged(reader, [&](const Unlogged& code) {
      const auto [reads, writes, orders] = code.effects;
      return ((reads | writes) & trace::kClusterMemory) != 0 ||
             ((writes & trace::kSharedMemory) != 0 &&
              paths_.may_come_before(kernel_of(reader), code, reader.line));
    });
  }

  /// Nothing tells where an unlogged write went, so it may be in any allocation of its time.
  bool may_fill_global(const Witness& reader) const {
    const trace::CallId allocated = trace_.region(reader.address).allocated_by;
    const auto is_in_time = [&](trace::CallId call) {
      return (allocated == trace::kNone || allocated < call) && call <= call_of(reader);
    };
    const auto writes = [](const Unlogged& code) {
      return (code.effects.writes & trace::kGlobalMemory) != 0;
    };
    const auto has_written = [&](const trace::Launch& launch) {
      return is_in_time(launch.call) && trace_.has_started(launch) &&
             std::ranges::any_of(trace_.kernels[launch.kernel].unlogged, writes);
    };
    // The checks take blocks one by one, so the writer may be one that they took later.
    const auto joins_blocks = [](const Unlogged& code) {
      return code.effects.orders >= Reach::kCluster;
    };
    return any_unlogged(reader, joins_blocks) ||
           std::ranges::any_of(trace_.launches, has_written) ||
           std::ranges::any_of(calls_, is_in_time, &UnfollowedCall::id);
  }

  const trace::Trace& trace_;
  std::vector<UnfollowedCall> calls_;
  KernelPaths paths_;
};

}  // namespace

void add_gaps(const trace::Trace& trace, Ledger& ledger) {
  std::map<Line, const Unlogged*> by_line;
  std::set<std::pair<trace::KernelId, Line>> launched;
  for (const trace::Launch& launch : trace.launches) {
    const Line launch_line = trace.calls[launch.call].line;
    if (!trace.has_started(launch) || !launched.emplace(launch.kernel, launch_line).second) {
      continue;
    }
    for (const Unlogged& code : trace.kernels[launch.kernel].unlogged) {
      if (code.kind == trace::UnloggedKind::kOwnArray &&
          std::ranges::count(trace.reruns, trace::Rerun::kOwnArrays) > 0) {
        continue;
      }
      by_line.try_emplace(code.line == 0 ? launch_line : code.line, &code);
    }
  }
  for (const auto& [line, code] : by_line) {
    ledger.add(trace::Gap{gap_kind(code->kind), line, code->name});
  }
  for (const UnfollowedCall& unfollowed : find_unfollowed_calls(trace)) {
    const trace::HostCall& call = trace.calls[unfollowed.id];
    ledger.add(trace::Gap{trace::GapKind::kUnfollowedCall, call.line, call.name});
  }
}

void add_unshown_suspects(const trace::Trace& trace, Ledger& ledger) {
  for (const trace::Suspect& suspect : trace.screening.suspects) {
    const auto shows_it = [&](const Finding& finding) {
      return finding.is_error() &&
             std::ranges::count(finding.witnesses, suspect.line, &Witness::line) > 0;
    };
    if (std::ranges::none_of(ledger.tally().findings, shows_it)) {
      ledger.add(trace::Gap{trace::GapKind::kSuspect, suspect.line});
    }
  }
}

void drop_unproved(const trace::Trace& trace, std::vector<Finding>& findings) {
  if (findings.empty()) return;
  Doubts doubts(trace);
  std::erase_if(findings, [&](const Finding& finding) { return doubts.explain(finding); });
}

const Unlogged* unlogged_writer(const trace::Trace& trace, trace::LaunchId launch,
                                trace::Memories memories) {
  for (const Unlogged& code : trace.kernels[trace.launches[launch].kernel].unlogged) {
    // A fallback's own accesses are all in the log.
    const bool has_run = code.kind == trace::UnloggedKind::kInstruction;
    if (has_run && (code.effects.writes & memories) != 0) return &code;
  }
  return nullptr;
}

}  // namespace warpwatch::analysis
