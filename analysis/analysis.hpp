// All that is wrong or slow in a trace, and how much of the run that covers.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "trace/trace.hpp"

namespace warpwatch::analysis {

struct Coverage {
  /// Of the launches that were not refused.
  std::uint64_t blocks_total = 0;
  std::uint64_t blocks_checked = 0;
  /// See trace/screening.hpp.
  std::uint64_t blocks_screened = 0;
  std::uint64_t events_dropped = 0;
  std::vector<trace::Gap> gaps;

  bool sampled() const { return blocks_checked < blocks_total; }
  bool screened() const { return blocks_screened > 0 && blocks_screened == blocks_total; }
  bool complete() const { return !sampled() && events_dropped == 0 && gaps.empty(); }
};

struct Analysis {
  /// The worst first. Every witness has its line and the name of its cell.
  std::vector<trace::Finding> findings;
  /// By rising line.
  std::vector<trace::LineCounters> lines;
  Coverage coverage;

  bool has_error() const { return !findings.empty() && findings.front().is_error(); }
};

/// Costs of the kinds that a lesson is about are given however little they are worth.
Analysis analyse(const trace::Trace& trace, const std::set<trace::FindingKind>& lesson_points = {});

/// The first call whose buffer the host could use too early with no sign of it in the trace, since
/// a GPU does not show the host's loads and stores; kNone if there is none.
trace::CallId first_unwatched_buffer(const trace::Trace& trace);

/// Such as "shared-race".
std::string_view kind_name(trace::FindingKind kind);

/// Such as "unlogged_writer".
std::string_view gap_name(trace::GapKind kind);

/// The lines at fault, rising.
std::vector<Line> lines_of(const trace::Finding& finding);

/// Whether it has a finding of this kind on these lines, as from another run of the program.
bool has_the_like(const Analysis& analysis, const trace::Finding& finding);

struct EventPlace {
  /// An index into `Trace::blocks`.
  std::size_t block = 0;
  trace::EventIndex event = 0;
};

/// The event at which a thread did what the witness says, if the trace holds it.
std::optional<EventPlace> locate(const trace::Trace& trace, const trace::Witness& witness);

}  // namespace warpwatch::analysis
