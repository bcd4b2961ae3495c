// The edits that might mend an error. Only a run can tell whether one does.
#pragma once

#include "analysis/fixes/program_text.hpp"
#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// Whether it is of a kind that a wait or an atomic can mend.
bool may_be_fixed(const trace::Finding& finding);

/// The likeliest and smallest first. The lines of the finding and of the trace's calls are those of
/// `program`.
std::vector<Patch> propose_fixes(const ProgramText& program, const trace::Trace& trace,
                                 const trace::Finding& finding);

}  // namespace warpwatch::analysis
