#include "capture/gpu/hooks/hook_state.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "base/files.hpp"
#include "capture/gpu/hooks/cupti_feed.hpp"
#include "capture/gpu/hooks/graphs.hpp"
#include "capture/journal/crash.hpp"
#include "capture/preload/host_clocks.hpp"

namespace warpwatch::gpu {
namespace {

using namespace std::chrono_literals;

/// How long to wait, at exit or a reset, for kernels that the program itself did not wait for.
constexpr std::chrono::milliseconds kPatience = 3s;

/// A kernel that nobody waits for prints nothing, and our own waiting must not change that.
class MutedOutput {
 public:
  MutedOutput() {
    std::fflush(stdout);
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    close(nowhere);
  }
  MutedOutput(const MutedOutput&) = delete;
  MutedOutput& operator=(const MutedOutput&) = delete;
  ~MutedOutput() {
    std::fflush(stdout);
    dup2(output_, STDOUT_FILENO);
    close(output_);
  }

 private:
  int output_ = dup(STDOUT_FILENO);
};

trace::Dim3 shape_of(dim3 shape) { return {shape.x, shape.y, shape.z}; }

}  // namespace

std::vector<trace::Argument> copy_arguments(const trace::Kernel& kernel, void** arguments) {
  std::vector<trace::Argument> copies;
  for (const trace::Parameter& parameter : kernel.parameters) {
    const auto* bytes = static_cast<const std::uint8_t*>(arguments[copies.size()]);
    copies.push_back({{bytes, bytes + parameter.type.bytes}});
  }
  return copies;
}

HookState& HookState::get() {
  static HookState& hooks = *new HookState;
  return hooks;
}

HookState::HookState()
    : setup_(journal_.read_setup()),
      fatbin_(read_file(journal_.folder() / kFatbinFile)),
      plans_(decode_plans(read_file(journal_.folder() / kPlanFile))),
      log_(journal_, setup_.regions),
      collector_(journal_, log_, setup_.options, plans_),
      screener_(journal_, log_, setup_, plans_) {
  // Programs that this one starts are not ours to follow.
  unsetenv("LD_PRELOAD");
  // As on a terminal, so that what it printed before a crash or a hang is not lost.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  start_cupti_feed({journal_, log_, symbols_, save_work_at_exit});
  capture::record_clock_readings(journal_, [this] { return log_.next_call(); });
  std::thread([this] { collect_in_background(); }).detach();
  for (const int signal : {SIGTERM, SIGINT}) std::signal(signal, on_fatal_signal);
  capture::record_crashes(journal_, on_fatal_signal);
}

void HookState::collect_in_background() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  while (!is_dying_ && !has_exited_) {
    collector_.collect_finished();
    std::this_thread::sleep_for(1ms);
  }
  if (!has_exited_) save_finished_work(0ms);
  has_saved_ = true;
}

void HookState::save_finished_work(std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (collector_.collect_finished() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(100us);
  }
  flush_cupti_feed();
  log_.write_calls_left_out();
}

// Exit handlers run last to first, so ours is added only once the driver has added its own.
void HookState::save_work_at_exit() {
  static const pid_t owner = getpid();
  [[maybe_unused]] static const int registered = std::atexit([] {
    if (getpid() != owner) return;
    const MutedOutput muted;
    get().save_finished_work(kPatience);
    get().has_exited_ = true;
    get().collector_.forget(std::nullopt);
  });
}

// A failed assert after the kernel is a common end. A handler may not call CUDA, so it waits a
// moment for the background thread to save what there is.
void HookState::on_fatal_signal(int signal) {
  get().is_dying_ = true;
  for (int waited = 0; waited < 1500 && !get().has_saved_; ++waited) usleep(1000);
  std::signal(signal, SIG_DFL);
  // A terminal would have shown what is still in the buffer for our pipe.
  std::fflush(stdout);
  std::raise(signal);
}

void HookState::set_up(const void* first_allocation) {
  if (OwnCalls::active() || is_set_up_.exchange(true)) return;
  log_.off_the_clock([&] {
    warm_cupti_feed(first_allocation);
    if (has_probes() && setup_.options.probes != trace::Probes::kScreen) collector_.make_room();
  });
}

void HookState::before_device_reset() {
  screener_.stop();
  save_finished_work(kPatience);
  collector_.forget(current_device);
  // Collecting went from device to device.
  const OwnCalls own;
  cudaSetDevice(static_cast<int>(current_device));
}

void HookState::add_kernel(const void* key, std::string_view mangled_name) {
  const auto found = std::ranges::find(setup_.kernels, mangled_name, &trace::Kernel::mangled_name);
  const std::lock_guard lock(mutex_);
  if (found != setup_.kernels.end()) kernels_[key] = found - setup_.kernels.begin();
}

