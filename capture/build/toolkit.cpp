#include "capture/build/toolkit.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/observer.hpp"
#include "capture/build/libraries.hpp"
#include "capture/process/child.hpp"
#include "capture/process/folders.hpp"
#include "capture/process/limits.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

Toolkit toolkit_of(const fs::path& nvcc) {
  Toolkit toolkit{.programs = fs::canonical(nvcc).parent_path()};
  if (auto compiler = toolkit.programs / "x86_64-conda-linux-gnu-g++"; fs::exists(compiler)) {
    toolkit.host_compiler = compiler;
  }
  for (const char* folder : {"targets/x86_64-linux/lib", "lib64", "extras/CUPTI/lib64", "lib"}) {
    const fs::path path = toolkit.programs.parent_path() / folder;
    if (fs::is_directory(path)) toolkit.library_folders.push_back(path);
  }
  std::vector<fs::path> folders = toolkit.library_folders;
  folders.push_back(toolkit.programs.parent_path() / "lib/x86_64-linux-gnu");
  const auto runtime = find_in(folders, {"libcudart.so.13", "libcudart.so.12"});
  if (runtime && runtime->extension() == ".12") toolkit.major = 12;
  return toolkit;
}

/// Some of nvcc's parts say nothing of a failed write, and the next one stumbles over half a file.
bool ran_out_of_room(const trace::Outcome& outcome, const fs::path& folder) {
  constexpr std::uintmax_t kLeastRoom = 1 << 20;
  const auto is_said = [&](const char* symptom) {
    return outcome.standard_error.find(symptom) != std::string::npos;
  };
  std::error_code unknown;
  return fs::space(folder, unknown).available < kLeastRoom ||
         std::ranges::any_of(std::array{"when writing output", "No space left on device",
                                        "Disk quota exceeded", "File too large"},
                             is_said);
}

}  // namespace

Toolkit find_toolkit(int preferred) {
  if (const char* named = std::getenv("WARPWATCH_NVCC")) {
    if (fs::is_regular_file(named)) return toolkit_of(named);
    throw Error(std::string("WARPWATCH_NVCC names '") + named + "', which is no file");
  }
  std::vector<Toolkit> found;
  for (const fs::path& nvcc : {resource_path("nvcc"), find_program("nvcc").value_or(""),
                               fs::path("/usr/local/cuda/bin/nvcc")}) {
    if (fs::exists(nvcc)) found.push_back(toolkit_of(nvcc));
  }
  if (found.empty()) {
    throw Error(
        "running source needs nvcc from CUDA Toolkit 12 or 13, and there is none on PATH; install "
        "it or "
        "name it in WARPWATCH_NVCC. Recordings and trace files open without it");
  }
  const auto best = std::ranges::find(found, preferred, &Toolkit::major);
  return best == found.end() ? found.front() : *best;
}

fs::path Toolkit::packages_folder() const { return programs.parent_path() += "-libraries"; }

bool can_install_packages(const Toolkit& toolkit) {
  return fs::exists(toolkit.programs.parent_path() / ".complete") &&
         fs::exists(resource_path("install-library"));
}

fs::path install_package(const Toolkit& toolkit, const std::string& package,
                         const std::stop_token& stop) {
  fs::path folder = toolkit.packages_folder() / package;
  if (fs::exists(folder / ".complete")) return folder;
  if (!can_install_packages(toolkit)) {
    throw Error("this needs the package " + package + ", which is not installed");
  }
  const trace::Outcome outcome =
      run_child(
          {.arguments = {resource_path("install-library"), folder, package},
           .environment = {{"WARPWATCH_ENVIRONMENTS", toolkit.packages_folder().parent_path()}},
           .stop = stop})
          .outcome;
  if (outcome.ending == trace::Ending::kCancelled) throw Cancelled();
  if (outcome.succeeded()) return folder;
  throw Error("this needs the package " + package + ", which could not be installed:\n" +
              outcome.standard_error);
}

std::string Toolkit::identity() const {
  const fs::path nvcc = programs / "nvcc";
  return nvcc.string() + " " + std::to_string(fs::file_size(nvcc)) + " " +
         std::to_string(fs::last_write_time(nvcc).time_since_epoch().count());
}

trace::Outcome Toolkit::run(const std::string& program, std::vector<std::string> arguments,
                            const fs::path& folder, const std::stop_token& stop,
                            const std::function<void()>& meanwhile) const {
  if (program == "nvcc" && !host_compiler.empty()) {
    arguments.insert(arguments.begin(), {"-ccbin", host_compiler});
  }
  arguments.insert(arguments.begin(), programs / program);
  const ChildProcess child{.arguments = std::move(arguments),
                           .folder = folder,
                           .environment = {{"TMPDIR", "."}, {"LC_ALL", "C"}},
                           .timeout = kLongestCompile,
                           .most_address_space = kMostCompilerMemory,
                           .stop = stop,
                           .on_tick = [&](Usage) {
                             if (meanwhile) meanwhile();
                             return true;
                           }};
  trace::Outcome outcome = run_child(child).outcome;
  if (outcome.ending == trace::Ending::kCancelled) throw Cancelled();
  if (outcome.ending == trace::Ending::kTimedOut) {
    throw Error(Failure::kCompile, program + " was stopped after " +
                                       std::to_string(kLongestCompile.count()) + " minutes");
  }
  if (!outcome.succeeded() && ran_out_of_room(outcome, folder)) {
    throw Error(
        folder.string().starts_with(cache_folder().string())
            ? "the disk that holds the cache is full; free some of it, or set XDG_CACHE_HOME to "
              "another"
            : "the disk for temporary files is full; free some of it, or set TMPDIR to another");
  }
  return outcome;
}

}  // namespace warpwatch::capture
