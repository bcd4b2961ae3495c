// One connection to the capture program on another machine, which it first sends there if need be.
#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "capture/machine.hpp"
#include "capture/remote/messages.hpp"
#include "capture/remote/peer.hpp"

namespace warpwatch::capture {

class Connection {
 public:
  /// Waits for the login and for Slurm. Throws Error or Cancelled.
  Connection(const Machine& machine, const Observer& observer);

  /// False once the far side may have stopped waiting for us.
  bool is_fresh();
  void send(Topic topic, std::string_view content) { peer_.send(encode_message(topic, content)); }
  /// Sends a message, tells the observer what comes meanwhile, and gives the answer. Throws.
  std::string ask(Topic topic, std::string_view content, const Observer& observer);

 private:
  using Clock = std::chrono::steady_clock;

  void install(const Observer& observer);
  /// Skips lines until one of ours, which it gives.
  std::string next_line(const Observer& observer);
  void await_greeting(const Observer& observer);
  /// Says whether it was the answer.
  bool pass_on(const Message& message, const Observer& observer) const;
  Error lost(const std::string& when) const;

  std::string name_;
  Peer peer_;
  Clock::time_point last_sent_ = Clock::now();
  bool is_broken_ = false;
};

}  // namespace warpwatch::capture
