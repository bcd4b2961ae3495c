// The SASS of a trace's kernels. No trace holds it: it is made from the PTX when someone looks.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "trace/trace.hpp"

namespace warpwatch::trace {

/// Each line's instructions, in the order of their addresses.
using MachineCode = std::map<Line, std::vector<std::string>>;

}  // namespace warpwatch::trace
