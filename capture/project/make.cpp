// Runs the real make in a copy of the project, with stand-ins that note each call of a compiler.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "capture/process/folders.hpp"
#include "capture/project/build_tools.hpp"
#include "capture/project/compiler_call.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

/// The names under which assets/projects/stand-in does something.
constexpr std::array kStandIns = {
    "warpwatch-shell", "nvcc",  "gcc",   "cc",    "clang", "g++",   "c++",
    "clang++",         "ar",    "cp",    "mv",    "rm",    "rmdir", "ln",
    "install",         "mkdir", "touch", "strip", "chmod", "ranlib"};

/// Follows the calls from sources to objects, libraries and programs.
class Products {
 public:
  explicit Products(const ProjectCopy& copy) : copy_(copy) {}

  /// `words` are the folder, the tool and its arguments.
  void add(const std::vector<std::string>& words) {
    const auto name_of = [&](const std::string& path) {
      return copy_.name_of(fs::path(words[0]) / path);
    };
    const std::string& tool = words[1];
    const Driver driver = tool == "nvcc"         ? Driver::kNvcc
                          : tool.ends_with("++") ? Driver::kCxx
                                                 : Driver::kCc;
    CompilerCall call = read_compiler_call(driver, std::span(words).subspan(2), name_of);
    if (tool == "ar") return add_archive(std::move(call));
    switch (call.product) {
      case CompilerCall::Product::kObjects:
        for (const CompiledFile& source : call.sources) {
          const fs::path beside = fs::path(source.path).filename().replace_extension(".o");
          parts_[call.output.empty() ? name_of(beside) : call.output] = {.files = {source}};
        }
        return;
      case CompilerCall::Product::kLibrary:
        parts_[call.output] = as_library(link(call));
        return;
      case CompilerCall::Product::kProgram:
        programs_[call.output.empty() ? name_of("a.out") : call.output] = link(call);
        std::erase_if(programs_, [](const auto& program) { return program.second.files.empty(); });
        return;
      case CompilerCall::Product::kNothing:
        parts_[call.output] = {};
    }
  }

  const std::map<std::string, Build>& programs() const { return programs_; }

 private:
  static Build as_library(Build build) {
    for (CompiledFile& file : build.files) file.is_in_library = true;
    return build;
  }

  /// `ar` adds to its first file, which may hold members already.
  void add_archive(CompilerCall call) {
    if (call.binaries.empty()) return;
    const std::string archive = call.binaries.front();
    parts_.try_emplace(archive);
    parts_[archive] = as_library(link(call));
  }

  /// A recipe may have moved it since it was made.
  const Build* part_named(const fs::path& path) const {
    if (const auto found = parts_.find(path); found != parts_.end()) return &found->second;
    const auto moved = std::ranges::find(
        parts_, path.filename(), [](const auto& part) { return fs::path(part.first).filename(); });
    return moved == parts_.end() ? nullptr : &moved->second;
  }

  static void append(const Build& part, Build& whole) {
    for (const CompiledFile& file : part.files) {
      if (std::ranges::count(whole.files, file) == 0) whole.files.push_back(file);
    }
    for (const auto list : {&Build::libraries, &Build::library_folders, &Build::binaries}) {
      std::ranges::copy(part.*list, std::back_inserter(whole.*list));
    }
  }

  Build link(const CompilerCall& call) const {
    Build build{.files = call.sources, .library_folders = call.library_folders};
    for (const std::string& path : call.binaries) {
      const Build* part = part_named(path);
      append(part ? *part : Build{.binaries = {path}}, build);
    }
    for (const std::string& name : call.libraries) {
      const Build* part = part_named("lib" + name + ".a");
      if (!part) part = part_named("lib" + name + ".so");
      append(part ? *part : Build{.libraries = {name}}, build);
    }
    return build;
  }

  const ProjectCopy& copy_;
  std::map<std::string, Build> parts_, programs_;
};

/// Each call is its number of words and then those, each with a zero byte after it.
std::map<std::string, Build> read_calls(std::string_view log, const ProjectCopy& copy) {
  Products products(copy);
  while (!log.empty()) {
    const unsigned long count =
        std::strtoul(std::string(take_until(log, '\0')).c_str(), nullptr, 10);
    std::vector<std::string> words;
    while (words.size() < count && !log.empty()) words.emplace_back(take_until(log, '\0'));
    if (words.size() > 2) products.add(words);
  }
  return products.programs();
}

}  // namespace

Project ask_make(const ProjectQuestion& question) {
  const TemporaryFolder work;
  const fs::path tools = work.path() / "tools", log = work.path() / "calls";
  fs::create_directory(tools);
  for (const char* name : kStandIns) {
    fs::create_symlink(resource_path("assets/projects/stand-in"), tools / name);
  }
  const ProjectCopy copy(question.folder, work.path() / "copy");
  const char* const path = std::getenv("PATH");
  const std::map<std::string, std::string> environment = {
      {"PATH", tools.string() + ":" + (path ? path : "/usr/bin:/bin")},
      {"WARPWATCH_WORK", real_path(work.path())},
      {"WARPWATCH_TOOLS", question.toolkit.programs}};

  ToolOutcome outcome;
  const auto programs_of = [&](const std::string& goal) {
    write_file(log, "");
    // A recipe that looks into an object or a program fails on ours, which are empty.
    std::vector<std::string> arguments = {"--always-make", "--ignore-errors", "--jobs=1",
                                          "SHELL=warpwatch-shell"};
    if (!goal.empty()) arguments.push_back(goal);
    outcome = run_build_tool(question, copy, "make", std::move(arguments), environment);
    return read_calls(read_file(log), copy);
  };

  std::map<std::string, Build> programs = programs_of(question.target);
  // A goal such as `debug` has another name than its program.
  if (programs.size() == 1 && outcome.succeeded) {
    return {programs.begin()->second, copy.generated_files()};
  }
  const bool is_no_goal =
      outcome.errors.find("target '" + question.target + "'.") != std::string::npos;
  if (programs.empty() && is_no_goal) programs = programs_of("");
  if (!outcome.succeeded) throw Error(Failure::kCompile, "make fails:\n" + outcome.errors);
  if (programs.empty()) programs = programs_of("all");
  return {programs.at(choose_program(question, programs)), copy.generated_files()};
}

}  // namespace warpwatch::capture
