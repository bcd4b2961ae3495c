#include "player/inputs/run.hpp"

namespace warpwatch::player {

Run make_run(const TraceSource& traces, const Input& input, const RunSettings& settings,
             const Observer& observer) {
  Run run{settings, traces.obtain(input, settings, observer)};
  run.analysis = analysis::analyse(run.trace, points_of(input));
  // Spelled out from the trace, which also covers `--off all` and a trace file's own edits.
  run.settings.all_switches_off = false;
  run.settings.edits = source::edits_of(run.trace.source);
  return run;
}

RunSettings baseline_of(const Input& input, const Run& run) {
  RunSettings settings = run.settings;
  settings.edits = {};
  if (run.trace.device().kind == trace::DeviceKind::kEmulator) {
    settings.device = DeviceChoice::kEmulator;
    settings.seed = run.trace.options.seed;
    settings.schedule = run.trace.options.schedule;
  } else if (input.trace && !run.settings.edits.off.empty()) {
    settings.device = DeviceChoice::kLive;
  }
  return settings;
}

RunSettings settings_against(const Input& input, RunSettings settings, const Input& other) {
  if (other.trace) return {};
  if (other.text == input.text) {
    settings.edits = {};
    settings.all_switches_off = false;
  }
  return settings;
}

}  // namespace warpwatch::player
