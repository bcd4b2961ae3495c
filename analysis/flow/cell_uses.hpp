// Which blocks of a launch read and write one cell, from their logs.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <span>

#include "trace/flow.hpp"

namespace warpwatch::analysis {

/// How many blocks of this shape are followed at once.
std::uint64_t most_followed_blocks(trace::Dim3 block);

class CellSurvey {
 public:
  CellSurvey(const trace::Trace& trace, trace::LaunchId launch, trace::Cell cell)
      : trace_(trace), launch_(launch), cell_(cell) {}

  /// Takes a block's log, or its pieces in order, on any thread.
  void inspect(const trace::BlockLog& log);
  /// Of writers that nothing orders, the one that ended last counts.
  trace::CellUse result(std::span<const trace::BlockSpan> spans) const;

 private:
  struct LastWrite {
    std::uint32_t order = 0, thread = 0;
    Line line = 0;
    std::uint64_t bits = 0;
    /// A bit for each byte of the cell that the block has written.
    std::uint32_t bytes = 0;
  };

  void note_write(const trace::BlockLog& log, const trace::WarpEvent& event, int lane);

  const trace::Trace& trace_;
  trace::LaunchId launch_;
  trace::Cell cell_;
  std::mutex mutex_;
  std::set<trace::BlockIndex> readers_;
  std::map<trace::BlockIndex, LastWrite> writers_;
};

/// One byte of what a lane's store or atomic left.
std::uint8_t byte_written(const trace::BlockLog& log, const trace::Site& site,
                          const trace::WarpEvent& event, int lane, std::uint32_t nth);

}  // namespace warpwatch::analysis
