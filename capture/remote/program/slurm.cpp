#include "capture/remote/program/slurm.hpp"

#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <random>
#include <utility>

#include "base/text.hpp"
#include "capture/process/child.hpp"
#include "capture/remote/messages.hpp"
#include "capture/remote/peer.hpp"
#include "capture/remote/program/streams.hpp"

namespace warpwatch::capture {
namespace {

using namespace std::chrono_literals;

/// Among those that wait for its partition, from 1; 0 if it is not waiting.
int place_in_queue(const std::string& job) {
  const std::string queue =
      run_child({.arguments = {find_program("squeue").value_or("squeue"), "--noheader",
                               "--states=PENDING", "--sort=-p,i", "--format=%P %j"},
                 .timeout = 10s})
          .outcome.standard_output;
  std::map<std::string_view, int> places;
  for (std::string_view rest = queue; !rest.empty();) {
    std::string_view line = take_until(rest, '\n');
    const int place = ++places[take_until(line, ' ')];
    if (line == job) return place;
  }
  return 0;
}

}  // namespace

void relay_to_job(const std::vector<std::string>& options) {
  const std::string job = "warpwatch-" + std::to_string(std::random_device()());
  std::vector<std::string> command = {"srun"};
  command.insert(command.end(), options.begin(), options.end());
  command.insert(command.end(), {"--job-name=" + job, "--ntasks=1",
                                 std::filesystem::read_symlink("/proc/self/exe")});
  Peer srun(command);

  bool has_started = false, is_alive = true;
  int told = 0;
  // Asking costs the scheduler, so it is done ever less often.
  auto pause = 500ms;
  auto next_look = std::chrono::steady_clock::now() + pause;
  while (is_alive) {
    is_alive = srun.exchange(100ms, STDIN_FILENO);
    has_started |= !srun.output.empty();
    write_now(std::exchange(srun.output, {}), stdout);
    write_now(std::exchange(srun.errors, {}), stderr);
    std::string input;
    if (!take_input(input, 0ms)) break;
    srun.send(input);
    if (has_started || std::chrono::steady_clock::now() < next_look) continue;
    if (const int place = place_in_queue(job); place != 0 && std::exchange(told, place) != place) {
      write_now(std::string(kQueuedAt) + std::to_string(place) + "\n", stdout);
    }
    next_look = std::chrono::steady_clock::now() + (pause = std::min(2 * pause, 10'000ms));
  }
  if (!has_started) srun.terminate();
}

}  // namespace warpwatch::capture
