// A block's asynchronous copies and mbarriers.
//
// A copy lands as late as is legal: when a wait can end in no other way. So a read that comes too
// early always finds the old value.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "analysis/checks/barriers/phase_counter.hpp"
#include "capture/emulator/hardware.hpp"
#include "capture/emulator/machine/memory.hpp"
#include "capture/emulator/machine/pending_writes.hpp"

namespace warpwatch::emulator {

struct AsyncCopy {
  trace::Copy kind = trace::Copy::kPerThread;
  Extent to;
  std::uint64_t offset = 0;
  std::uint32_t bytes = 0;
  /// Global memory is read at the start, and shared memory at the landing.
  std::vector<std::uint8_t> data;
  const std::uint8_t* late_source = nullptr;
  /// When it would have landed on a GPU.
  Cycles ready = 0;
  /// Set by AsyncWork: the thread's groups that were committed before it, and its own number.
  std::uint32_t group = 0;
  std::uint64_t number = 0;
};

class AsyncWork {
 public:
  /// With `held`, copies to global memory go there.
  void reset(PendingWrites* held);

  void start(std::uint32_t thread, AsyncCopy copy);
  void commit(std::uint32_t thread, trace::Copy kind);
  /// Lands all but the newest groups, and gives the time by which they have.
  Cycles wait(std::uint32_t thread, trace::Copy kind, std::uint32_t groups_left);
  /// At the block's end.
  void land_all();

  void init(std::uint64_t barrier, std::uint32_t count);
  /// Gives the counts as they were. `copy` is the kind of those that it waits for, if any.
  analysis::PhaseCounter arrive(std::uint64_t barrier, std::uint32_t thread, trace::Arrival how,
                                trace::Copy copy, std::uint32_t count, std::uint32_t bytes,
                                Cycles now);
  /// When the latest phase of this parity ended; nothing while it is the one in progress.
  std::optional<Cycles> test(std::uint64_t barrier, std::uint32_t parity);
  const analysis::PhaseCounter& counts(std::uint64_t barrier) { return barriers_[barrier].counts; }

 private:
  struct ThreadCopies {
    std::vector<AsyncCopy> in_flight;
    /// By trace::Copy.
    std::array<std::uint32_t, 3> commits{};
  };
  /// What a barrier is told once some copies of a thread, up to a number, have landed.
  struct Promise {
    std::uint32_t thread = 0;
    trace::Copy kind = trace::Copy::kPerThread;
    std::uint64_t last_copy = 0;
    std::uint32_t count = 0, bytes = 0;
  };
  struct Barrier {
    analysis::PhaseCounter counts;
    std::deque<Promise> promises;
    std::int64_t promised_arrivals = 0;
    Cycles latest_arrival = 0, ended = 0;
  };

  ThreadCopies& copies_of(std::uint32_t thread);
  template <typename Test>
  Cycles land(std::uint32_t thread, Test is_due);
  void keep_promises(Barrier& barrier);

  PendingWrites* held_ = nullptr;
  std::vector<ThreadCopies> threads_;
  std::map<std::uint64_t, Barrier> barriers_;
  std::uint64_t started_ = 0;
};

}  // namespace warpwatch::emulator
