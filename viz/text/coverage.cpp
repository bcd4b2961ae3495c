#include "viz/text/coverage.hpp"

#include <algorithm>
#include <array>

#include "analysis/names.hpp"
#include "viz/text/witnesses.hpp"

namespace warpwatch::viz {
namespace {

std::string blocks_checked(const Catalog& text, const analysis::Coverage& coverage) {
  if (coverage.blocks_total == 0 && !coverage.gaps.empty()) return text("findings.coverage.unseen");
  const char* key = coverage.blocks_total == 0     ? "findings.coverage.none"
                    : coverage.blocks_checked == 0 ? "findings.coverage.unlogged"
                    : !coverage.sampled()          ? "findings.coverage.all"
                    : coverage.screened()          ? "findings.coverage.screened"
                                                   : "findings.coverage.sampled";
  return text(key, {{"checked", coverage.blocks_checked},
                    {"total", coverage.blocks_total},
                    {"count", coverage.blocks_total}});
}

}  // namespace

std::string reason_for(const Catalog& text, const trace::Trace& trace, const trace::Gap& gap) {
  return text("findings.gap." + std::string(analysis::gap_name(gap.kind)),
              {{"line", line_name(text, trace.source, gap.line)}, {"name", gap.name}});
}

std::string describe(const Catalog& text, const trace::Trace& trace, const trace::Gap& gap) {
  return text("findings.gap.named", {{"reason", reason_for(text, trace, gap)}});
}

std::string why_stopped(const Catalog& text, const trace::Outcome& outcome) {
  static constexpr std::array kStops = {"timed_out",    "cancelled",   "output_limit",
                                        "memory_limit", "trace_limit", "disk_full"};
  const int stop = static_cast<int>(outcome.ending) - static_cast<int>(trace::Ending::kTimedOut);
  return stop < 0 ? "" : text(std::string("findings.stopped.") + kStops[stop]);
}

bool reads_modelled_timers(const trace::Trace& trace) {
  return trace.device().kind == trace::DeviceKind::kEmulator &&
         std::ranges::any_of(trace.calls, [](const trace::HostCall& call) {
           return call.name.starts_with("cudaEventElapsedTime") && call.error.empty();
         });
}

std::vector<std::string> describe_coverage(const Catalog& text, const trace::Trace& trace,
                                           const analysis::Coverage& coverage) {
  static constexpr std::array kReruns = {"as_written",     "as_written_failed",  "after_gpu_fault",
                                         "after_gpu_hang", "fault_not_repeated", "host_accesses",
                                         "own_arrays",     "suspects",           "doomed_launch"};
  std::vector<std::string> sentences = {blocks_checked(text, coverage)};
  if (trace.checked.repeats > 0) {
    sentences.push_back(text("findings.coverage.repeats", {{"count", trace.checked.repeats}}));
  }
  if (trace.checked.repeated_blocks > 0) {
    sentences.push_back(
        text("findings.coverage.repeated_blocks", {{"count", trace.checked.repeated_blocks}}));
  }
  if (coverage.events_dropped > 0) {
    sentences.push_back(text(
        coverage.screened() ? "findings.coverage.dropped_screened" : "findings.coverage.dropped",
        {{"count", coverage.events_dropped}}));
  }
  if (coverage.blocks_screened > 0 && !coverage.screened()) {
    sentences.push_back(
        text("findings.coverage.screened_first", {{"blocks", coverage.blocks_screened}}));
  }
  if (trace.left_out.host_calls > 0 && trace.checked.blocks == 0) {
    sentences.push_back(text("findings.coverage.calls", {{"count", trace.left_out.host_calls}}));
  }
  if (trace.outcome.was_cut_short()) {
    sentences.push_back(
        text("findings.coverage.cut_short", {{"why", why_stopped(text, trace.outcome)}}));
  }
  for (const trace::Gap& gap : coverage.gaps) sentences.push_back(describe(text, trace, gap));
  for (const trace::Rerun rerun : trace.reruns) {
    sentences.push_back(
        text(std::string("findings.rerun.") + kReruns[static_cast<std::size_t>(rerun)]));
  }
  if (reads_modelled_timers(trace)) sentences.push_back(text("findings.coverage.event_timers"));
  return sentences;
}

}  // namespace warpwatch::viz
