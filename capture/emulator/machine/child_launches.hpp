// The launches that the threads of one grid make, and the order that their streams give them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "trace/trace.hpp"

namespace warpwatch::emulator {

struct ChildLaunch {
  /// The kernel, among the module's functions.
  std::uint32_t function = 0;
  trace::Dim3 grid, block;
  std::uint32_t shared_bytes = 0;
  std::vector<std::uint8_t> arguments;
  /// With no parent yet, and with the numbers of its siblings in place of their launches.
  trace::LaunchOrigin origin;
};

class ChildLaunches {
 public:
  /// A thread of the grid.
  struct Caller {
    trace::BlockIndex block = 0;
    std::uint32_t thread = 0;
    auto operator<=>(const Caller&) const = default;
  };

  /// `check` gives the error of a launch that cannot be made, or 0.
  explicit ChildLaunches(std::function<int(const ChildLaunch&)> check) : check_(std::move(check)) {}

  /// Gives the error, or 0.
  int launch(Caller caller, std::uint64_t stream, ChildLaunch child);
  /// For a stream or an event.
  std::uint64_t new_handle() { return ++last_handle_; }
  void record(Caller caller, std::uint64_t event, std::uint64_t stream);
  void wait(Caller caller, std::uint64_t stream, std::uint64_t event);
  int& last_error(Caller caller) { return errors_[caller]; }

  const std::vector<ChildLaunch>& all() const { return launches_; }

 private:
  std::vector<std::uint32_t>& mark_of(Caller caller, std::uint64_t handle);

  std::function<int(const ChildLaunch&)> check_;
  std::vector<ChildLaunch> launches_;
  /// For each stream and event, the launches that it has reached.
  std::map<std::pair<std::uint64_t, Caller>, std::vector<std::uint32_t>> marks_;
  std::map<Caller, int> errors_;
  std::uint64_t last_handle_ = 0x100;
};

}  // namespace warpwatch::emulator
