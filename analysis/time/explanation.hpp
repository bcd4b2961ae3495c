// Why a kernel has the limit that it has.
#pragma once

#include <span>

#include "analysis/time/profile.hpp"

namespace warpwatch::analysis {

/// `kernel` has its work and timing, which came from `counts`.
Explanation explain_limit(const trace::Trace& trace, const KernelProfile& kernel,
                          std::span<const trace::Counted> counts);

}  // namespace warpwatch::analysis
