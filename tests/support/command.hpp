#pragma once

#include <map>
#include <string>
#include <vector>

#include "trace/trace.hpp"

namespace warpwatch::testing {

/// Runs the built `warpwatch` as a user would.
trace::Outcome run_warpwatch(std::vector<std::string> arguments,
                             std::map<std::string, std::string> environment = {});

}  // namespace warpwatch::testing
