// What `run` and `report` say about a trace.
#pragma once

#include <filesystem>

#include "trace/trace.hpp"

namespace warpwatch::app {

/// Prints the findings and the coverage to standard error, writes the JSON unless its path is
/// empty, and gives the exit status.
int report(const trace::Trace& trace, const std::filesystem::path& json);

}  // namespace warpwatch::app
