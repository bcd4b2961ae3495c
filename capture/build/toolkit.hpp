// Finds the CUDA Toolkit and runs its programs.
#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "trace/trace.hpp"

namespace warpwatch::capture {

struct Toolkit {
  /// Holds nvcc, ptxas and fatbinary.
  std::filesystem::path programs;
  /// The compiler that came with it, if one did; else nvcc picks.
  std::filesystem::path host_compiler;
  /// Where the runtime and CUPTI may be.
  std::vector<std::filesystem::path> library_folders;
  /// Of CUDA: 12 or 13.
  int major = 13;

  /// Where the launcher keeps the packages that were installed beside this toolkit, one in each.
  std::filesystem::path packages_folder() const;

  /// Changes whenever the compiler does.
  std::string identity() const;

  /// Runs one of `programs` in a folder, which also takes its temporary files.
  /// Calls `meanwhile` many times a second. Throws Cancelled on a stop.
  trace::Outcome run(const std::string& program, std::vector<std::string> arguments,
                     const std::filesystem::path& folder, const std::stop_token& stop,
                     const std::function<void()>& meanwhile = {}) const;
};

/// Only the launcher's own toolkit gets packages, and only in a checkout.
bool can_install_packages(const Toolkit& toolkit);

/// Gives the folder of a package of conda-forge, which is installed first if need be. Throws Error,
/// which names the package, if that cannot be done.
std::filesystem::path install_package(const Toolkit& toolkit, const std::string& package,
                                      const std::stop_token& stop);

/// The nvcc that WARPWATCH_NVCC names, else the one that Warpwatch was built with, else the one on
/// PATH or in /usr/local/cuda. Throws Error, saying what to install, when there is none.
/// Of these last three, one of the `preferred` major version comes first.
Toolkit find_toolkit(int preferred = 0);

}  // namespace warpwatch::capture
