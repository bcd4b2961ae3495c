// Written on POSIX calls because process libraries offer neither a process group, which a cancel
// needs to reach nvcc's own children, nor a signal on the parent's death.
#include "capture/process/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "capture/process/guard.hpp"
#include "capture/process/limits.hpp"

namespace warpwatch::capture {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kTickMilliseconds = 20;
/// Long enough for the emulator to check and save what it has run.
constexpr std::chrono::seconds kGracePeriod{10};

class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) throw Error("cannot make a pipe to a child process");
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    close_reader();
    close_writer();
  }

  int reader() const { return ends_[0]; }
  int writer() const { return ends_[1]; }
  void close_reader() { close_end(ends_[0]); }
  void close_writer() { close_end(ends_[1]); }

 private:
  static void close_end(int& end) {
    if (end >= 0) close(std::exchange(end, -1));
  }

  std::array<int, 2> ends_{};
};

/// A file in memory, which unlike a pipe takes any amount before the child reads.
class InputFile {
 public:
  explicit InputFile(std::string_view text) : descriptor_(memfd_create("input", MFD_CLOEXEC)) {
    if (pwrite(descriptor_, text.data(), text.size(), 0) == std::ssize(text)) return;
    close(descriptor_);
    throw Error(std::string("cannot hold a child process's input: ") + std::strerror(errno));
  }
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

std::uint64_t resident_bytes(pid_t process) {
  std::FILE* file = std::fopen(("/proc/" + std::to_string(process) + "/statm").c_str(), "re");
  if (!file) return 0;
  std::array<char, 128> line{};
  line[std::fread(line.data(), 1, line.size() - 1, file)] = 0;
  std::fclose(file);
  const char* second = std::strchr(line.data(), ' ');
  return second ? std::strtoull(second, nullptr, 10) * sysconf(_SC_PAGESIZE) : 0;
}

/// Should the machine run out of memory, the kernel takes this process rather than the window.
void volunteer_for_the_oom_killer() {
  const int file = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  [[maybe_unused]] const ssize_t written = write(file, "1000", 4);
  close(file);
}

std::vector<std::string> environment_for(const ChildProcess& child) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!child.environment.contains(name)) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : child.environment) entries.push_back(name + "=" + value);
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t at = 0; at < strings.size(); ++at) pointers[at] = strings[at].data();
  return pointers;
}

