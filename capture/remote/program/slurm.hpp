// The capture program on a login node: it runs itself as a job, and stands between.
#pragma once

#include <string>
#include <vector>

namespace warpwatch::capture {

/// Until the job or our input ends, and leaves no job behind. Throws Error.
void relay_to_job(const std::vector<std::string>& options);

}  // namespace warpwatch::capture
