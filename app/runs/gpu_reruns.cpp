#include "app/runs/gpu_reruns.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "analysis/analysis.hpp"
#include "capture/remote/machine.hpp"
#include "source/pauses.hpp"

namespace warpwatch::app {
namespace {

/// Whether what `again` says of a launch or a region holds for the one of that number in `first`.
bool repeats(const trace::Trace& again, const trace::Trace& first) {
  const auto launch = [](const trace::Launch& it) {
    return std::tie(it.kernel, it.grid, it.block);
  };
  const auto region = [](const trace::Region& it) { return std::tie(it.kind, it.bytes); };
  const auto agree = [](const auto& one, const auto& other, const auto& key) {
    const auto [in_one, in_other] = std::ranges::mismatch(one, other, {}, key, key);
    return in_one == one.end() || in_other == other.end();
  };
  return agree(again.launches, first.launches, launch) &&
         agree(again.regions, first.regions, region);
}

/// The user has had the program's output once already.
std::optional<trace::Trace> run_again(const trace::Trace& first, const capture::Request& request,
                                      const Observer& observer) {
  // What it took from our standard input is gone.
  if (request.inherit_input &&
      std::ranges::any_of(request.source.files, source::reads_input, &SourceFile::text)) {
    return {};
  }
  capture::Request quiet = request;
  quiet.inherit_input = false;
  try {
    trace::Trace again =
        capture::run(quiet, {.progress = observer.progress, .stop = observer.stop});
    if (repeats(again, first)) return again;
  } catch (const Cancelled&) {
    return {};
  } catch (const Error& error) {
    observer.note(error.what());
  }
  return {};
}

trace::Screening screen(const trace::Trace& first, capture::Request request,
                        const Observer& observer) {
  request.options.probes = trace::Probes::kScreen;
  const std::optional<trace::Trace> screened = run_again(first, request, observer);
  if (!screened) return {};
  // With no fault to end it, that run may have gone further.
  trace::Screening screening = screened->screening;
  screening.launches = std::min<std::size_t>(screening.launches, first.launches.size());
  std::erase_if(screening.suspects, [&](const trace::Suspect& suspect) {
    return suspect.launch >= first.launches.size() ||
           suspect.address.region() >= first.regions.size();
  });
  return screening;
}

std::vector<trace::BlockIndex> blocks_to_log(const std::vector<trace::Suspect>& suspects) {
  constexpr std::size_t kMostBlocks = 16;
  std::set<trace::BlockIndex> blocks = {0};
  for (const trace::Suspect& suspect : suspects) {
    if (blocks.size() < kMostBlocks) blocks.insert({suspect.block, suspect.other_block});
  }
  return {blocks.begin(), blocks.end()};
}

bool finds_more(const analysis::Analysis& later, const analysis::Analysis& first) {
  return std::ranges::any_of(later.findings, [&](const trace::Finding& finding) {
    return row_of(finding.kind).severity != trace::Severity::kCost &&
           !analysis::has_the_like(first, finding);
  });
}

trace::LaunchId first_unfinished_launch(const trace::Trace& trace) {
  for (const trace::Operation& operation : trace.operations) {
    if (operation.launch != trace::kNone && trace.launches[operation.launch].spans.empty()) {
      return operation.launch;
    }
  }
  return trace::kNone;
}

void take_logs(trace::Trace& trace, trace::Trace doomed) {
  const trace::LaunchId launch = doomed.options.doomed_launch;
  std::erase_if(trace.blocks, [&](const trace::BlockLog& log) { return log.launch == launch; });
  trace.blocks.insert(std::ranges::upper_bound(trace.blocks, launch, {}, &trace::BlockLog::launch),
                      doomed.blocks.begin(), doomed.blocks.end());
  // The first run lost the addresses of its variables too.
  for (const trace::RegionId id : trace.kernels[trace.launches[launch].kernel].shared) {
    trace.regions[id].base = doomed.regions[id].base;
  }
  if (trace.outcome.device_fault.empty()) {
    trace.observed.insert(trace.observed.end(), doomed.observed.begin(), doomed.observed.end());
  }
  trace.reruns.push_back(trace::Rerun::kDoomedLaunch);
}

}  // namespace

void screen_every_block(trace::Trace& trace, const capture::Request& request,
                        const Observer& observer) {
  if (!request.options.blocks.empty()) return;
  const analysis::Analysis known = analysis::analyse(trace);
  if (known.has_error() || (!known.coverage.sampled() && known.coverage.events_dropped == 0))
    return;
  trace.screening = screen(trace, request, observer);
  if (trace.screening.suspects.empty()) return;

  capture::Request of_suspects = request;
  of_suspects.options.blocks = blocks_to_log(trace.screening.suspects);
  std::optional<trace::Trace> later = run_again(trace, of_suspects, observer);
  if (!later || later->launches.size() != trace.launches.size() ||
      later->regions.size() != trace.regions.size())
    return;
  later->options = trace.options;
  later->screening = trace.screening;
  later->reruns.push_back(trace::Rerun::kSuspects);
  if (finds_more(analysis::analyse(*later), known)) trace = std::move(*later);
}

void log_doomed_launch(trace::Trace& trace, const capture::Request& request,
                       const Observer& observer) {
  constexpr std::chrono::duration<double> kLongestWait = std::chrono::seconds(10);
  capture::Request brief = request;
  brief.timeout = kLongestWait;
  capture::Request doomed = brief;
  doomed.options.doomed_launch = first_unfinished_launch(trace);
  if (trace.options.probes != trace::Probes::kAll || doomed.options.doomed_launch == trace::kNone) {
    return;
  }
  const bool has_faulted = !trace.outcome.device_fault.empty();
  if (has_faulted) {
    const std::vector<trace::Suspect> suspects = screen(trace, brief, observer).suspects;
    const auto bad =
        std::ranges::find(suspects, trace::Suspicion::kBadAddress, &trace::Suspect::suspicion);
    if (bad != suspects.end()) {
      doomed.options.doomed_launch = bad->launch;
      doomed.options.blocks = {bad->block};
      doomed.options.runs_named_blocks_only = true;
    }
  }
  std::optional<trace::Trace> again = run_again(trace, doomed, observer);
  if (!again || again->blocks.empty() || again->regions.size() > trace.regions.size()) return;
  const bool ends_alike =
      has_faulted ? doomed.options.runs_named_blocks_only || !again->outcome.device_fault.empty()
                  : !again->observed.empty();
  if (ends_alike) take_logs(trace, std::move(*again));
}

}  // namespace warpwatch::app
