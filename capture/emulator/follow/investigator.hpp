// Answers the parent's Inquiry, launch by launch.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "capture/emulator/grid/grid.hpp"
#include "capture/emulator/machine/launch.hpp"
#include "capture/emulator/machine/memory.hpp"
#include "capture/journal/inquiry.hpp"

namespace warpwatch::emulator {

class Investigator {
 public:
  /// Null unless this run was asked something.
  static Investigator* get();

  using Run = std::function<GridResult(const GridObserver&)>;
  /// Has the launch run, with `observer` added to as the inquiry needs. Throws Error.
  GridResult run(const trace::Trace& trace, DeviceMemory& memory, const LaunchContext& launch,
                 GridObserver observer, const Run& run);

  /// Whether the rest of the program is of no interest.
  bool is_done() const { return has_followed_ && inquiry_.blocks.empty(); }

 private:
  Investigator(std::filesystem::path folder, capture::Inquiry inquiry)
      : folder_(std::move(folder)), inquiry_(std::move(inquiry)) {}

  GridResult survey(const trace::Trace& trace, trace::LaunchId launch, GridObserver observer,
                    const Run& run);
  GridResult follow(const trace::Trace& trace, DeviceMemory& memory, const LaunchContext& launch,
                    GridObserver observer, const Run& run);
  void answer(const trace::Trace& trace, trace::Flow flow) const;

  std::filesystem::path folder_;
  capture::Inquiry inquiry_;
  /// In this run's regions, once it exists.
  std::optional<trace::Cell> cell_;
  bool has_followed_ = false;
};

}  // namespace warpwatch::emulator
