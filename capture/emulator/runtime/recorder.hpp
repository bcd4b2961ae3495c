// The trace so far. The checker reads it here, and every change goes to the journal too.
#pragma once

#include <chrono>

#include "analysis/checks/checker.hpp"
#include "capture/emulator/grid/sample.hpp"
#include "capture/emulator/machine/memory.hpp"
#include "capture/emulator/runtime/host_guard.hpp"
#include "capture/emulator/runtime/repeats.hpp"
#include "capture/journal/journal.hpp"

namespace warpwatch::emulator {

class Recorder {
 public:
  Recorder();

  trace::Trace& trace() { return trace_; }
  const capture::Journal& journal() const { return journal_; }
  analysis::Checker& checker() { return checker_; }
  BlockSample& sample() { return sample_; }
  Repeats& repeats() { return repeats_; }

  trace::RegionId next_region() const { return trace_.regions.size(); }
  void put_region(trace::RegionId id, const trace::Region& region);
  trace::StreamId add_stream(const trace::Stream& stream);
  std::uint32_t add_operation(const trace::Operation& operation);
  trace::LaunchId add_launch(const trace::Launch& launch);

  /// Bracket the effect of a copy, memset or kernel.
  void begin_operation(std::uint32_t id);
  void end_operation(std::uint32_t id, trace::TimeSpan time);
  void put_spans(trace::LaunchId id, std::vector<trace::BlockSpan> spans,
                 std::vector<trace::Counted> counts);

  /// Reports the host's accesses to memory that the work of a call owned.
  void report_touches(const std::vector<Touch>& touches, trace::CallId owner);
  /// Writes what the checker has found, if the kept logs alone would not show it.
  void write_tally();
  void write_progress(double fraction);

 private:
  void keep(const trace::BlockLog& log);

  capture::Journal journal_;
  trace::Trace trace_;
  BlockSample sample_;
  analysis::Checker checker_;
  Repeats repeats_{trace_};
  bool dropped_a_log_ = false, tally_is_stale_ = false;
  std::chrono::steady_clock::time_point last_progress_ = std::chrono::steady_clock::now();
};

}  // namespace warpwatch::emulator
