// Spares a loop's later launches their checks, and often their run.
//
// If no value from memory decides a kernel's paths or addresses, a launch with the same shape and
// the same deciding arguments makes the same events as an earlier one. It needs no checks.
//
// A launch also computes a function of its arguments and of what it reads. If those
// are as they were, and what the earlier one wrote is still there, running it would change nothing
// but the integers that it adds to. So only those additions are done again.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "analysis/checks/checker.hpp"
#include "capture/emulator/grid/grid.hpp"

namespace warpwatch::emulator {

class Repeats {
 public:
  struct Original {
    trace::LaunchId launch = 0;
    std::vector<std::uint8_t> arguments;
    analysis::LaunchRecord record;
    Sums sums;
    LaunchCost cost;
    /// Whether memory is still as it left it, and doing it again would change only its sums.
    bool results_stand = false;
  };

  explicit Repeats(const trace::Trace& trace) : trace_(trace) {}

  /// Large launches with the same arguments run their threads in one order, so that even a race
  /// ends the same whether or not they are run.
  trace::LaunchId first_of_its_kind(const LaunchContext& launch);
  /// Whether its sums are worth noting. Small launches are cheap, and are kept for their logs.
  bool may_be_repeated(const LaunchContext& launch) const;

  /// Null unless the launch would give just the results of that one.
  const Original* find_same_results(const LaunchContext& launch, DeviceMemory& memory) const;
  /// Null unless it would take the same paths, to the same addresses.
  const Original* find_same_paths(const LaunchContext& launch);
  static void add_sums(const Original& original, DeviceMemory& memory);

  // All that changes the device's memory must be told.

  void note_launch(const LaunchContext& launch, Original done);
  void note_transfer(const trace::Operation& operation);
  void note_change(trace::RegionId region);
  void forget() { originals_.clear(); }

 private:
  bool is_alike(const Original& original, const LaunchContext& launch) const;

  const trace::Trace& trace_;
  std::vector<Original> originals_;
  std::map<std::pair<trace::KernelId, std::vector<std::uint8_t>>, trace::LaunchId> firsts_;
  std::map<trace::KernelId, std::optional<std::vector<StackRange>>> deciding_arguments_;
};

}  // namespace warpwatch::emulator
