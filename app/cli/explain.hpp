// `warpwatch explain`: where one cell's value came from, or what one thread did.
#pragma once

#include "app/cli/command_line.hpp"
#include "base/observer.hpp"
#include "player/inputs/input.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::app {

/// Prints to standard output, and writes the invocation's JSON. Throws Error.
void explain(const Invocation& invocation, const player::Input& input,
             const player::RunSettings& settings, const viz::Catalog& words,
             const Observer& observer);

}  // namespace warpwatch::app
