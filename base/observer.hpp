// How slow work, such as a run, is followed and cancelled.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string_view>

#include "base/error.hpp"

namespace warpwatch {

enum class Phase : std::uint8_t { kCompiling, kProbing, kRunning, kReading, kConnecting, kQueued };

struct Progress {
  Phase phase = Phase::kCompiling;
  /// From 0 to 1, where it is known.
  std::optional<double> fraction;
  /// Of the launch under way, by its pace so far; 0 until that is known.
  std::uint32_t seconds_left = 0;
  /// In Slurm's queue, from 1.
  std::uint32_t place = 0;
};

/// Follows a run and can cancel it. The functions are called on the thread of the run.
struct Observer {
  std::function<void(Progress)> progress = [](Progress) {};
  std::function<void(std::string_view)> standard_output = [](std::string_view) {};
  std::function<void(std::string_view)> standard_error = [](std::string_view) {};
  /// Something that the user should know and that is no finding, such as a compiler's warning.
  std::function<void(std::string_view)> note = [](std::string_view) {};
  std::stop_token stop;
};

/// The run was cancelled before the program started. Later, it gives its trace so far.
class Cancelled : public Error {
 public:
  Cancelled() : Error("the run was cancelled") {}
};

}  // namespace warpwatch
