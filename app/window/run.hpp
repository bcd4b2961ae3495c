// A finished run, with all that the window works out from it once.
#pragma once

#include <memory>

#include "app/runner.hpp"

namespace warpwatch::app {

struct Run {
  /// What gave it, so that a control changes one thing and keeps the rest.
  RunSettings settings;
  trace::Trace trace;
};

/// Blocks. Throws Error.
std::shared_ptr<const Run> make_run(const Input& input, const RunSettings& settings,
                                    const capture::Observer& observer = {});

/// The same device and order of warps, with every switch on and every knob at its default.
RunSettings baseline_of(const Input& input, const Run& run);

/// The view that suits a run whose lesson names none.
std::string best_view(const Run& run);

}  // namespace warpwatch::app
