#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "capture/ptx/layout.hpp"

namespace warpwatch::capture {

struct DebugCubin {
  std::filesystem::path file;
  /// What its symbols are called in the program's PTX; empty if they all keep their names.
  std::map<std::string, std::string> names;
};

/// Gives variables and parameters their names, element types and shapes, from the DWARF of a `-G`
/// cubin. Optimised PTX has only mangled names and sizes. What the DWARF lacks stays as it is.
void add_source_names(const std::vector<DebugCubin>& cubins, const ptx::Module& module,
                      ptx::Layout& layout);

}  // namespace warpwatch::capture
