// Where this process has its programs built and run: here, over SSH, or in a job of Slurm's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capture/run.hpp"

namespace warpwatch::capture {

struct Machine {
  /// As `ssh` takes it; empty for this machine.
  std::string host;
  /// Options for `srun`, here or on the host.
  std::optional<std::vector<std::string>> slurm;
};

/// Call it once, before any run.
void use_machine(Machine machine);
bool runs_elsewhere();

// These go to the machine in use. Another one is reached at the first call, and serves one call at
// a time. They throw Error, which names it and the cause.

trace::Trace run(const Request& request, const Observer& observer);
bool has_gpu(const Observer& observer);
/// As `diagnose_here`.
std::string diagnose(const Observer& observer);

}  // namespace warpwatch::capture
