// From a source to its trace: compile, run in a child process, read what it recorded.
#pragma once

#include <chrono>
#include <filesystem>
#include <vector>

#include "base/observer.hpp"
#include "trace/trace.hpp"

namespace warpwatch::capture {

inline constexpr std::chrono::seconds kDefaultTimeout{60};

struct Request {
  Source source;
  /// The source's own folder first, then those of `-I`.
  std::vector<std::filesystem::path> include_folders = {"."};
  trace::Options options;
  trace::DeviceKind device = trace::DeviceKind::kGpu;
  std::chrono::duration<double> timeout = kDefaultTimeout;
  /// Whether the program reads our standard input, rather than `input`.
  bool inherit_input = false;
  std::string input;
  /// The folder of a question for the emulator, if there is one: see inquire.hpp.
  std::filesystem::path inquiry;
  /// Where the program runs; our own folder if empty.
  std::filesystem::path folder;
};

/// Throws Error when the program cannot be compiled or run. One that runs and fails has a trace.
trace::Trace run_here(const Request& request, const Observer& observer);

}  // namespace warpwatch::capture
