// Spares a loop's later launches their checks, and often their run.
//
// If no value from memory decides a kernel's paths or addresses, a launch with the same shape and
// the same deciding arguments makes the same events as an earlier one. It needs no checks.
//
// A launch also computes a function of its arguments and of what it reads. If those are as they
// were, and what the earlier one wrote is still there, running it would change nothing but the
// cells of its atomics. So only those are done again.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "capture/emulator/grid/grid.hpp"
#include "capture/emulator/runtime/renaming.hpp"

namespace warpwatch::emulator {

class Repeats {
 public:
  struct OriginalLaunch {
    trace::LaunchId launch = 0;
    std::vector<std::uint8_t> arguments;
    AtomicLog atomics;
    analysis::LaunchRecord record;
    LaunchCost cost;
    /// Whether memory is still as it left it, and doing it again would only repeat its atomics.
    bool results_stand = false;
  };

  /// An earlier launch, with the arrays that a later one has in place of its own.
  struct Match {
    const OriginalLaunch& original;
    analysis::Renaming renaming;

    LaunchCost cost() const;
  };

  explicit Repeats(const trace::Trace& trace) : trace_(trace) {}

  /// Large launches of a kernel all run their warps in one order, so that a race or a sum of floats
  /// ends the same whether or not they are run.
  std::uint64_t order_of(const LaunchContext& launch) const;
  bool may_be_repeated(const LaunchContext& launch) const;

  /// Nothing unless the launch would give just the results of that one.
  std::optional<Match> find_same_results(const LaunchContext& launch, DeviceMemory& memory);
  /// Nothing unless it would take the same paths, to the same places in its arrays.
  std::optional<Match> find_same_paths(const LaunchContext& launch, DeviceMemory& memory);
  /// What that one's atomics would leave now; nothing if the checks would have to see it.
  std::optional<PendingWrites> redo_atomics(const Match& match, DeviceMemory& memory) const;

  // All that changes the device's memory must be told.

  void note_launch(const LaunchContext& launch, OriginalLaunch done);
  void note_transfer(const trace::Operation& operation);
  void note_change(trace::RegionId region);
  void forget() { originals_.clear(); }

 private:
  bool has_same_shape(const OriginalLaunch& original, const LaunchContext& launch) const;
  const std::optional<DecidingArguments>& deciding_arguments(const LaunchContext& launch);
  /// Leaves the original's arguments in `arguments`, with its arrays renamed.
  std::optional<Match> match(const OriginalLaunch& original, const LaunchContext& launch,
                             DeviceMemory& memory, std::vector<std::uint8_t>& arguments);

  const trace::Trace& trace_;
  std::vector<OriginalLaunch> originals_;
  std::map<trace::KernelId, std::optional<DecidingArguments>> deciding_arguments_;
};

}  // namespace warpwatch::emulator
