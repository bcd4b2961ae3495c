#include "capture/emulator/machine/atomic_turns.hpp"

#include <cstring>
#include <thread>

#include "capture/emulator/instructions/bits.hpp"

namespace warpwatch::emulator {

Exchange exchange(const Op& op, const Extent& extent, std::uint64_t offset, Inputs operands,
                  std::initializer_list<PendingWrites*> held) {
  Exchange values;
  std::memcpy(&values.before, extent.data + offset, op.width);
  for (PendingWrites* writes : held) writes->lay_over(extent, offset, &values.before, op.width);
  // Only the adder of global memory flushes subnormal floats.
  Form form = op.form;
  form.flush = form.type == ptx::Type::kF32 && extent.space == trace::Space::kGlobal;
  operands.a = extend(values.before, form.type);
  values.after = op.rule(form, operands) & low_bits(8 * op.width);
  return values;
}

void AtomicTurns::publish(const Op& op, const Extent& extent, std::uint64_t offset,
                          Exchange values) {
  results.write(extent, offset, &values.after, op.width);
  if (!sums || sums->size() > kMostSums) return;
  auto& [sum, width] = (*sums)[extent.base + offset];
  sum += values.after - values.before;
  width = op.width;
}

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
