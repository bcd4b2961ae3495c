// Tells flags and locks from data, by what stands around an access in the program.
#pragma once

#include <vector>

#include "analysis/checks/run.hpp"

namespace warpwatch::analysis {

/// The role of each site that is an access. A store may yet turn out to follow a fence.
std::vector<Role> find_roles(const std::vector<trace::Site>& sites);

/// Whether the kernel that starts at this site has a fence, a lock or a flag.
bool hands_off(const std::vector<trace::Site>& sites, const std::vector<Role>& roles,
               trace::SiteId entry);

}  // namespace warpwatch::analysis
