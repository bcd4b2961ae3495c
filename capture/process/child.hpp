// Runs a child process to its end. It takes no shell, and it does not outlive Warpwatch.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "trace/trace.hpp"

namespace warpwatch::capture {

struct ChildProcess {
  /// The path of the program, then its arguments.
  std::vector<std::string> arguments;
  /// What the program sees as its own name; its path if empty.
  std::string name;
  /// Ours if empty.
  std::filesystem::path folder;
  /// Set on top of ours.
  std::map<std::string, std::string> environment;
  bool inherit_input = false;
  std::optional<std::chrono::duration<double>> timeout;
  std::stop_token stop;
  std::function<void(std::string_view)> on_output, on_error;
  /// Called many times a second while it runs.
  std::function<void()> on_tick;
};

struct ChildResult {
  /// What it printed is cut off at 16 MiB a stream; `on_output` and `on_error` get it all.
  trace::Outcome outcome;
  std::uint64_t bytes_left_out = 0;
};

/// On a timeout or a stop, it and its own children get SIGTERM, and SIGKILL two seconds later.
/// Throws Error if it cannot be started.
ChildResult run_child(const ChildProcess& child);

/// Searches PATH.
std::optional<std::filesystem::path> find_program(std::string_view name);

}  // namespace warpwatch::capture
