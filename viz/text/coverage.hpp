// Puts into words what a run checked, and what it did not.
#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::viz {

/// One sentence that starts with "not checked".
std::string describe(const Catalog& text, const trace::Trace& trace, const trace::Gap& gap);
/// The same, for where "Not checked" has been said already.
std::string reason_for(const Catalog& text, const trace::Trace& trace, const trace::Gap& gap);

/// Such as "the run was cancelled"; empty for a program that ended by itself.
std::string why_stopped(const Catalog& text, const trace::Outcome& outcome);

/// Whether the program was given times that the emulator worked out, which it may have printed.
bool reads_modelled_timers(const trace::Trace& trace);

/// Such as "checked 16 of 512 blocks", then a sentence for each gap and each rerun.
std::vector<std::string> describe_coverage(const Catalog& text, const trace::Trace& trace,
                                           const analysis::Coverage& coverage);

}  // namespace warpwatch::viz
