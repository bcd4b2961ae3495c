#include "capture/emulator/lockstep/lockstep_block.hpp"

#include <algorithm>

namespace warpwatch::emulator {

LockstepBlock::LockstepBlock(const trace::Trace& trace, const LaunchContext& launch,
                             const std::vector<Step>& steps)
    : launch_(launch),
      steps_(steps),
      memos_(steps.size()),
      registers_(*launch.program, trace::warps_in(launch.block)),
      memory_(trace, block_, registers_),
      lone_frame_(registers_.frame_size()) {
  block_.start(launch, {}, {}, nullptr);
  ThreadSet::Masks masks{};
  for (std::uint32_t warp = 0; warp < trace::warps_in(launch.block); ++warp) {
    masks[warp] = trace::lanes_in(launch.block, warp);
  }
  all_ = ThreadSet(masks);

  for (StepId id = 0; id < steps.size(); ++id) {
    const Step& step = steps[id];
    if (step.kind != OpKind::kReadOfLaunch) continue;
    for (std::uint32_t index = 0; index < all_.end_warp(); ++index) {
      for (const Slot slot : step.writes) registers_.frame(index)[slot] = {};
      block_.warp(index).stand_at(registers_.frame(index), trace::kAllLanes, trace::kAllLanes);
      step.op->run(block_.warp(index), *step.op);
    }
    std::ranges::transform(step.writes, memos_[id].values.begin(),
                           [&](Slot slot) { return registers_.with_shape(slot); });
  }
}

bool LockstepBlock::run(trace::BlockIndex index, std::uint64_t most_trips, PendingWrites& writes,
                        Conduct& conduct) {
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

bool LockstepBlock::run_steps() {
  while (!running_.threads.is_empty()) {
    if (running_.step == running_.rejoin) {
      take_next_group();
      continue;
    }
    const Step& step = steps_[running_.step];
    StepMemo& memo = memos_[running_.step++];
    bool goes_on = true;
    switch (step.kind) {
      case OpKind::kArithmetic:
        registers_.compute(step, memo.shapes);
        break;
      case OpKind::kLoad:
      case OpKind::kStore:
        goes_on = memory_.is_private(step, running_.threads)
                      ? run_handler(step) && block_.log().events.empty()
                      : memory_.access(step, running_.threads, memo.access);
        break;
      case OpKind::kBlindAtomic:
      case OpKind::kSum:
        goes_on = memory_.access(step, running_.threads, memo.access);
        break;
      case OpKind::kReadOfLaunch:
        for (std::size_t word = 0; word < step.writes.size(); ++word) {
          if (!memo.values[word].shape) return false;
          registers_.assign(step.writes[word], memo.values[word]);
        }
        break;
      case OpKind::kReadOfBlock:
      case OpKind::kRule:
        goes_on = run_handler_once(step) || run_handler(step);
        break;
      case OpKind::kWarpFunction:
        // Its mask, and the lanes that a shuffle reads.
        std::ranges::for_each_n(step.reads.begin(), 3, [&](Slot slot) { sign_operand(slot); });
        [[fallthrough]];
      case OpKind::kRearrangement:
      case OpKind::kProduct:
        goes_on = run_handler(step);
        break;
      case OpKind::kJump:
        goes_on = go_to(step.target);
        break;
      case OpKind::kBranch:
      case OpKind::kSkip:
        goes_on = branch(step);
        break;
      case OpKind::kBarrier:
        goes_on = wait_at_barrier();
        break;
      case OpKind::kExit:
        alive_ = alive_.without(running_.threads);
        unblocked_ = unblocked_.without(running_.threads);
        take_next_group();
        break;
      default:
        return false;
    }
    if (!goes_on) return false;
  }
  return true;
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
      if (step.rejoin != kNone && step.rejoin != running_.rejoin) {
        waiting_.push_back({step.rejoin, running_.rejoin, running_.threads});
        running_.rejoin = step.rejoin;
      }
      waiting_.push_back({running_.step, running_.rejoin, skips ? holding : others});
      running_.threads = skips ? others : holding;
      activate();
      return go_to(step.target);
    }
  }
  conduct_->sign(holds);
  return holds == skips || go_to(step.target);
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
void LockstepBlock::take_next_group() {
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
  if (running_.threads == alive_ || running_.step == running_.rejoin) {
    return registers_.activate(running_.threads, nullptr);
  }
  kept_ = steps_[barrier_ != kNone ? barrier_ : waiting_.front().step].live;
  for (const Group& group : waiting_) kept_.add(steps_[group.step].live);
  registers_.activate(running_.threads, &kept_);
}

/// False if a warp would have to wait or end, or faults.
bool LockstepBlock::run_handler(const Step& step) {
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