class Running {
 public:
  explicit Running(const ChildProcess& child)
      // A process group of its own could not read the terminal.
      : child_(child), has_group_(!child.inherit_input || isatty(STDIN_FILENO) == 0) {
    start();
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() {
    if (pid_ > 0) reap();
  }

  ChildResult finish() {
    const Clock::time_point start = Clock::now();
    std::optional<Clock::time_point> kill_time;
    trace::Outcome& outcome = result_.outcome;
    for (std::uint64_t memory = 0; !has_ended();) {
      const bool has_limit = child_.most_memory > 0;
      read_output(has_limit && memory > child_.most_memory / 3 ? 2 : kTickMilliseconds);
      memory = resident_bytes(pid_);
      if (has_limit && memory > child_.most_memory) send(SIGKILL);
      const bool may_go_on = !child_.on_tick || child_.on_tick({memory, printed_});
      const bool timed_out = child_.timeout && Clock::now() - start > *child_.timeout;
      if (!kill_time && (timed_out || !may_go_on || child_.stop.stop_requested())) {
        outcome.ending = timed_out ? trace::Ending::kTimedOut : trace::Ending::kCancelled;
        kill_time = Clock::now() + kGracePeriod;
        send(SIGTERM);
      }
      if (kill_time && Clock::now() > *kill_time) send(SIGKILL);
    }
    const int status = reap();
    // A process that left the group could write for ever.
    for (int reads = 0; reads < 64 && read_output(0); ++reads) {
    }
    outcome.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    if (!kill_time && WIFSIGNALED(status)) outcome.ending = trace::Ending::kSignalled;
    return std::move(result_);
  }

 private:
  void start() {
    std::vector<std::string> arguments = child_.arguments, environment = environment_for(child_);
    if (!child_.name.empty()) arguments[0] = child_.name;
    const std::vector<char*> argv = pointers_to(arguments), envp = pointers_to(environment);
    const InputFile input(child_.input);
    Pipe failure;
    pid_ = fork();
    if (pid_ == 0) {
      become_child(argv.data(), envp.data(), input);
      const int code = errno;
      _exit(write(failure.writer(), &code, sizeof code) < 0 ? 126 : 127);
    }
    int code = errno;
    for (Pipe* pipe : {&failure, &output_, &error_}) pipe->close_writer();
    if (pid_ < 0 || read(failure.reader(), &code, sizeof code) > 0) {
      if (pid_ > 0) reap();
      throw Error("cannot start '" + child_.arguments[0] + "': " + std::strerror(code));
    }
    // The signal on our death reaches only the child itself, not those that it starts.
    if (has_group_) guard_.emplace(Guard::killing_group(pid_));
  }

  /// Returns only on failure. Other threads' locks stay held after a fork: no allocation here.
  void become_child(char* const* argv, char* const* envp, const InputFile& input) const {
    if (has_group_) setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    // The HTTP library ignores this signal, which a child would inherit.
    std::signal(SIGPIPE, SIG_DFL);
    const rlimit no_core_file{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_file);
    if (const auto most = child_.most_address_space) {
      const rlimit address_space{*most, *most};
      setrlimit(RLIMIT_AS, &address_space);
    }
    volunteer_for_the_oom_killer();
    if (!child_.inherit_input) dup2(input.descriptor(), STDIN_FILENO);
    dup2(output_.writer(), STDOUT_FILENO);
    dup2(error_.writer(), STDERR_FILENO);
    if (!child_.folder.empty() && chdir(child_.folder.c_str()) != 0) return;
    execve(child_.arguments[0].c_str(), argv, envp);
  }

  void send(int signal) const { kill(has_group_ ? -pid_ : pid_, signal); }

  /// Leaves it unreaped, so that its id cannot pass to another process before the last kill.
  bool has_ended() const {
    siginfo_t info{};
    return waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
  }

  int reap() {
    send(SIGKILL);
    guard_.reset();
    int status = 0;
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    pid_ = 0;
    return status;
  }

  bool read_output(int wait_milliseconds) {
    std::array<pollfd, 2> polled = {{{output_.reader(), POLLIN}, {error_.reader(), POLLIN}}};
    // Both pipes close just before the child ends, so do not sleep for a whole tick then.
    const bool closed = output_.reader() < 0 && error_.reader() < 0;
    if (poll(polled.data(), polled.size(), closed ? 1 : wait_milliseconds) <= 0) return false;
    if (polled[0].revents != 0) take(output_, result_.outcome.standard_output, child_.on_output);
    if (polled[1].revents != 0) take(error_, result_.outcome.standard_error, child_.on_error);
    return true;
  }

  void take(Pipe& pipe, std::string& kept, const std::function<void(std::string_view)>& listener) {
    std::array<char, 1 << 16> buffer;
    const ssize_t count = read(pipe.reader(), buffer.data(), buffer.size());
    if (count <= 0) return pipe.close_reader();
    const std::string_view text(buffer.data(), count);
    const std::string_view fitting = text.substr(0, kOutputKept - kept.size());
    kept += fitting;
    printed_ += text.size();
    result_.bytes_left_out += text.size() - fitting.size();
    if (listener) listener(text);
  }

  const ChildProcess& child_;
  bool has_group_;
  Pipe output_, error_;
  pid_t pid_ = 0;
  std::optional<Guard> guard_;
  std::uint64_t printed_ = 0;
  ChildResult result_;
};

}  // namespace

ChildResult run_child(const ChildProcess& child) { return Running(child).finish(); }

std::optional<std::filesystem::path> find_program(std::string_view name) {
  const char* path = std::getenv("PATH");
  for (std::string_view rest = path ? path : ""; !rest.empty();) {
    const auto candidate = std::filesystem::path(take_until(rest, ':')) / name;
    if (access(candidate.c_str(), X_OK) == 0) return std::filesystem::absolute(candidate);
  }
  return std::nullopt;
}

}  // namespace warpwatch::capture
