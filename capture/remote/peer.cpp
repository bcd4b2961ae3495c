#include "capture/remote/peer.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "capture/process/child.hpp"

namespace warpwatch::capture {
namespace {

using namespace std::chrono_literals;

bool ends_within(pid_t process, std::chrono::milliseconds patience) {
  for (; patience > 0ms; patience -= 1ms) {
    if (waitpid(process, nullptr, WNOHANG) != 0) return true;
    std::this_thread::sleep_for(1ms);
  }
  return false;
}

}  // namespace

bool read_some(int descriptor, std::string& bytes) {
  std::array<char, 1 << 16> buffer;
  const ssize_t count = read(descriptor, buffer.data(), buffer.size());
  if (count > 0) bytes.append(buffer.data(), count);
  return count > 0 || (count < 0 && errno == EINTR);
}

Peer::Peer(std::vector<std::string> arguments) {
  const auto program = find_program(arguments[0]);
  if (!program) throw Error("there is no '" + arguments[0] + "' on PATH");
  std::vector<char*> argv(arguments.size() + 1);
  for (std::size_t at = 0; at < arguments.size(); ++at) argv[at] = arguments[at].data();
  // Sockets, since a write to a closed one need raise no signal.
  std::array<std::array<int, 2>, 3> streams{};
  for (auto& ends : streams) {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw Error("cannot talk to '" + arguments[0] + "': " + std::strerror(errno));
    }
  }
  pid_ = fork();
  if (pid_ == 0) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    // Ctrl+C is ours, so that the trace so far still comes back.
    std::signal(SIGINT, SIG_IGN);
    for (int stream = 0; stream < 3; ++stream) dup2(streams[stream][1], stream);
    execv(program->c_str(), argv.data());
    _exit(127);
  }
  for (const auto& ends : streams) close(ends[1]);
  input_ = streams[0][0];
  output_ = streams[1][0];
  errors_ = streams[2][0];
  if (pid_ < 0) throw Error("cannot start '" + arguments[0] + "': " + std::strerror(errno));
}

Peer::~Peer() {
  close(input_);
  if (!ends_within(pid_, 3s)) {
    terminate();
    if (!ends_within(pid_, 3s) && kill(pid_, SIGKILL) == 0) waitpid(pid_, nullptr, 0);
  }
  close(output_);
  close(errors_);
}

void Peer::terminate() const { kill(pid_, SIGTERM); }

bool Peer::exchange(std::chrono::milliseconds wait, int also) {
  std::array<pollfd, 4> polled = {{{unsent_.empty() ? -1 : input_, POLLOUT},
                                   {errors_, POLLIN},
                                   {output_, POLLIN},
                                   {also, POLLIN}}};
  if (poll(polled.data(), polled.size(), static_cast<int>(wait.count())) <= 0) return true;
  if (polled[0].revents != 0) {
    const ssize_t count =
        ::send(input_, &unsent_[sent_], unsent_.size() - sent_, MSG_NOSIGNAL | MSG_DONTWAIT);
    sent_ = count >= 0 ? sent_ + count : errno == EAGAIN ? sent_ : unsent_.size();
    if (sent_ == unsent_.size()) unsent_.resize(sent_ = 0);
  }
  if (polled[1].revents != 0 && !read_some(errors_, errors)) close(std::exchange(errors_, -1));
  if (polled[2].revents == 0 || read_some(output_, output)) return true;
  // Its last words may come a moment later.
  pollfd last{errors_, POLLIN};
  while (errors_ >= 0 && poll(&last, 1, 500) > 0 && read_some(errors_, errors)) {
  }
  return false;
}

}  // namespace warpwatch::capture
