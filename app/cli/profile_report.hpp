// What `profile` says.
#pragma once

#include <filesystem>

#include "trace/trace.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::app {

/// Prints each kernel's profile to standard output, writes the JSON unless its path is empty, and
/// gives the exit status. `against` is the run to compare with, or null.
int report_profile(const viz::Catalog& words, const trace::Trace& trace,
                   const trace::Trace* against, const std::filesystem::path& json);

}  // namespace warpwatch::app
