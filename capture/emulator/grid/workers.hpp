// One thread for each core, kept from launch to launch.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace warpwatch::emulator {

/// Never destroy one: its threads wait for work until the program ends.
class Workers {
 public:
  /// As many as the cores that the program may use, or as WARPWATCH_THREADS says.
  Workers();

  std::uint32_t count() const { return count_; }

  /// Calls `job` on this thread and on each worker that wakes before that call returns, with the
  /// worker's number. The calls must share out the work among themselves.
  void run(const std::function<void(std::uint32_t)>& job);

 private:
  void serve(std::uint32_t worker);

  std::uint32_t count_;
  /// The process in which the threads were started: a forked child has none.
  int process_ = 0;
  std::atomic<const std::function<void(std::uint32_t)>*> job_ = nullptr;
  std::atomic<std::uint32_t> round_ = 0, busy_ = 0;
};

}  // namespace warpwatch::emulator
