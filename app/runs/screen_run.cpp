#include "app/runs/screen_run.hpp"

#include <algorithm>
#include <set>

#include "analysis/analysis.hpp"
#include "app/runs/quiet_run.hpp"

namespace warpwatch::app {
namespace {

std::vector<trace::BlockIndex> blocks_to_log(const std::vector<trace::Suspect>& suspects) {
  constexpr std::size_t kEnoughBlocks = 16;
  std::set<trace::BlockIndex> blocks = {0};
  for (const trace::Suspect& suspect : suspects) {
    if (blocks.size() < kEnoughBlocks) blocks.insert({suspect.block, suspect.other_block});
  }
  return {blocks.begin(), blocks.end()};
}

bool ran_as_far(const trace::Trace& later, const trace::Trace& first) {
  return later.outcome.ending == trace::Ending::kExited && later.outcome.device_fault.empty() &&
         later.launches.size() == first.launches.size() &&
         later.regions.size() == first.regions.size();
}

bool finds_more(const analysis::Analysis& later, const analysis::Analysis& first) {
  return std::ranges::any_of(later.findings, [&](const trace::Finding& finding) {
    return row_of(finding.kind).severity != trace::Severity::kCost &&
           !analysis::has_the_like(first, finding);
  });
}

}  // namespace

trace::Screening screen(const trace::Trace& first, capture::Request request,
                        const Observer& observer) {
  request.options.probes = trace::Probes::kScreen;
  const std::optional<trace::Trace> again = repeat_quietly(first, request, observer);
  if (!again) return {};
  // That run may have gone further than a first that faulted, or had a launch refused.
  trace::Screening screening;
  const std::size_t common =
      std::min<std::size_t>(again->screening.launches, first.launches.size());
  while (screening.launches < common && again->has_started(again->launches[screening.launches]) ==
                                            first.has_started(first.launches[screening.launches])) {
    ++screening.launches;
  }
  for (trace::Suspect suspect : again->screening.suspects) {
    if (suspect.address.region() >= first.regions.size()) suspect.address = {};
    if (suspect.launch < first.launches.size()) screening.suspects.push_back(suspect);
  }
  return screening;
}

void screen_every_block(trace::Trace& trace, const capture::Request& request,
                        const Observer& observer) {
  if (!request.options.blocks.empty()) return;
  const analysis::Analysis known = analysis::analyse(trace);
  const bool is_whole = !known.coverage.sampled() && known.coverage.events_dropped == 0;
  if (is_whole || known.has_error()) return;
  trace.screening = screen(trace, request, observer);
  if (trace.screening.suspects.empty()) return;

  capture::Request of_suspects = request;
  of_suspects.options.blocks = blocks_to_log(trace.screening.suspects);
  std::optional<trace::Trace> later = repeat_quietly(trace, of_suspects, observer);
  if (!later || !ran_as_far(*later, trace)) return;
  // A flip starts from a trace's options, and must not take these blocks for the user's choice.
  later->options = trace.options;
  later->screening = trace.screening;
  later->reruns.push_back(trace::Rerun::kSuspects);
  if (finds_more(analysis::analyse(*later), known)) trace = std::move(*later);
}

}  // namespace warpwatch::app
