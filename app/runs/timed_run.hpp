// A trace that has both a kernel's true time and the logs that explain it.
#pragma once

#include "base/observer.hpp"
#include "player/inputs/run_settings.hpp"

namespace warpwatch::app {

/// As `obtain_trace`, but on a GPU the program runs twice: with no probes, whose output is shown
/// and whose times are kept, and then with them. Where its logs are too short, the emulator counts.
trace::Trace obtain_timed_trace(const player::Input& input, player::RunSettings settings,
                                const Observer& observer);

Observer without_output(const Observer& observer);

}  // namespace warpwatch::app
