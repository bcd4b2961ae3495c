#include "capture/process/guard.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <utility>

namespace warpwatch::capture {

Guard Guard::killing_group(pid_t group) {
  return {R"(read _; kill -KILL "-$1")", std::to_string(group)};
}

Guard Guard::removing(const std::filesystem::path& folder) {
  // A dying child may add one more file during the first try.
  return {R"(read _; rm -rf -- "$1" || rm -rf -- "$1")", folder};
}

Guard::Guard(const char* script, const std::string& argument) {
  // Without a guard the work can still go on, so a failure here is passed over.
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return;
  lifeline_ = ends[1];

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_WRONLY, 0);
  }
  // In a session of its own, it is spared by a signal to our whole group.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  const std::array<const char*, 6> argv = {"sh", "-c", script, "guard", argument.c_str()};
  const std::array<const char*, 2> envp = {"PATH=/usr/bin:/bin"};
  if (posix_spawn(&shell_, "/bin/sh", &files, &attributes, const_cast<char**>(argv.data()),
                  const_cast<char**>(envp.data())) != 0) {
    shell_ = 0;
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  close(ends[0]);
}

Guard::Guard(Guard&& other) noexcept
    : shell_(std::exchange(other.shell_, 0)), lifeline_(std::exchange(other.lifeline_, -1)) {}

Guard::~Guard() {
  if (shell_ > 0) {
    kill(shell_, SIGKILL);
    while (waitpid(shell_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }
  if (lifeline_ >= 0) close(lifeline_);
}

}  // namespace warpwatch::capture
