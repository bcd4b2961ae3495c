// Spares a timing loop's later launches.
//
// A launch with no race computes a function of its arguments and of what it reads. If those are as
// they were for an earlier launch, and what that one wrote is still there, running it would change
// nothing but the integers that it adds to. So only those additions are done again.
#pragma once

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
  };

  explicit Repeats(const trace::Trace& trace) : trace_(trace) {}

  /// Whether its sums are worth noting. Small launches are cheap, and are kept for their logs.
  bool may_be_repeated(const LaunchContext& launch) const;

  /// Null unless the launch would do just what that one did.
  const Original* find(const LaunchContext& launch, DeviceMemory& memory) const;
  static void add_sums(const Original& original, DeviceMemory& memory);

  // All that changes the device's memory must be told.

  void note_launch(const LaunchContext& launch, Original done);
  void note_transfer(const trace::Operation& operation);
  void note_change(trace::RegionId region);
  void forget() { originals_.clear(); }

 private:
  const trace::Trace& trace_;
  std::vector<Original> originals_;
};

}  // namespace warpwatch::emulator
