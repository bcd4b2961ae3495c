// How a block's shared arrays filled in this run, and which reads came too early. This is what
// happened; whether it could happen is the race checker's question.
#pragma once

#include <cstdint>
#include <vector>

#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// A read that found its cell unwritten, or that changed places with a write from the other side of
/// a switched-off barrier. One that got the right value all the same does not count.
struct EarlyRead {
  trace::EventIndex read = 0;
  int lane = 0;
  trace::Address address;
  /// The write that it missed; trace::kNone if none ever came.
  trace::EventIndex write = trace::kNone;
  int write_lane = 0;
  /// It was the write that came early, and the read got its value.
  bool is_overwritten = false;
};

struct SharedHistory {
  trace::RegionId region = 0;
  std::uint32_t cell_bytes = 4;
  /// For each cell; trace::kNone if there was none.
  std::vector<trace::EventIndex> first_write, first_early_read;
  /// In the order of their events.
  std::vector<EarlyRead> early_reads;
};

/// One for each shared array that the block writes: first those with early reads, then the largest.
/// None if the kernel also writes shared memory with no log, as the history would have holes.
std::vector<SharedHistory> shared_histories(const trace::Trace& trace,
                                            const trace::BlockLog& block);

}  // namespace warpwatch::analysis
