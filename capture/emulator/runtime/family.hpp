// A launch of the host's with all that it launches in turn. Each grid runs to its end before its
// children do, which is one of the orders that CUDA allows. The checks go by all of them.
#pragma once

#include <optional>
#include <vector>

#include "capture/emulator/runtime/runtime.hpp"

namespace warpwatch::emulator {

class Family {
 public:
  struct Member {
    trace::LaunchId launch = 0;
    Nanoseconds earliest = 0;
  };

  explicit Family(Runtime& runtime) : runtime_(runtime) {}

  /// For a grid to launch into.
  ChildLaunches make_room() const;
  /// Enters the children of a grid that has ended into the trace.
  void adopt(trace::LaunchId parent, const ChildLaunches& children, Nanoseconds parent_end);
  std::optional<Member> next();
  Nanoseconds end() const { return end_; }

 private:
  trace::Launch describe(const ChildLaunch& child, trace::KernelId kernel) const;

  Runtime& runtime_;
  /// The next is last.
  std::vector<Member> waiting_;
  Nanoseconds end_ = 0;
};

}  // namespace warpwatch::emulator
