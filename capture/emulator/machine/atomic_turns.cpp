#include "capture/emulator/machine/atomic_turns.hpp"

#include <thread>

namespace warpwatch::emulator {

void AtomicTurns::begin_batch(std::size_t blocks) {
  has_left_.assign(blocks, false);
  current_ = 0;
}

// Most waits are over sooner than a sleeping thread wakes.
void AtomicTurns::wait_for(std::size_t turn) const {
  constexpr int kTriesAwake = 1000;
  for (int tries = 0; tries < kTriesAwake && current_ != turn; ++tries) std::this_thread::yield();
  for (std::size_t seen = current_; seen != turn; seen = current_) current_.wait(seen);
}

void AtomicTurns::leave(std::size_t turn) {
  const std::lock_guard lock(mutex_);
  has_left_[turn] = true;
  while (current_ < has_left_.size() && has_left_[current_]) ++current_;
  current_.notify_all();
}

}  // namespace warpwatch::emulator
