// Opens what the user named. A project's folder needs this machine, since its build is run.
#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "player/inputs/input.hpp"

namespace warpwatch::app {

struct Naming {
  /// One of what `player::open_input` takes, a project's folder, or several files.
  std::string first;
  std::vector<std::string> others;
  /// Which program of a project.
  std::string target;
};

/// A folder with lessons is a course even if it has a Makefile, so that opening it runs nothing.
bool is_project(const std::filesystem::path& folder);

/// Whether it is a project or several files, which `player::open_input` does not take.
bool names_a_project(const Naming& naming);

/// Throws Error.
player::Input open_named(const Naming& naming,
                         const std::vector<std::filesystem::path>& include_folders = {},
                         const std::stop_token& stop = {});

}  // namespace warpwatch::app
