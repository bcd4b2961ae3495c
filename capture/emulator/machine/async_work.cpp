#include "capture/emulator/machine/async_work.hpp"

#include <algorithm>
#include <cstring>

namespace warpwatch::emulator {

using trace::Arrival;

void AsyncWork::reset(PendingWrites* held) {
  held_ = held;
  threads_.clear();
  barriers_.clear();
}

AsyncWork::ThreadCopies& AsyncWork::copies_of(std::uint32_t thread) {
  if (thread >= threads_.size()) threads_.resize(thread + 1);
  return threads_[thread];
}

void AsyncWork::start(std::uint32_t thread, AsyncCopy copy) {
  ThreadCopies& own = copies_of(thread);
  copy.group = own.commits[static_cast<int>(copy.kind)];
  copy.number = ++started_;
  own.in_flight.push_back(std::move(copy));
}

void AsyncWork::commit(std::uint32_t thread, trace::Copy kind) {
  ++copies_of(thread).commits[static_cast<int>(kind)];
}

template <typename Test>
Cycles AsyncWork::land(std::uint32_t thread, Test is_due) {
  Cycles ready = 0;
  std::vector<AsyncCopy>& copies = copies_of(thread).in_flight;
  for (const AsyncCopy& copy : copies) {
    if (!is_due(copy)) continue;
    ready = std::max(ready, copy.ready);
    const std::uint8_t* const source = copy.late_source ? copy.late_source : copy.data.data();
    if (held_ && copy.to.space == trace::Space::kGlobal) {
      held_->write(copy.to, copy.offset, source, copy.bytes);
    } else {
      std::memcpy(copy.to.data + copy.offset, source, copy.bytes);
    }
  }
  std::erase_if(copies, is_due);
  return ready;
}

Cycles AsyncWork::wait(std::uint32_t thread, trace::Copy kind, std::uint32_t groups_left) {
  const std::uint32_t commits = copies_of(thread).commits[static_cast<int>(kind)];
  return land(thread, [&](const AsyncCopy& copy) {
    // A bulk copy into shared memory is in no group, but has an mbarrier.
    const bool has_group = kind == trace::Copy::kPerThread || copy.late_source;
    return copy.kind == kind && has_group && std::uint64_t{copy.group} + groups_left < commits;
  });
}

void AsyncWork::land_all() {
  for (std::uint32_t thread = 0; thread < threads_.size(); ++thread) {
    land(thread, [](const AsyncCopy&) { return true; });
  }
}

void AsyncWork::init(std::uint64_t barrier, std::uint32_t count) {
  barriers_[barrier] = {.counts = analysis::PhaseCounter(count)};
}

/// Only once nothing else holds the phase up, and only until it ends.
void AsyncWork::keep_promises(Barrier& barrier) {
  if (barrier.counts.pending > barrier.promised_arrivals) return;
  for (bool has_ended = false; !has_ended && !barrier.promises.empty();
       barrier.promises.pop_front()) {
    const Promise promise = barrier.promises.front();
    const Cycles ready = land(promise.thread, [&](const AsyncCopy& copy) {
      return copy.kind == promise.kind &&
             (promise.kind == trace::Copy::kBulk ? copy.number == promise.last_copy
                                                 : copy.number <= promise.last_copy);
    });
    barrier.latest_arrival = std::max(barrier.latest_arrival, ready);
    barrier.promised_arrivals -= promise.count;
    has_ended = barrier.counts.arrive(Arrival::kBytesLand, promise.count, promise.bytes);
    if (has_ended) barrier.ended = barrier.latest_arrival;
  }
}

analysis::PhaseCounter AsyncWork::arrive(std::uint64_t address, std::uint32_t thread, Arrival how,
                                         trace::Copy copy, std::uint32_t count, std::uint32_t bytes,
                                         Cycles now) {
  Barrier& barrier = barriers_[address];
  // An arrival that this phase has no room for belongs to the next.
  if (count > 0) keep_promises(barrier);
  const analysis::PhaseCounter before = barrier.counts;
  barrier.latest_arrival = std::max(barrier.latest_arrival, now);
  if (how == Arrival::kAfterCopies) {
    // Unless the phase expects this arrival, it now expects one more.
    barrier.counts.pending += 1 - count;
    ++barrier.promised_arrivals;
    barrier.promises.push_back({thread, trace::Copy::kPerThread, started_, 1});
  } else if (copy == trace::Copy::kBulk) {
    const std::vector<AsyncCopy>& own = copies_of(thread).in_flight;
    barrier.promises.push_back({thread, copy, own.empty() ? 0 : own.back().number, 0, bytes});
  } else if (barrier.counts.arrive(how, count, bytes)) {
    barrier.ended = barrier.latest_arrival;
  }
  return before;
}

std::optional<Cycles> AsyncWork::test(std::uint64_t address, std::uint32_t parity) {
  Barrier& barrier = barriers_[address];
  if (barrier.counts.phase % 2 == parity) keep_promises(barrier);
  return barrier.counts.phase % 2 != parity ? std::optional(barrier.ended) : std::nullopt;
}

}  // namespace warpwatch::emulator
