// A child process that is talked to, such as `ssh` or `srun`.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace warpwatch::capture {

/// Unlike a ChildProcess it keeps the terminal, for a password, and is not killed with us: the end
/// of its input tells it to tidy up.
class Peer {
 public:
  /// Searches PATH. Throws Error.
  explicit Peer(std::vector<std::string> arguments);
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  ~Peer();

  /// It goes out in later exchanges.
  void send(std::string_view bytes) { unsent_ += bytes; }
  /// Sends and receives what it can, waiting at most this long for a start, or until `also` can be
  /// read. False once its output has ended.
  bool exchange(std::chrono::milliseconds wait, int also = -1);
  /// For one that is not reading yet, as at a prompt or in a queue.
  void terminate() const;

  /// What has come on its standard output and error, for the caller to consume.
  std::string output, errors;

 private:
  pid_t pid_ = 0;
  int input_ = -1, output_ = -1, errors_ = -1;
  std::string unsent_;
  std::size_t sent_ = 0;
};

/// Appends what can be read now. False at the end.
bool read_some(int descriptor, std::string& bytes);

}  // namespace warpwatch::capture
