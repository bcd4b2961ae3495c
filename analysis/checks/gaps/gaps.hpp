// What a run did that its trace does not show. Each such thing is named as a gap, and a finding
// that it could explain is dropped: the checks saw only part of what happened.
#pragma once

#include "analysis/checks/ledger.hpp"
#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// One for each line with unlogged code in a launched kernel, or with a call that is not followed.
void add_gaps(const trace::Trace& trace, Ledger& ledger);

/// A gap for each line that the screen suspects, and on which the ledger has no error.
void add_unshown_suspects(const trace::Trace& trace, Ledger& ledger);

/// Keeps those that hold whatever the unlogged code and those calls did.
void drop_unproved(const trace::Trace& trace, std::vector<trace::Finding>& findings);

/// The first instruction of the launch's kernel that may write any of `memories` with no event.
/// While there is one, a cell with no logged write cannot be called empty.
const trace::Unlogged* unlogged_writer(const trace::Trace& trace, trace::LaunchId launch,
                                       trace::Memories memories);

}  // namespace warpwatch::analysis
