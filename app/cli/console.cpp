#include "app/cli/console.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <utility>

#include "app/cli/terminal.hpp"

namespace warpwatch::app {
namespace {

std::atomic<int> caught_signal = 0;

sigset_t cancelling_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) sigaddset(&signals, signal);
  return signals;
}

}  // namespace

Console::Console() {
  const auto pass_to = [this](std::FILE* stream) {
    return [this, stream](std::string_view text) {
      clear_progress();
      // Nobody reads on, as after `| head`.
      if (!pass_on(text, stream)) stop_.request_stop();
    };
  };
  observer_ = {.progress = [this](Progress progress) { show(progress); },
               .standard_output = pass_to(stdout),
               .standard_error = pass_to(stderr),
               .note =
                   [this](std::string_view text) {
                     clear_progress();
                     print_plainly(std::string(text) + "\n", stderr);
                   },
               .stop = stop_.get_token()};

  const sigset_t signals = cancelling_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  signal_watcher_ = std::jthread([this, signals] {
    int signal = 0;
    sigwait(&signals, &signal);
    if (signal != SIGPIPE) caught_signal = signal;
    stop_.request_stop();
  });
}

Console::~Console() {
  clear_progress();
  // Wakes the watcher, unless a signal already has.
  pthread_kill(signal_watcher_.native_handle(), SIGPIPE);
  signal_watcher_.join();
  sigset_t signals = cancelling_signals();
  sigdelset(&signals, SIGPIPE);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

void die_of_caught_signal() {
  if (caught_signal == 0) return;
  std::fflush(nullptr);
  std::signal(caught_signal, SIG_DFL);
  std::raise(caught_signal);
}

void Console::show(const Progress& progress) {
  if (!progress.fraction || isatty(STDERR_FILENO) == 0) return clear_progress();
  std::fprintf(stderr, "\r\033[Krunning: %3.0f%% of this launch", 100 * *progress.fraction);
  if (progress.seconds_left > 0) std::fprintf(stderr, ", about %u s left", progress.seconds_left);
  shows_progress_ = true;
}

void Console::clear_progress() {
  if (std::exchange(shows_progress_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace warpwatch::app
