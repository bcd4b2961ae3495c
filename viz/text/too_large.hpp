// The words for a run that the time limit ended while it was still getting on.
#pragma once

#include "viz/text/findings.hpp"

namespace warpwatch::viz {

FindingText describe_too_large(const Catalog& words, const trace::Trace& trace);

}  // namespace warpwatch::viz
