// The capture program's own standard streams.
#pragma once

#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <string>
#include <string_view>

#include "capture/remote/peer.hpp"

namespace warpwatch::capture {

/// Set by a signal, such as Slurm's at the end of a job.
inline std::atomic<bool> is_told_to_end = false;

/// Appends what comes within that time. False once we are to end.
inline bool take_input(std::string& bytes, std::chrono::milliseconds wait) {
  pollfd input{STDIN_FILENO, POLLIN};
  const bool has_some = poll(&input, 1, static_cast<int>(wait.count())) > 0;
  return !is_told_to_end && (!has_some || read_some(STDIN_FILENO, bytes));
}

/// A failure needs no answer: the input then ends too.
inline void write_now(std::string_view bytes, std::FILE* stream) {
  std::fwrite(bytes.data(), 1, bytes.size(), stream);
  std::fflush(stream);
}

}  // namespace warpwatch::capture
