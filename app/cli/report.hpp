// What `run`, `report` and `audit` say.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "analysis/verdict.hpp"
#include "app/runs/audit.hpp"
#include "trace/trace.hpp"

namespace warpwatch::app {

/// Prints the findings and the coverage to standard error, writes the JSON unless its path is
/// empty, and gives the exit status.
int report(const viz::Catalog& text, const trace::Trace& trace, const std::filesystem::path& json,
           const analysis::Yardstick& yardstick = {},
           const std::set<trace::FindingKind>& lesson_points = {});

/// Prints an audit of the named source to standard output, and otherwise does the same.
int report(const Audit& audit, const std::filesystem::path& json);

}  // namespace warpwatch::app
