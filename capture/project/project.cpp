#include "capture/project/project.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/observer.hpp"
#include "base/text.hpp"
#include "capture/process/child.hpp"
#include "capture/process/limits.hpp"
#include "capture/project/build_tools.hpp"

namespace warpwatch::capture {

namespace fs = std::filesystem;

bool has_build_file(const fs::path& folder) {
  std::error_code absent;
  return std::ranges::any_of(
      std::array{"CMakeLists.txt", "GNUmakefile", "makefile", "Makefile"},
      [&](const char* name) { return fs::is_regular_file(folder / name, absent); });
}

std::optional<fs::path> find_build_tool(const Toolkit& toolkit, const char* name) {
  return fs::exists(toolkit.programs / name) ? toolkit.programs / name : find_program(name);
}

ToolOutcome run_build_tool(const ProjectQuestion& question, const ProjectCopy& copy,
                           const char* name, std::vector<std::string> arguments,
                           std::map<std::string, std::string> environment) {
  std::optional<fs::path> program = find_build_tool(question.toolkit, name);
  if (!program) program = install_package(question.toolkit, name, question.stop) / "bin" / name;
  arguments.insert(arguments.begin(), *program);
  // Warpwatch may itself have been started by a make.
  environment.insert({{"LC_ALL", "C"}, {"MAKEFLAGS", ""}, {"MAKELEVEL", "0"}});
  environment["PWD"] = copy.folder();
  const trace::Outcome outcome = run_child({.arguments = std::move(arguments),
                                            .folder = copy.folder(),
                                            .environment = std::move(environment),
                                            .timeout = kLongestCompile,
                                            .stop = question.stop})
                                     .outcome;
  if (outcome.ending == trace::Ending::kCancelled) throw Cancelled();
  if (outcome.ending == trace::Ending::kTimedOut) {
    throw Error(Failure::kCompile, std::string(name) + " was stopped after " +
                                       std::to_string(kLongestCompile.count()) + " minutes");
  }
  std::string errors = outcome.standard_error;
  replace_all(errors, copy.folder().string() + "/", "");
  errors.erase(errors.find_last_not_of('\n') + 1);
  return {outcome.succeeded(), std::move(errors)};
}

std::string choose_program(const ProjectQuestion& question,
                           const std::map<std::string, Build>& programs) {
  if (programs.contains(question.target)) return question.target;
  std::vector<std::string> fitting, with_kernels;
  for (const auto& [name, build] : programs) {
    if (!question.target.empty() && fs::path(name).filename() != question.target) continue;
    fitting.push_back(name);
    if (std::ranges::count(build.files, Language::kCuda, &CompiledFile::language) > 0) {
      with_kernels.push_back(name);
    }
  }
  if (fitting.size() == 1) return fitting.front();
  if (with_kernels.size() == 1) return with_kernels.front();

  const std::string project = "'" + question.folder.filename().string() + "'";
  if (programs.empty() && question.target.empty()) {
    throw Error(Failure::kUsage, project + " builds no program by default; name one with --target");
  }
  const std::string names = join_items(programs | std::views::keys);
  throw Error(Failure::kUsage,
              fitting.empty()
                  ? project + " has no program '" + question.target + "'" +
                        (names.empty() ? "" : "; it has " + names)
                  : project + " builds several programs; choose one with --target: " + names);
}

Project read_project(const fs::path& folder, const std::string& target,
                     const std::stop_token& stop) {
  if (target.starts_with('-') || target.find('=') != std::string::npos) {
    throw Error(Failure::kUsage, "'" + target + "' is no name of a target");
  }
  const Toolkit toolkit = find_toolkit();
  const ProjectQuestion question{toolkit, real_path(folder), target, stop};
  Project project =
      fs::exists(folder / "CMakeLists.txt") ? ask_cmake(question) : ask_make(question);
  project.build.is_from_project = true;
  return project;
}

}  // namespace warpwatch::capture
