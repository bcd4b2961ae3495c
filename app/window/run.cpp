#include "app/window/run.hpp"

#include <algorithm>

#include "viz/views/views.hpp"

namespace warpwatch::app {

namespace {

bool splits_often(const analysis::Analysis& analysis) {
  std::uint64_t splits = 0;
  for (const trace::LineCounters& line : analysis.lines) splits += line.divergent_branches;
  return splits > 2 * analysis.coverage.blocks_checked;
}

}  // namespace

std::shared_ptr<const Run> make_run(const Input& input, const RunSettings& settings,
                                    const capture::Observer& observer) {
  auto run = std::make_shared<Run>(Run{settings, obtain_trace(input, settings, observer)});
  run->analysis = analysis::analyse(run->trace);
  // Spelled out from the trace, which also covers `--off all` and a trace file's own edits.
  run->settings.all_switches_off = false;
  run->settings.edits = {.knobs = run->trace.source.knobs};
  for (const trace::Switch& control : run->trace.source.switches) {
    if (!control.on) run->settings.edits.off.insert(control.line);
  }
  return run;
}

RunSettings baseline_of(const Input& input, const Run& run) {
  RunSettings settings = run.settings;
  settings.edits = {};
  if (run.trace.device.kind == trace::DeviceKind::kEmulator) {
    settings.device = DeviceChoice::kEmulator;
    settings.seed = run.trace.options.seed;
    settings.schedule = run.trace.options.schedule;
  } else if (input.trace && !run.settings.edits.off.empty()) {
    settings.device = DeviceChoice::kLive;
  }
  return settings;
}

std::string view_of(const trace::Finding& finding) {
  using enum trace::FindingKind;
  switch (finding.kind) {
    case kBarrierDivergence:
    case kHang:
      return "barrier";
    case kBadWarpMask:
    case kDivergence:
      return "divergence";
    case kBankConflict:
      return "banks";
    case kUncoalesced:
      return "sectors";
    case kLaunchError:
      return "grid";
    case kOutOfBounds:
    case kMisaligned:
      return "thread";
    case kAsyncHazard:
    case kNoOverlap:
    case kCrash:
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
  if (run.trace.streams.size() > 2) prefer("streams");
  if (!run.analysis.findings.empty()) prefer(view_of(run.analysis.findings.front()));
  const viz::Subject subject{.trace = run.trace, .words = words, .findings = run.analysis.findings};
  const auto telling = std::ranges::find_if(names, [&](const std::string& name) {
    return !viz::make_view(name, subject)->story().empty;
  });
  return telling == names.end() ? names.front() : *telling;
}

}  // namespace warpwatch::app
