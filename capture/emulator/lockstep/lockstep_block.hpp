// Runs all threads of a block together, one operation after another, with no log and no clock.
//
// That is right only for a block with no race, and nothing here can tell. So it also signs what
// each thread did. If a block that was interpreted and checked has the same signature, this one
// has no race either, and its results are the interpreter's.
#pragma once

#include <variant>
#include <vector>

#include "capture/emulator/lockstep/block_memory.hpp"

namespace warpwatch::emulator {

class LockstepBlock {
 public:
  /// It serves any number of the launch's blocks, one after another.
  LockstepBlock(const trace::Trace& trace, const LaunchContext& launch,
                const std::vector<Step>& steps, std::optional<trace::Cell> watched);
  LockstepBlock(const LockstepBlock&) = delete;
  LockstepBlock& operator=(const LockstepBlock&) = delete;

  /// False if the block must be interpreted: it faults, takes over `most_trips` backward branches,
  /// may touch the watched cell or comes to an operation that only the interpreter has.
  bool run(trace::BlockIndex index, std::uint64_t most_trips, PendingWrites& writes,
           Conduct& conduct);

 private:
  /// Threads that go on at `step`, until they come to `rejoin`.
  struct Group {
    StepId step = 0, rejoin = kNone;
    ThreadSet threads;
  };
  /// What a read of the launch gives.
  using Reading = std::array<BlockValue, BlockRegisters::kSpares>;

  Reading read_once(const Step& step);
  bool run_steps();
  bool run_step(const Step& step, const Reading& reading);
  bool run_access(const Step& step, Access& access);
  bool run_warp_by_warp(const Step& step, Access& access);
  bool branch(const Step& step);
  bool split(const Step& step, const ThreadSet& taking, const ThreadSet& staying);
  bool go_to(StepId target);
  bool wait_at_barrier();
  void take_next_group();
  void activate();

  bool run_handler(const Step& step);
  bool run_handler_once(const Step& step);
  void sign_operand(Slot slot);

  const LaunchContext& launch_;
  const std::vector<Step>& steps_;
  /// Parallel to the steps.
  std::vector<std::variant<Reading, Computation, Access>> prepared_;
  /// Gives handlers their warps, and accesses their memory.
  Block block_;
  BlockRegisters registers_;
  BlockMemory memory_;
  std::vector<Register> lone_frame_;
  ThreadSet all_;

  // Of the block in progress.
  Conduct* conduct_ = nullptr;
  std::uint64_t trips_left_ = 0;
  /// `unblocked_` is those alive that do not wait at the barrier.
  ThreadSet alive_, unblocked_;
  Group running_;
  /// The last is next.
  std::vector<Group> waiting_;
  StepId barrier_ = kNone;
  SlotSet kept_;
};

}  // namespace warpwatch::emulator
