// Fetches what a trace lacks to answer a question about its values, and keeps it in the trace.
#pragma once

#include "analysis/flow/question.hpp"
#include "base/observer.hpp"
#include "capture/run.hpp"

namespace warpwatch::app {

/// Runs the errands of the question, of which there are at most two. Throws Error.
void fetch_answer(trace::Trace& trace, const capture::Request& request,
                  const analysis::Question& question, const Observer& observer);

/// Adds the note on the first NaN, if one was stored in a result and can be followed back in time.
void follow_not_finite(trace::Trace& trace, const capture::Request& request,
                       const Observer& observer);

/// In one run: the first logged block of each kernel's first launch, and that of the worst finding.
void follow_first_blocks(trace::Trace& trace, const capture::Request& request,
                         const Observer& observer);

}  // namespace warpwatch::app
