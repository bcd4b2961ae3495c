// A run that the page asked for, answered as lines of JSON: its progress, and then its ending.
#pragma once

#include <functional>
#include <string>

#include "app/cli/command_line.hpp"
#include "app/serve/folder.hpp"
#include "player/inputs/served_run.hpp"

namespace warpwatch::app {

/// `send` says whether the page still listens. If not, the run is stopped.
void serve_run(const Invocation& invocation, const ServedFolder& folder,
               const player::ServedRun& asked, const std::function<bool(const std::string&)>& send);

/// The name by which the page asks for the folder as a whole; empty unless it is a project.
std::string project_name(const ServedFolder& folder);

}  // namespace warpwatch::app
