#pragma once

#include <string_view>
#include <vector>

#include "trace/setup.hpp"

namespace warpwatch::capture {

/// Every synchronising call outside comments and strings, in order and switched on.
std::vector<trace::Switch> find_switches(std::string_view text);

}  // namespace warpwatch::capture
