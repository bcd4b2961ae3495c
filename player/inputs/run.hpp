// A finished run, with its analysis.
#pragma once

#include "analysis/analysis.hpp"
#include "player/inputs/trace_source.hpp"

namespace warpwatch::player {

struct Run {
  /// What gave it, so that a control changes one thing and keeps the rest.
  RunSettings settings;
  trace::Trace trace;
  analysis::Analysis analysis;
};

/// Blocks. Throws Error.
Run make_run(const TraceSource& traces, const Input& input, const RunSettings& settings,
             const Observer& observer = {});

/// The same device and order of warps, with every switch on and every knob at its default.
RunSettings baseline_of(const Input& input, const Run& run);

/// For the input that another is compared with. A trace is taken as it is, and so is the input
/// itself, so that it shows what the edits changed; any other gets the same settings.
RunSettings settings_against(const Input& input, RunSettings settings, const Input& other);

}  // namespace warpwatch::player
