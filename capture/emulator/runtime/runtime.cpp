#include "capture/emulator/runtime/runtime.hpp"

#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "base/error.hpp"
#include "capture/emulator/runtime/errors.hpp"
#include "capture/journal/crash.hpp"
#include "capture/preload/host_clocks.hpp"

namespace warpwatch::emulator {
namespace {

/// A GPU's queue also makes the host wait when it is about this long.
constexpr std::size_t kLongestQueue = 1024;
constexpr Nanoseconds kWakeUpDelay = 2000;

std::atomic<bool> work_is_running = false;

/// What the program printed is in a buffer for our pipe, where a terminal would have shown it.
void on_fatal_signal(int signal) {
  std::signal(signal, SIG_DFL);
  std::fflush(stdout);
  raise(signal);
}

void on_terminate(int signal) {
  if (work_is_running) {
    Runtime::get().stop = true;
    return;
  }
  on_fatal_signal(signal);
}

/// Work that nobody waited for still belongs in the trace.
void on_exit() {
  Runtime& runtime = Runtime::get();
  const std::lock_guard lock(runtime.mutex);
  if (work_is_running) return;
  runtime.is_exiting = true;
  runtime.finish_all();
  if (runtime.calls_left_out > 0) {
    runtime.recorder.journal().write_calls_left_out(runtime.calls_left_out);
  }
}

/// The programs that this one starts are not emulated.
[[gnu::constructor]] void leave_children_alone() { unsetenv("LD_PRELOAD"); }

}  // namespace

Runtime& Runtime::get() {
  static Runtime* const runtime = [] {
    try {
      return new Runtime;
    } catch (const Error& error) {
      capture::Journal().refuse(error.what());
    }
  }();
  return *runtime;
}

Runtime::Runtime() : devices(recorder.trace().options.gpus) {
  std::signal(SIGTERM, on_terminate);
  capture::record_crashes(recorder.journal(), on_fatal_signal);
  std::atexit(on_exit);
  capture::record_clock_readings(recorder.journal(), [this] { return next_call.load(); });
}

trace::DeviceId& Runtime::current_device() {
  static thread_local trace::DeviceId device = 0;
  return device;
}

Grid& Runtime::grid_of(trace::DeviceId device) {
  std::unique_ptr<Grid>& grid = devices[device].grid;
  if (!grid) grid = std::make_unique<Grid>(recorder.trace(), recorder.checker(), recorder.sample());
  return *grid;
}

trace::StreamId Runtime::default_stream() {
  if (current_device() == 0) return trace::kDefaultStream;
  trace::StreamId& stream = devices[current_device()].default_stream;
  if (stream == kNone) {
    stream = recorder.add_stream({.device = current_device(), .is_default = true});
  }
  return stream;
}

WorkHandle Runtime::enqueue(Work work, const std::vector<Claim>& claims, trace::CallId copier) {
  if (queue.pending().size() >= kLongestQueue) {
    finish(WorkHandle(queue.pending()[kLongestQueue / 2]));
  }
  if (work.engine == Engine::kHost && !std::exchange(is_watching_, true)) {
    std::thread(&Runtime::watch_for_idle_host, this).detach();
  }
  WorkHandle added = queue.add(std::move(work));
  guard.claim(added, claims, copier);
  return added;
}

/// A host may wait for its callback by means that the runtime never hears of.
void Runtime::watch_for_idle_host() {
  constexpr std::chrono::milliseconds kIdleTime{250};
  for (std::uint64_t calls_seen = 0;; std::this_thread::sleep_for(kIdleTime)) {
    const std::lock_guard lock(mutex);
    if (std::exchange(calls_seen, calls_made) != calls_made) continue;
    const auto& pending = queue.pending();
    const auto last = std::find_if(pending.rbegin(), pending.rend(),
                                   [](auto& work) { return work->engine == Engine::kHost; });
    if (last == pending.rend()) continue;
    finish(WorkHandle(*last));
    calls_seen = 0;
  }
}

WorkHandle Runtime::end_of(trace::StreamId stream) const {
  // Waiting for one stream does not wait for the default stream's later work.
  return queue.end_of(stream, false);
}

void Runtime::run_work(const std::function<void()>& run) {
  // The program may have set a rounding mode of its own.
  std::fenv_t environment;
  std::fegetenv(&environment);
  std::fesetenv(FE_DFL_ENV);
  work_is_running = true;
  guard.lift();
  for (const auto& [copier, touches] : guard.take_touches_of_copies()) {
    recorder.report_touches(touches, copier);
  }
  run();
  guard.restore();
  std::erase_if(to_be_freed_, [&](const auto& entry) {
    const auto is_retired = [](const WorkHandle& work) {
      return work->status == Work::Status::kRetired;
    };
    if (!std::ranges::all_of(entry.second->after, is_retired)) return false;
    if (!entry.first->freed) memory.free(*entry.first);
    return true;
  });
  recorder.write_tally();
  work_is_running = false;
  std::fesetenv(&environment);
  if (stop) abandon(128 + SIGTERM);
}

cudaError_t Runtime::finish(const WorkHandle& work) {
  if (queue.pending().empty()) return sticky_error;
  const Nanoseconds before = queue.now();
  run_work([&] { queue.finish(work); });
  if (!queue.may_wait_for_host(queue.end_of_all())) polls_put_off_ = 0;
  if (queue.now() > before) queue.spend(kWakeUpDelay);
  return sticky_error;
}

/// Running such work would hang a host that signals only after it has polled. One that keeps
/// polling is waiting for the work instead.
bool Runtime::puts_off_poll(const WorkHandle& work) {
  constexpr std::uint32_t kMostPolls = 256;
  constexpr std::chrono::seconds kLongestTime{1};
  if (!queue.may_wait_for_host(work)) return false;
  const auto now = std::chrono::steady_clock::now();
  if (polls_put_off_++ == 0) first_poll_ = now;
  return polls_put_off_ <= kMostPolls && now - first_poll_ < kLongestTime;
}

cudaError_t Runtime::query(const WorkHandle& work) {
  if (puts_off_poll(work)) return cudaErrorNotReady;
  if (work->status == Work::Status::kQueued) run_work([&] { queue.schedule(work); });
  if (work->time.end <= queue.now()) return finish(work);
  // A loop that polls gets through a long wait in few rounds.
  queue.spend((work->time.end - queue.now()) / 8);
  return cudaErrorNotReady;
}

Allocation* Runtime::allocate(std::uint64_t bytes, trace::Region region) {
  Allocation* const allocation = memory.allocate(bytes, region.kind, recorder.next_region(),
                                                 trace::Space::kGlobal, current_device());
  if (!allocation) return nullptr;
  region.base = allocation->extent.base;
  region.bytes = bytes;
  region.device = current_device();
  recorder.put_region(allocation->extent.region, region);
  return allocation;
}

void Runtime::note_freed(const Allocation& allocation, trace::CallId call) {
  trace::Region region = recorder.trace().regions[allocation.extent.region];
  region.freed_by = std::min(region.freed_by, call);
  recorder.put_region(allocation.extent.region, region);
}

void Runtime::free(Allocation& allocation, trace::CallId call) {
  note_freed(allocation, call);
  memory.free(allocation);
}

void Runtime::free_later(Allocation& allocation, trace::CallId call) {
  note_freed(allocation, call);
  if (queue.pending().empty()) return memory.free(allocation);
  to_be_freed_.emplace_back(&allocation, queue.end_of_all());
}

trace::Address Runtime::name_of(std::uint64_t address) const {
  const Allocation* const allocation = memory.nearest(address);
  return allocation ? allocation->extent.name(address) : trace::Address{};
}

bool Runtime::is_running_work() { return work_is_running; }

void Runtime::fail(cudaError_t error) {
  sticky_error = error;
  recorder.journal().write_device_fault(error_name(error));
}

void Runtime::abandon(int exit_code) {
  if (write_open_call) write_open_call();
  recorder.write_tally();
  std::fflush(stdout);
  _exit(exit_code);
}

}  // namespace warpwatch::emulator
