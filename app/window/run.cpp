#include "app/window/run.hpp"

namespace warpwatch::app {

std::shared_ptr<const Run> make_run(const Input& input, const RunSettings& settings,
                                    const capture::Observer& observer) {
  auto run = std::make_shared<Run>(Run{settings, obtain_trace(input, settings, observer)});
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

std::string best_view(const Run& run) {
  const trace::Trace& trace = run.trace;
  if (trace.blocks.empty() || trace.streams.size() > 2) return "streams";
  for (const trace::Site& site : trace.sites) {
    if (site.kind == trace::SiteKind::kBarrierArrive ||
        site.kind == trace::SiteKind::kSwitchedOff) {
      return "barrier";
    }
  }
  return "divergence";
}

}  // namespace warpwatch::app
