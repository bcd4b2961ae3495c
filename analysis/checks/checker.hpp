// Checks a run as it goes, so that the emulator need not keep the blocks that it has run.
//
//   checker.begin(operation);                 for each copy, memset and kernel, as it takes effect
//     block_checker.read(log);                for each block of a kernel, on any thread
//     checker.submit(turn, block_checker, log, sampled);
//   checker.end();
//
// One operation is open at a time, and their order must be one that the streams allow. The trace
// holds the tables so far; it may grow between operations, but not during one.
//
// So that locks and flags need no guessing, the emulator numbers the atomics and the accesses that
// are not `Order::kWeak` of a launch in the order it does them, from 1, in `WarpEvent::detail`.
// The lanes of one event go in rising order. Without numbers, values tell the order.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "analysis/checks/launch_record.hpp"
#include "trace/trace.hpp"

namespace warpwatch::analysis {

struct BlockSummary;
struct RepeatedBlock;

/// Checks one block at a time. Reuse it for the next: it keeps its buffers.
class BlockChecker {
 public:
  explicit BlockChecker(const trace::Trace& trace);
  BlockChecker(BlockChecker&&) noexcept;
  ~BlockChecker();

  /// Takes a block's log, whole or in consecutive pieces that each have their own `addresses`
  /// and `planes`. Work on an entry of `addresses` is done once for all events that share it.
  void read(const trace::BlockLog& piece);

  /// Ends the block, whether or not its threads have exited.
  BlockSummary finish();
  /// Between blocks. Large buffers cost more to map than to fill.
  void reuse_buffers(BlockSummary used);

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// The memory that it takes.
std::uint64_t bytes_of(const trace::BlockLog& log);

/// The bytes that a region of the device holds now; none once it is freed.
using RegionReader = std::function<std::span<const std::uint8_t>(trace::RegionId)>;

class Checker {
 public:
  /// Gets the logs that the trace should hold, one at a time and in the order of their turns.
  using Keep = std::function<void(const trace::BlockLog&)>;

  explicit Checker(const trace::Trace& trace, Keep keep = {});
  ~Checker();

  /// `operation` is an index into `Trace::operations`.
  void begin(std::uint32_t operation);

  /// Finishes the block that `block` has read. Any thread may call this. A launch's turns run
  /// 0, 1, 2... and alone decide the results; a thread that is far ahead waits.
  /// `log` is the block's log, or its first piece with `dropped` set. It is kept if `sampled` or
  /// if it is the first to show a finding, and may come back swapped for a used one.
  /// `look` sees what the block's own checks have left.
  void submit(std::uint64_t turn, BlockChecker& block, trace::BlockLog& log, bool sampled,
              const std::function<void(const BlockSummary&)>& look = {});
  /// Calls `work` when the turn has come, on whichever thread. That may `add` any number of blocks.
  void submit(std::uint64_t turn, std::function<void()> work);

  // For such work, or for a caller with one thread.

  /// `log` is kept if it is given and is the first to show a finding.
  void add(BlockChecker& block, const trace::BlockLog* log = nullptr);
  /// False, and nothing is done, if the block may show a finding. That needs its own events.
  bool add(const RepeatedBlock& block);

  /// Lets it forget the stored values that it can read back. `memory` must hold the stores of the
  /// blocks submitted so far, and must never get a store before the checker has seen it.
  void lean_on(const RegionReader& memory);

  /// Also after a launch that hung or was cancelled, with whatever blocks were submitted.
  void end();

  const LaunchRecord& last_launch() const;
  /// In place of the open launch's blocks, which do to the renamed arrays what those of `record`
  /// did. False, and nothing is done, if another stream's work may clash with it, if it may read
  /// what nothing wrote, or if the run has a gap. A block that is submitted after this adds no
  /// costs, and is not compared with others.
  bool repeat(const LaunchRecord& record, const Renaming& renaming = {});
  /// Such a launch did not end, so nothing of it counts as checked.
  void cut_repeat();

  trace::Tally tally() const;

  /// Whether some block was not kept whole, so that the trace needs `tally()` as its `checked`.
  bool left_blocks_out() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace warpwatch::analysis
