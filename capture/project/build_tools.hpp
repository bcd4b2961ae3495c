// What reading a Makefile and reading a CMake project have in common.
#pragma once

#include <filesystem>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "capture/build/toolkit.hpp"
#include "capture/project/project.hpp"
#include "capture/project/project_copy.hpp"

namespace warpwatch::capture {

struct ProjectQuestion {
  const Toolkit& toolkit;
  std::filesystem::path folder;
  std::string target;
  std::stop_token stop;
};

Project ask_make(const ProjectQuestion& question);
Project ask_cmake(const ProjectQuestion& question);

/// The one that came with the toolkit, or else the one on PATH.
std::optional<std::filesystem::path> find_build_tool(const Toolkit& toolkit, const char* name);

struct ToolOutcome {
  bool succeeded = false;
  /// In the user's names for the files.
  std::string errors;
};

/// Runs it in the copy. Throws Error if it is not installed or does not end.
ToolOutcome run_build_tool(const ProjectQuestion& question, const ProjectCopy& copy,
                           const char* name, std::vector<std::string> arguments,
                           std::map<std::string, std::string> environment = {});

/// The name of the program that is meant. Throws Error, which lists them, unless there is one.
std::string choose_program(const ProjectQuestion& question,
                           const std::map<std::string, Build>& programs);

}  // namespace warpwatch::capture
