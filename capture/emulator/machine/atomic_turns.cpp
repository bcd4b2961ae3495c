#include "capture/emulator/machine/atomic_turns.hpp"

#include <bit>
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

void AtomicLog::add(const Entry& entry) {
  if (!is_whole()) return;
  if (has_only_sums_) {
    const auto [known, is_new] =
        sums_.try_emplace(std::bit_cast<std::uint64_t>(entry.address), entries_.size());
    if (!is_new && entries_[known->second].op->width == entry.op->width) {
      entries_[known->second].b += entry.b;
      return;
    }
    known->second = entries_.size();
  }
  entries_.push_back(entry);
}

void AtomicTurns::publish(const Op& op, const Extent& extent, std::uint64_t offset,
                          const Inputs& operands, Exchange values) {
  results.write(extent, offset, &values.after, op.width);
  if (log) log->add({&op, extent.name(extent.base + offset), operands.b, operands.c});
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
