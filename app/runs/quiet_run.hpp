// A later run that the user did not ask for, and whose output they have had once already.
#pragma once

#include <chrono>
#include <optional>

#include "base/observer.hpp"
#include "capture/run.hpp"

namespace warpwatch::app {

inline constexpr std::chrono::seconds kLongestRerun{10};

/// Nothing if it cannot be made, as when the first run took the program's input.
std::optional<trace::Trace> rerun_quietly(capture::Request request, const Observer& observer);

/// The same, but also nothing unless the two runs have the same launches and regions as far as
/// both went.
std::optional<trace::Trace> repeat_quietly(const trace::Trace& first,
                                           const capture::Request& request,
                                           const Observer& observer);

}  // namespace warpwatch::app
