// What each cost is worth, by the time model.
#pragma once

#include <set>
#include <vector>

#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// Adds the costs of whole launches, gives every cost its gain, and puts the dearest first. Drops
/// those that are worth under a few percent of their launch, unless their kind is `always_shown`.
void weigh_costs(const trace::Trace& trace, const std::set<trace::FindingKind>& always_shown,
                 std::vector<trace::Finding>& findings);

}  // namespace warpwatch::analysis
