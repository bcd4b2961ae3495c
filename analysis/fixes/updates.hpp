// Edits of a statement that both reads and writes what other threads use.
#pragma once

#include "analysis/fixes/waits.hpp"

namespace warpwatch::analysis {

/// Each does what an update on the line did, in one step.
std::vector<Patch> atomic_updates(const ProgramText& program, Line line);

/// The new value is worked out, all wait, and then it is stored. `type` is that of the cell.
std::vector<Patch> parted_updates(const ProgramText& program, Line line, const std::string& type,
                                  const Wait& wait);

}  // namespace warpwatch::analysis
