#include "player/view_choice.hpp"

#include <algorithm>

#include "viz/views/views.hpp"

namespace warpwatch::player {
namespace {

bool splits_often(const analysis::Analysis& analysis) {
  std::uint64_t splits = 0;
  for (const trace::LineCounters& line : analysis.lines) splits += line.divergent_branches;
  return splits > 2 * analysis.coverage.blocks_checked;
}

}  // namespace

std::string view_of(const trace::Trace& trace, const trace::Finding& finding) {
  using enum trace::FindingKind;
  // A library has no threads to show.
  const bool is_of_memory = finding.kind == kOutOfBounds || finding.kind == kUninitializedRead;
  if (is_of_memory && !finding.witnesses[0].is_thread()) return "streams";
  if (finding.cause == trace::Cause::kBetweenStreams &&
      std::ranges::any_of(trace.streams, &trace::Stream::branch)) {
    return "streams";
  }
  if (finding.cause == trace::Cause::kCopyInFlight) return "barrier";
  switch (finding.kind) {
    case kBarrierDivergence:
    case kFragileBarrier:
    case kHang:
      return "barrier";
    case kBadWarpMask:
    case kDivergence:
      return "divergence";
    case kBankConflict:
      return "banks";
    case kUncoalesced:
      return "sectors";
    case kUnderfilled:
    case kLowOccupancy:
    case kAtomicContention:
    case kSpill:
      return "profile";
    case kLaunchError:
      return "grid";
    case kOutOfBounds:
    case kMisaligned:
      return "thread";
    case kAsyncHazard:
    case kNoOverlap:
    case kCrash:
    case kRuntimeError:
    case kLostResult:
      return "streams";
    default:
      return "memory";
  }
}

std::string best_view(const Run& run, const viz::Catalog& words) {
  std::vector<std::string> names = viz::view_names();
  const auto prefer = [&](const std::string& name) {
    std::ranges::stable_partition(names, [&](const std::string& each) { return each == name; });
  };
  // The last to be preferred comes first. Divergence always has something to show, if only the
  // grid's last warp at a bounds check.
  prefer("grid");
  prefer("memory");
  if (splits_often(run.analysis)) prefer("divergence");
  prefer("barrier");
  const viz::Subject subject{.trace = run.trace, .words = words, .findings = run.analysis.findings};
  // A program that is small, to be looked at, is not about its size.
  const auto worst = std::ranges::find_if(run.analysis.findings, [](const trace::Finding& finding) {
    return finding.kind != trace::FindingKind::kUnderfilled;
  });
  const std::string picture =
      worst == run.analysis.findings.end() ? viz::make_view("memory", subject)->story().aspect : "";
  if (picture == "memory/matrices" || picture == "memory/fragments" || picture == "memory/texels") {
    prefer("memory");
  }
  if (run.trace.streams.size() > 2 ||
      std::ranges::any_of(run.trace.streams, &trace::Stream::branch)) {
    prefer("streams");
  }

  if (worst != run.analysis.findings.end()) prefer(view_of(run.trace, *worst));

  const auto telling = std::ranges::find_if(names, [&](const std::string& name) {
    return !viz::make_view(name, subject)->story().empty;
  });
  return telling == names.end() ? names.front() : *telling;
}

}  // namespace warpwatch::player
