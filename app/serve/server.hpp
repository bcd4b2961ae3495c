// `warpwatch serve`: the web player with an editor, for one user. Whoever reaches it can run code
// as that user, so it listens on loopback alone and lets in only requests that have its token.
#pragma once

#include "app/cli/command_line.hpp"

namespace warpwatch::app {

/// Until a signal ends the process. Throws Error.
void serve(const Invocation& invocation);

}  // namespace warpwatch::app
