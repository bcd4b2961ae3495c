#include "capture/emulator/lockstep/lockstep_block.hpp"

#include <algorithm>

namespace warpwatch::emulator {

LockstepBlock::LockstepBlock(const trace::Trace& trace, const LaunchContext& launch,
                             const std::vector<Step>& steps, std::optional<trace::Cell> watched)
    : launch_(launch),
      steps_(steps),
      prepared_(steps.size()),
      registers_(*launch.program, trace::warps_in(launch.block)),
      memory_(trace, block_, registers_, watched),
      lone_frame_(registers_.frame_size()) {
  block_.start(launch, {}, {}, nullptr);
  ThreadSet::Masks masks{};
  for (std::uint32_t warp = 0; warp < trace::warps_in(launch.block); ++warp) {
    masks[warp] = trace::lanes_in(launch.block, warp);
  }
  all_ = ThreadSet(masks);

  for (StepId id = 0; id < steps.size(); ++id) {
    const Step& step = steps[id];
    if (step.kind == OpKind::kReadOfLaunch) prepared_[id] = read_once(step);
    if (step.kind == OpKind::kArithmetic) prepared_[id] = registers_.prepare(step);
    if (step.goes_to_memory()) prepared_[id] = memory_.prepare(step);
  }
}

LockstepBlock::Reading LockstepBlock::read_once(const Step& step) {
  for (std::uint32_t index = 0; index < all_.end_warp(); ++index) {
    for (const Slot slot : step.writes) registers_.frame(index)[slot] = {};
    block_.warp(index).stand_at(registers_.frame(index), trace::kAllLanes, trace::kAllLanes);
    step.op->run(block_.warp(index), *step.op);
  }
  Reading reading;
  std::ranges::transform(step.writes, reading.begin(),
                         [&](Slot slot) { return registers_.with_shape(slot); });
  return reading;
}

bool LockstepBlock::run(trace::BlockIndex index, std::uint64_t most_trips, PendingWrites& writes,
                        Conduct& conduct) {
  // Cooperative groups hand values on in their scratch array, which the checks leave alone.
  if (std::ranges::any_of(launch_.program->shared, &SharedArray::starts_as_zeros)) return false;
  conduct.signature = 0;
  conduct.anchors.clear();
  conduct.atomics.clear();
  conduct_ = &conduct;
  trips_left_ = most_trips;
  block_.move_to(index);
  registers_.reset();
  memory_.start(writes, conduct);
  alive_ = unblocked_ = all_;
  running_ = {.threads = all_};
  waiting_.clear();
  barrier_ = kNone;
  activate();
  if (run_steps()) return true;
  // A handler may have ended lanes, or left a fault.
  block_.start(launch_, {}, {}, nullptr);
  return false;
}

[[gnu::flatten]] bool LockstepBlock::run_steps() {
  while (!running_.threads.is_empty()) {
    if (running_.step == running_.rejoin) {
      take_next_group();
      continue;
    }
    const StepId id = running_.step++;
    if (Computation* const computation = std::get_if<Computation>(&prepared_[id])) {
      registers_.compute(*computation);
    } else if (Access* const access = std::get_if<Access>(&prepared_[id])) {
      if (!run_access(steps_[id], *access)) return false;
    } else if (!run_step(steps_[id], std::get<Reading>(prepared_[id]))) {
      return false;
    }
  }
  return true;
}

bool LockstepBlock::run_access(const Step& step, Access& access) {
  const BlockMemory::Result result = memory_.run(access, running_.threads);
  if (result == BlockMemory::Result::kDone) return true;
  if (result == BlockMemory::Result::kApart) return run_warp_by_warp(step, access);
  return result == BlockMemory::Result::kPrivate && run_handler(step);
}

[[gnu::noinline]] bool LockstepBlock::run_warp_by_warp(const Step& step, Access& access) {
  const ThreadSet threads = running_.threads;
  // A load may go to the slot of its own address.
  for (const Slot slot : step.reads) registers_.column(slot);
  for (std::uint32_t warp = threads.first_warp(); warp < threads.end_warp(); ++warp) {
    if (threads[warp] == 0) continue;
    running_.threads = threads.of_warp(warp);
    if (memory_.run(access, running_.threads) != BlockMemory::Result::kDone) return false;
  }
  running_.threads = threads;
  return true;
}

[[gnu::noinline]] bool LockstepBlock::run_step(const Step& step, const Reading& reading) {
  switch (step.kind) {
    case OpKind::kReadOfLaunch:
      for (std::size_t word = 0; word < step.writes.size(); ++word) {
        if (!reading[word].shape) return false;
        registers_.assign(step.writes[word], reading[word]);
      }
      return true;
    case OpKind::kReadOfBlock:
    case OpKind::kRule:
      return run_handler_once(step) || run_handler(step);
    case OpKind::kWarpFunction:
      for (std::size_t nth = 0; nth < step.deciding_reads; ++nth) sign_operand(step.reads[nth]);
      return run_handler(step);
    case OpKind::kRearrangement:
    case OpKind::kMatrixProduct:
      return run_handler(step);
    case OpKind::kJump:
      return go_to(step.target);
    case OpKind::kBranch:
    case OpKind::kSkip:
      return branch(step);
    case OpKind::kBarrier:
      return wait_at_barrier();
    case OpKind::kExit:
      alive_ = alive_.without(running_.threads);
      unblocked_ = unblocked_.without(running_.threads);
      take_next_group();
      return true;
    default:
      return false;
  }
}

bool LockstepBlock::go_to(StepId target) {
  const bool loops = target < std::exchange(running_.step, target);
  return !loops || (trips_left_-- > 0 && !launch_.stop->load(std::memory_order_relaxed));
}

bool LockstepBlock::branch(const Step& step) {
  const bool skips = step.kind == OpKind::kSkip;
  const BlockValue& predicate = registers_[step.reads[0]];
  bool holds = predicate.first != 0;
  if (!predicate.is_flat()) {
    const ThreadSet holding = registers_.where(step.reads[0]);
    holds = !holding.is_empty();
    if (holds && holding != running_.threads) {
      conduct_->sign(holding.hash());
      const ThreadSet others = running_.threads.without(holding);
      return skips ? split(step, others, holding) : split(step, holding, others);
    }
  }
  conduct_->sign(holds);
  return holds == skips || go_to(step.target);
}

/// A side that is at the rejoin already has nothing to run.
bool LockstepBlock::split(const Step& step, const ThreadSet& taking, const ThreadSet& staying) {
  if (step.rejoin != kNone && step.rejoin != running_.rejoin) {
    waiting_.push_back({step.rejoin, running_.rejoin, running_.threads});
    running_.rejoin = step.rejoin;
  }
  const bool runs_taken_side = step.target != running_.rejoin;
  if (runs_taken_side && running_.step != running_.rejoin) {
    waiting_.push_back({running_.step, running_.rejoin, staying});
  }
  running_.threads = runs_taken_side ? taking : staying;
  activate();
  return !runs_taken_side || go_to(step.target);
}

bool LockstepBlock::wait_at_barrier() {
  if (running_.threads == alive_) {
    memory_.pass_barrier();
    return true;
  }
  if (barrier_ != kNone && barrier_ != running_.step) return false;
  barrier_ = running_.step;
  unblocked_ = unblocked_.without(running_.threads);
  take_next_group();
  return true;
}

/// Leaves no thread running once all have ended.
[[gnu::noinline]] void LockstepBlock::take_next_group() {
  while (!waiting_.empty()) {
    running_ = waiting_.back();
    waiting_.pop_back();
    if (unblocked_ != all_) running_.threads = running_.threads.without(all_.without(unblocked_));
    if (!running_.threads.is_empty()) return activate();
  }
  running_ = {.step = std::exchange(barrier_, kNone), .threads = unblocked_ = alive_};
  memory_.pass_barrier();
  activate();
}

void LockstepBlock::activate() {
  if (running_.threads == alive_) {
    return registers_.activate(running_.threads, nullptr);
  }
  const SlotSet& first = steps_[barrier_ != kNone ? barrier_ : waiting_.front().step].live;
  if (barrier_ == kNone && waiting_.size() == 1) {
    return registers_.activate(running_.threads, &first);
  }
  kept_ = first;
  for (const Group& group : waiting_) kept_.add(steps_[group.step].live);
  registers_.activate(running_.threads, &kept_);
}

/// False if a warp would have to wait or end, or faults.
[[gnu::noinline]] bool LockstepBlock::run_handler(const Step& step) {
  trace::BlockLog& log = block_.log();
  log.events.clear();
  log.addresses.clear();
  log.planes.clear();
  registers_.prepare_frames(step);
  const ThreadSet& threads = running_.threads;
  for (std::uint32_t index = threads.first_warp(); index < threads.end_warp(); ++index) {
    if (threads[index] == 0) continue;
    Warp& warp = block_.warp(index);
    warp.stand_at(registers_.frame(index), threads[index], alive_[index]);
    if (!step.op->run(warp, *step.op)) return false;
  }
  const SideEffects& effects = block_.side_effects();
  return effects.fault == Fault::kNothing && effects.overruns.empty();
}

/// For one thread, whose result is all the others'. False if their inputs may differ.
bool LockstepBlock::run_handler_once(const Step& step) {
  for (const Slot slot : step.reads) {
    if (!registers_[slot].is_flat()) return false;
    if (slot < kFirstConstant) lone_frame_[slot][0] = registers_[slot].first;
  }
  block_.warp(0).stand_at(lone_frame_.data(), 1, 1);
  step.op->run(block_.warp(0), *step.op);
  for (const Slot slot : step.writes) {
    registers_.assign(slot, BlockValue::flat(lone_frame_[slot][0]));
  }
  return true;
}

void LockstepBlock::sign_operand(Slot slot) {
  if (slot == kSinkSlot || slot >= kFirstConstant) return;
  const BlockValue& value = registers_[slot];
  if (value.shape) return conduct_->sign(value.shape->hash + value.first);
  const ThreadSet& threads = running_.threads;
  for (std::uint32_t warp = threads.first_warp(); warp < threads.end_warp(); ++warp) {
    for (const int lane : Lanes{threads[warp]}) conduct_->sign(registers_.frame(warp)[slot][lane]);
  }
}

}  // namespace warpwatch::emulator
