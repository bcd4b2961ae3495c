#include "analysis/analysis.hpp"

#include <algorithm>
#include <ranges>

#include "analysis/checks/barriers/fragile_barriers.hpp"
#include "analysis/checks/checker.hpp"
#include "analysis/checks/gaps/callbacks.hpp"
#include "analysis/checks/gaps/gaps.hpp"
#include "analysis/checks/host/host_findings.hpp"
#include "analysis/checks/memory/aliased_shared.hpp"
#include "analysis/mistakes/mistakes.hpp"
#include "analysis/names.hpp"
#include "analysis/relevance.hpp"
#include "analysis/telling_example.hpp"
#include "analysis/time/gains.hpp"

namespace warpwatch::analysis {
namespace {

using trace::Finding;
using trace::FindingKind;
using trace::Witness;

trace::Tally check_logs(const trace::Trace& trace) {
  Checker checker(trace);
  BlockChecker block_checker(trace);
  for (std::uint32_t index = 0; index < trace.operations.size(); ++index) {
    checker.begin(index);
    for (const trace::BlockLog& block : trace.logs_of(trace.operations[index].launch)) {
      block_checker.read(block);
      checker.add(block_checker);
    }
    checker.end();
  }
  return checker.tally();
}

void fill_in(const trace::Trace& trace, Finding& finding) {
  // A copy has no names or types of its own, so it borrows those of a thread that it races with.
  const auto thread = std::ranges::find_if(finding.witnesses, &Witness::is_thread);
  for (Witness& witness : finding.witnesses) {
    if (witness.line == 0 && witness.call != trace::kNone) {
      witness.line = trace.calls[witness.call].line;
    }
    if (witness.width == 0 || !witness.cell.empty()) continue;
    const Witness& namer =
        witness.is_thread() || thread == finding.witnesses.end() ? witness : *thread;
    witness.cell = cell_name(trace, namer.launch, namer.address, namer.width);
  }
}

std::uint64_t count_screened_blocks(const trace::Trace& trace) {
  std::uint64_t blocks = 0;
  for (const trace::Launch& launch : trace.launches | std::views::take(trace.screening.launches)) {
    if (trace.has_started(launch)) blocks += launch.grid.count();
  }
  return blocks;
}

bool shows(const trace::Trace& trace, const trace::BlockLog& block, const trace::WarpEvent& event,
           const Witness& witness) {
  using trace::SiteKind;
  if (event.warp != witness.warp() || !trace::has_lane(event.mask, witness.lane())) return false;
  const trace::Site& site = trace.site(event);
  if (witness.width == 0) return event.line == witness.line;
  return event.line == witness.line && site.is_access() &&
         (site.kind == SiteKind::kLoad) == (witness.action == trace::Action::kRead) &&
         block.address(event, witness.lane()) == witness.address;
}

}  // namespace

Analysis analyse(const trace::Trace& trace, const std::set<FindingKind>& lesson_points) {
  trace::Tally tally = trace.checked.blocks > 0 ? trace.checked : check_logs(trace);
  tally.findings.insert(tally.findings.end(), trace.observed.begin(), trace.observed.end());
  for (const Finding& finding : find_unordered_allocations(trace)) {
    tally.findings.push_back(finding);
  }
  for (Finding& finding : tally.findings) fill_in(trace, finding);
  drop_unproved(trace, tally.findings);
  doubt_callbacks(trace, tally);
  Ledger ledger;
  ledger.add(tally);
  add_gaps(trace, ledger);
  add_unshown_suspects(trace, ledger);
  find_launch_errors(trace, ledger);
  find_failed_calls(trace, ledger);
  find_bad_library_buffers(trace, ledger);
  find_lost_results(trace, ledger);
  find_unsynchronised_timers(trace, ledger);
  find_missed_overlap(trace, ledger);
  find_fragile_barriers(trace, ledger);
  find_aliased_shared(trace, ledger);
  find_bad_ending(trace, ledger);
  if (const trace::CallId call = first_unwatched_buffer(trace); call != trace::kNone) {
    ledger.add(trace::Gap{trace::GapKind::kHostAccesses, trace.calls[call].line});
  }

  trace::Tally all = ledger.tally();
  for (Finding& finding : all.findings) finding.mistake = find_mistake(trace, finding);
  std::vector<Finding> findings = worth_showing(trace, all);
  weigh_costs(trace, lesson_points, findings);
  // A picture is about one of the first few.
  for (Finding& finding : findings | std::views::take(4)) cite_telling_example(trace, finding);
  return {.findings = std::move(findings),
          .lines = ledger.tally().lines,
          .coverage = {.blocks_total = std::max(trace.blocks_launched(), tally.blocks),
                       .blocks_checked = tally.blocks,
                       .blocks_screened = count_screened_blocks(trace),
                       .events_dropped = tally.events_dropped,
                       .gaps = ledger.tally().gaps}};
}

trace::CallId first_unwatched_buffer(const trace::Trace& trace) {
  if (trace.device().kind != trace::DeviceKind::kGpu ||
      std::ranges::count(trace.reruns, trace::Rerun::kHostAccesses) > 0) {
    return trace::kNone;
  }
  const auto host_reaches = [&](const trace::Argument& argument) {
    const trace::RegionKind kind = trace.region(argument.target).kind;
    return kind == trace::RegionKind::kPinned || kind == trace::RegionKind::kManaged;
  };
  const auto open = std::ranges::find_if(trace.operations, [&](const trace::Operation& operation) {
    return operation.launch == trace::kNone
               ? operation.pinned && trace.calls[operation.call].async
               : std::ranges::any_of(trace.launches[operation.launch].arguments, host_reaches);
  });
  return open == trace.operations.end() ? trace::kNone : open->call;
}

std::string_view kind_name(FindingKind kind) { return trace::row_of(kind).name; }

std::string_view gap_name(trace::GapKind kind) {
  constexpr std::string_view kNames[] = {
      "unlogged_writer", "unknown_order", "too_large",       "host_accesses",  "instruction",
      "fallback",        "other_source",  "unfollowed_call", "unknown_memory", "own_arrays",
      "callback",        "repeat",        "suspect"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::vector<Line> lines_of(const Finding& finding) {
  std::vector<Line> lines;
  for (const Witness& witness : finding.witnesses) {
    if (witness.blamed && witness.line != 0) lines.push_back(witness.line);
  }
  std::ranges::sort(lines);
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  return lines;
}

bool has_the_like(const Analysis& analysis, const Finding& finding) {
  return std::ranges::any_of(analysis.findings, [&](const Finding& known) {
    return known.kind == finding.kind && lines_of(known) == lines_of(finding);
  });
}

std::optional<EventPlace> locate(const trace::Trace& trace, const Witness& witness) {
  const auto block = std::ranges::find_if(trace.blocks, [&](const trace::BlockLog& log) {
    return log.launch == witness.launch && log.block == witness.block;
  });
  if (block == trace.blocks.end()) return {};
  const auto place = [&](std::size_t event) {
    return EventPlace{static_cast<std::size_t>(block - trace.blocks.begin()),
                      static_cast<trace::EventIndex>(event)};
  };
  const std::size_t count = block->events.size();
  if (witness.event < count) return place(witness.event);
  // An access is shown where it first happens, a stuck thread where it was last seen.
  for (std::size_t i = 0; i < count && witness.event == trace::kNone; ++i) {
    const std::size_t event = witness.width > 0 ? i : count - 1 - i;
    if (shows(trace, *block, block->events[event], witness)) return place(event);
  }
  return {};
}

}  // namespace warpwatch::analysis