void HookState::add_kernel_alias(const void* alias, const void* key) {
  const std::lock_guard lock(mutex_);
  if (const auto found = kernels_.find(key); found != kernels_.end()) {
    kernels_[alias] = found->second;
  }
}

void HookState::add_symbol(const void* key, std::string_view mangled_name) {
  const auto found = std::ranges::find(setup_.regions, mangled_name, &trace::Region::symbol);
  if (found != setup_.regions.end()) symbols_[key] = found - setup_.regions.begin();
}

const trace::Kernel* HookState::kernel(const void* key) {
  const std::lock_guard lock(mutex_);
  const auto found = kernels_.find(key);
  return found == kernels_.end() ? nullptr : &setup_.kernels[found->second];
}

std::vector<void*> HookState::node_arguments(const void* key, void** arguments) {
  static ProbeArgument logs_nothing;
  const trace::Kernel* const launched = kernel(key);
  if (!launched || !has_probes() || (!arguments && !launched->parameters.empty())) return {};
  std::vector<void*> all(arguments, arguments + launched->parameters.size());
  all.push_back(&logs_nothing);
  return all;
}

cudaError_t HookState::capture_launch(LaunchCall call,
                                      const std::function<cudaError_t(void**)>& real_launch) {
  std::vector<void*> arguments = node_arguments(call.kernel, call.arguments);
  OpenCall open{.call = {.kind = trace::CallKind::kBuildGraph,
                         .name = call.name,
                         .stream = log_.stream(call.stream)},
                .stack = std::move(call.stack)};
  log_.begin(open);
  const cudaError_t status = [&] {
    const OwnCalls own;
    return real_launch(arguments.empty() ? call.arguments : arguments.data());
  }();
  if (status == cudaSuccess) note_captured_node(open, call.stream);
  log_.end(open, status);
  return status;
}

cudaError_t HookState::launch(LaunchCall call,
                              const std::function<cudaError_t(void**)>& real_launch) {
  const trace::Kernel* launched = kernel(call.kernel);
  if (!launched) return real_launch(call.arguments);
  if (is_capturing(call.stream)) return capture_launch(std::move(call), real_launch);
  const trace::LaunchId id = launches_++;
  trace::Launch launch{.kernel = static_cast<trace::KernelId>(launched - setup_.kernels.data()),
                       .grid = shape_of(call.grid),
                       .block = shape_of(call.block),
                       .dynamic_shared_bytes = call.shared_bytes,
                       .cooperative = call.cooperative,
                       .arguments = copy_arguments(*launched, call.arguments),
                       .has_own_order = call.has_own_order,
                       .cluster = shape_of(call.cluster)};
  launch.device = current_device;
  launch.peers = log_.peers();
  if (launch.cluster.count() == 1) launch.cluster = launched->cluster;
  std::vector<void*> arguments(call.arguments, call.arguments + launch.arguments.size());
  arguments.push_back(nullptr);
  const auto start = [&](ProbeArgument argument) {
    arguments.back() = &argument;
    return real_launch(arguments.data());
  };

  const trace::StreamId stream = log_.stream(call.stream);
  OpenCall open{.call = {.kind = trace::CallKind::kLaunch, .name = call.name, .stream = stream},
                .stack = std::move(call.stack),
                .operation = trace::Operation{.stream = stream, .launch = id}};
  return record_launch(id, std::move(launch), open, call.stream, start);
}

cudaError_t HookState::record_launch(trace::LaunchId id, trace::Launch launch, OpenCall& open,
                                     cudaStream_t stream, const Screener::Start& start) {
  const trace::Options& options = setup_.options;
  const bool is_screened = options.probes == trace::Probes::kScreen;
  const bool is_doomed = id == options.doomed_launch;
  std::optional<ProbedLaunch> probed;
  if (has_probes() && !is_screened && (is_doomed || options.doomed_launch == trace::kNone)) {
    probed = collector_.reserve(id, launch);
  }

  if (is_doomed) {
    // Its second starts when it does.
    const OwnCalls own;
    cudaStreamSynchronize(stream);
  }

  log_.begin(open);
  launch.call = open.id;
  journal_.write(id, launch);
  const cudaError_t status = [&] {
    if (is_screened) return screener_.run(id, launch, stream, start);
    const LaunchInProgress in_progress(open);
    return start(probed ? probed->argument : ProbeArgument{});
  }();
  log_.end(open, status);
  save_work_at_exit();
  if (!probed) return status;

  probed->launch.call = open.id;
  if (is_doomed) {
    collector_.collect_doomed(*probed, stream);
    _exit(0);
  }
  if (status == cudaSuccess) {
    collector_.follow(std::move(*probed), stream);
  } else {
    collector_.give_back(*probed);
  }
  return status;
}

}  // namespace warpwatch::gpu
