#include "analysis/checks/costs/divergence.hpp"

namespace warpwatch::analysis {
namespace {

using trace::Cause;
using trace::SiteKind;

/// Whether the path from this step does anything of its own before the paths meet.
bool does_work(const trace::Trace& trace, const trace::Site& branch, trace::SiteId step) {
  if (step == trace::kNone || step == branch.rejoin) return false;
  const bool only_exits = step + 1 < trace.sites.size() && trace.sites[step].lines.size() <= 1 &&
                          trace.sites[step + 1].kind == SiteKind::kExit;
  return !only_exits;
}

}  // namespace

void check_branch(BlockState& block, const trace::Trace& trace, const trace::WarpEvent& event) {
  trace::LineCounters& counters = block.ledger.counters(event.line);
  ++counters.branches;
  const trace::LaneMask taken = event.detail & event.mask, others = event.mask & ~taken;
  if (taken == 0 || others == 0) return;
  ++counters.divergent_branches;

  const trace::Site& site = trace.site(event);
  if (site.in_library) return;
  const bool two_paths =
      does_work(trace, site, site.taken) && does_work(trace, site, site.not_taken);
  const auto is_leader = [](trace::LaneMask lanes) {
    return lanes == trace::lane_bit(0) || lanes == trace::lane_bit(trace::kWarpSize - 1);
  };
  // Lanes that wait for a lock or a flag idle on purpose.
  if (!two_paths && (is_leader(taken) || is_leader(others) || block.uses_signals)) return;
  const Topic topic{trace::FindingKind::kDivergence,
                    two_paths ? Cause::kTwoPaths : Cause::kIdleLanes, event.line};
  block.ledger.add(topic, {.actual = 2, .best = 1}, [&](trace::Finding& finding) {
    finding.witnesses = {block.witness(event, taken, trace::Action::kRun),
                         block.witness(event, others, trace::Action::kRun)};
  });
}

bool is_worth_noting(const trace::Finding& divergence, const trace::LineCounters& line) {
  constexpr std::uint64_t kFewestIdleSplits = 8;
  if (divergence.cause == Cause::kTwoPaths) return 8 * divergence.count >= line.branches;
  return divergence.count >= kFewestIdleSplits && 4 * divergence.count >= line.branches;
}

}  // namespace warpwatch::analysis
