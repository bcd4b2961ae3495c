// Findings that need no block's log, only the host's calls and how the program ended.
#pragma once

#include "analysis/checks/ledger.hpp"
#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// Which limit did each refused launch break?
void find_launch_errors(const trace::Trace& trace, Ledger& ledger);

/// Which calls failed for a mistake of the caller's, and why?
void find_failed_calls(const trace::Trace& trace, Ledger& ledger);

/// Which buffers do not fit the calls of a library that they were given to?
void find_bad_library_buffers(const trace::Trace& trace, Ledger& ledger);

/// Did a kernel's results never reach the host, by what looks like a slip? Call it after
/// `add_gaps`.
void find_lost_results(const trace::Trace& trace, Ledger& ledger);

/// Is memory that a stream allocates or frees used by another that does not keep in step?
std::vector<trace::Finding> find_unordered_allocations(const trace::Trace& trace);

/// Does the host time a kernel without waiting for it? Call it after `add_gaps`.
void find_unsynchronised_timers(const trace::Trace& trace, Ledger& ledger);

/// Why did work in different streams not run at once?
void find_missed_overlap(const trace::Trace& trace, Ledger& ledger);

/// Adds a crash or a hang unless a finding that the ledger has explains how the program ended.
void find_bad_ending(const trace::Trace& trace, Ledger& ledger);

}  // namespace warpwatch::analysis
