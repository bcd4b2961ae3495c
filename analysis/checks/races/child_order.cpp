#include "analysis/checks/races/child_order.hpp"

#include <set>

namespace warpwatch::analysis {
namespace {

/// A sibling counts as ended only with all that it launched in turn.
bool sibling_before(const trace::Trace& trace, trace::LaunchId earlier, trace::LaunchId later) {
  const bool is_first_tail = trace.launches[earlier].origin.is_tail,
             is_second_tail = trace.launches[later].origin.is_tail;
  if (is_first_tail || is_second_tail) return is_second_tail && (!is_first_tail || earlier < later);
  for (std::set<trace::LaunchId> open = {later}; !open.empty() && *open.rbegin() > earlier;) {
    for (const trace::LaunchId other :
         trace.launches[open.extract(std::prev(open.end())).value()].origin.after) {
      if (other == earlier) return true;
      open.insert(other);
    }
  }
  return false;
}

}  // namespace

bool is_child(const trace::Trace& trace, const trace::Operation& operation) {
  return operation.launch != trace::kNone &&
         trace.launches[operation.launch].origin.parent != trace::kNone;
}

trace::LaunchId child_towards(const trace::Trace& trace, trace::LaunchId ancestor,
                              trace::LaunchId launch) {
  while (launch != trace::kNone && trace.launches[launch].origin.parent != ancestor) {
    launch = trace.launches[launch].origin.parent;
  }
  return launch;
}

bool ends_before(const trace::Trace& trace, trace::LaunchId earlier, trace::LaunchId later) {
  trace::LaunchId sibling = trace::kNone;
  for (trace::LaunchId common = earlier; common != trace::kNone;
       common = trace.launches[common].origin.parent) {
    if (const trace::LaunchId other = child_towards(trace, common, later); other != trace::kNone) {
      return sibling == trace::kNone ? trace.launches[other].origin.is_tail
                                     : sibling_before(trace, sibling, other);
    }
    sibling = common;
  }
  return false;
}

}  // namespace warpwatch::analysis
