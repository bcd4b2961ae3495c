// A finished run, with all that the window works out from it once.
#pragma once

#include <memory>

#include "analysis/analysis.hpp"
#include "app/runner.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::app {

struct Run {
  /// What gave it, so that a control changes one thing and keeps the rest.
  RunSettings settings;
  trace::Trace trace;
  analysis::Analysis analysis;
};

/// Blocks. Throws Error.
std::shared_ptr<const Run> make_run(const Input& input, const RunSettings& settings,
                                    const capture::Observer& observer = {});

/// The same device and order of warps, with every switch on and every knob at its default.
RunSettings baseline_of(const Input& input, const Run& run);

/// The view in which a finding is best seen.
std::string view_of(const trace::Finding& finding);

/// For a run whose lesson names none: the view of its worst finding, or else one with something to
/// show.
std::string best_view(const Run& run, const viz::Catalog& words);

}  // namespace warpwatch::app
