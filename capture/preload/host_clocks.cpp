#include "capture/preload/host_clocks.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/time.h>

#include <algorithm>
#include <atomic>
#include <ctime>
#include <mutex>
#include <string_view>
#include <utility>

namespace warpwatch::capture {
namespace {

constexpr int kMostReadings = 4096;

struct Readings {
  const Journal& journal;
  std::function<trace::CallId()> next_call;
  std::mutex mutex;
  trace::CallId last_position = trace::kNone;
  CallStack last_stack;
  int count = 0;
};

std::atomic<Readings*> readings = nullptr;

/// The driver reads clocks too. A program does by itself, or through <chrono> or OpenMP.
bool is_the_programs(void* caller) {
  Dl_info info{};
  void* owner = nullptr;
  if (dladdr1(caller, &info, &owner, RTLD_DL_LINKMAP) == 0 || !owner) return false;
  const std::string_view file = info.dli_fname;
  return static_cast<link_map*>(owner)->l_prev == nullptr || file.find("libstdc++") != file.npos ||
         file.find("libgomp") != file.npos;
}

void note_reading(void* caller) {
  static thread_local void* last_caller = nullptr;
  static thread_local bool was_the_programs = false;
  Readings* const state = readings;
  if (!state) return;
  if (std::exchange(last_caller, caller) != caller) was_the_programs = is_the_programs(caller);
  if (!was_the_programs) return;
  // A reading in a signal handler must not wait for the one that it interrupted.
  const std::unique_lock lock(state->mutex, std::try_to_lock);
  const trace::CallId position = state->next_call();
  if (!lock || state->count >= kMostReadings ||
      std::exchange(state->last_position, position) == position) {
    return;
  }
  ++state->count;
  // Where two readings go through one helper, the line that tells them apart is its caller's.
  const CallStack stack = current_call_stack();
  const auto own = std::ranges::mismatch(stack, state->last_stack).in1;
  state->journal.write_clock_reading(position,
                                     {own == stack.end() ? stack.begin() : own, stack.end()});
  state->last_stack = stack;
}

template <typename Function>
Function* next_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

void record_clock_readings(const Journal& journal, std::function<trace::CallId()> next_call) {
  readings = new Readings{journal, std::move(next_call)};
}

}  // namespace warpwatch::capture

// The C library gives its parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

int clock_gettime(clockid_t which, timespec* time) noexcept {
  static const auto real =
      warpwatch::capture::next_function<int(clockid_t, timespec*)>("clock_gettime");
  warpwatch::capture::note_reading(__builtin_return_address(0));
  return real(which, time);
}

// Under another name here, since versions of the C library differ on the type of `zone`.
int time_of_day(timeval* time, void* zone) noexcept __asm__("gettimeofday");
int time_of_day(timeval* time, void* zone) noexcept {
  static const auto real = warpwatch::capture::next_function<int(timeval*, void*)>("gettimeofday");
  warpwatch::capture::note_reading(__builtin_return_address(0));
  return real(time, zone);
}

clock_t clock() noexcept {
  static const auto real = warpwatch::capture::next_function<clock_t()>("clock");
  warpwatch::capture::note_reading(__builtin_return_address(0));
  return real();
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
