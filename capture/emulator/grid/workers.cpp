#include "capture/emulator/grid/workers.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <cstdlib>
#include <thread>

namespace warpwatch::emulator {
namespace {

std::uint32_t count_cores() {
  constexpr long kMostWorkers = 64;
  cpu_set_t cores;
  long count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  if (const char* wanted = std::getenv("WARPWATCH_THREADS")) {
    count = std::strtol(wanted, nullptr, 10);
  }
  return std::clamp(count, 1L, kMostWorkers);
}

/// Rounds mostly follow each other sooner than a sleeping thread wakes.
void wait_while(const std::atomic<std::uint32_t>& value, std::uint32_t seen) {
  constexpr int kTriesAwake = 256;
  for (int tries = 0; tries < kTriesAwake && value == seen; ++tries) std::this_thread::yield();
  value.wait(seen);
}

}  // namespace

Workers::Workers() : count_(count_cores()) {}

void Workers::serve(std::uint32_t worker) {
  std::fesetenv(FE_DFL_ENV);
  for (std::uint32_t seen = 0;; wait_while(round_, seen)) {
    seen = round_;
    ++busy_;
    if (const auto* job = job_.load()) (*job)(worker);
    if (--busy_ == 0) busy_.notify_one();
  }
}

void Workers::run(const std::function<void(std::uint32_t)>& job) {
  if (process_ != getpid()) {
    process_ = getpid();
    for (std::uint32_t worker = 1; worker < count_; ++worker) {
      std::thread(&Workers::serve, this, worker).detach();
    }
  }
  job_ = &job;
  ++round_;
  round_.notify_all();
  job(0);
  job_ = nullptr;
  while (const std::uint32_t busy = busy_) wait_while(busy_, busy);
}

}  // namespace warpwatch::emulator
