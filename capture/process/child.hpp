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

struct Usage {
  /// Resident, and not counting its own children.
  std::uint64_t memory_bytes = 0;
  std::uint64_t output_bytes = 0;
};

struct ChildProcess {
  /// The path of the program, then its arguments.
  std::vector<std::string> arguments;
  /// What the program sees as its own name; its path if empty.
  std::string name;
  /// Ours if empty.
  std::filesystem::path folder;
  /// Set on top of ours.
  std::map<std::string, std::string> environment;
  /// Its standard input is ours, or else `input`.
  bool inherit_input = false;
  std::string input;
  std::optional<std::chrono::duration<double>> timeout;
  /// Its allocations fail beyond this, and so do its children's.
  std::optional<std::uint64_t> most_address_space;
  std::stop_token stop;
  std::function<void(std::string_view)> on_output, on_error;
  /// Called many times a second while it runs. Stops it by returning false.
  std::function<bool(Usage)> on_tick;
  /// A child that passes it gets no time to end, in which it would take more. 0 is no limit.
  std::uint64_t most_memory = 0;
};

struct ChildResult {
  /// What it printed is cut off at 16 MiB a stream; `on_output` and `on_error` get it all.
  trace::Outcome outcome;
  std::uint64_t bytes_left_out = 0;
};

/// On a timeout or a stop, it and its own children get SIGTERM, and SIGKILL ten seconds later.
/// Throws Error if it cannot be started.
ChildResult run_child(const ChildProcess& child);

/// Searches PATH.
std::optional<std::filesystem::path> find_program(std::string_view name);

}  // namespace warpwatch::capture
