// Which of a race's many instances stands for it, in the report and in every picture.
#pragma once

#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// The checker cites the first two accesses that nothing orders, which may have done no harm. This
/// cites a read on the same lines that got a wrong value in this run, if the logs have one whose
/// two threads are as far apart: in two warps, or two blocks.
void cite_telling_example(const trace::Trace& trace, trace::Finding& race);

}  // namespace warpwatch::analysis
