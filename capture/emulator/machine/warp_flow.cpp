// How a warp's lanes branch, loop, call and end.
#include <algorithm>

#include "capture/emulator/machine/block.hpp"
#include "capture/emulator/machine/warp.hpp"

namespace warpwatch::emulator {
namespace {

constexpr std::uint32_t kTripsBetweenSamples = 64;
/// Trips that a loop polls memory before the warp's other lanes get their turn.
constexpr std::uint32_t kPatience = 4;
constexpr Cycles kLongestBackOff = 1 << 14;
constexpr std::size_t kDeepestCall = 4096;
constexpr std::uint32_t kMostStackBytes = 512 * 1024;

LaneMask lanes_equal_to(const trace::PerLane<std::uint32_t>& values, LaneMask among, int lane) {
  LaneMask equal = 0;
  for (const int other : Lanes{among}) {
    if (values[other] == values[lane]) equal |= trace::lane_bit(other);
  }
  return equal;
}

std::uint64_t hash_of(const std::vector<Register>& registers, std::uint64_t hash) {
  for (const Register& words : registers) {
    std::uint64_t sum = 0;
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
      sum += std::uint64_t{words[lane]} * (0x9e3779b1U * (2 * lane + 1));
    }
    hash = mix(hash ^ sum);
  }
  return hash;
}

void grow(std::vector<Register>& registers, std::size_t size) {
  Register junk;
  junk.fill(kJunkWord);
  if (registers.size() < size) registers.resize(size, junk);
}

}  // namespace

void Warp::expect_join(Pc pc) {
  std::size_t depth = path().calls.size();
  if (pc == kNone) {
    if (depth == 0) return;
    pc = frame_.return_to;
    --depth;
  }
  const bool is_expected = std::ranges::any_of(joins_, [&](const Join& join) {
    return join.pc == pc && join.depth == depth && (mask_ & ~join.members) == 0;
  });
  if (!is_expected) joins_.push_back({pc, depth, mask_});
}

/// Moves some of the running lanes to a path of their own, which runs after the rest.
void Warp::split(Pc pc, LaneMask lanes) {
  path().mask &= ~lanes;
  paths_.insert(paths_.end() - 1, {.pc = pc, .mask = lanes, .calls = path().calls});
}

const Op* Warp::branch(const Op& op, LaneMask taken) {
  if (taken == 0) return &op + 1;
  if (taken == mask_) return op.target > pc_of(op) ? code_ + op.target : loop_back(op);
  expect_join(op.rejoin);
  const bool taken_first = block_->launch().schedule == trace::Schedule::kReversed;
  path().pc = taken_first ? op.target : pc_of(op) + 1;
  split(taken_first ? pc_of(op) + 1 : op.target, taken_first ? mask_ & ~taken : taken);
  return nullptr;
}

const Op* Warp::jump(const Op& op, const trace::PerLane<Pc>& targets) {
  const LaneMask first = lanes_equal_to(targets, mask_, trace::first_lane(mask_));
  if (first != mask_) expect_join(op.rejoin);
  for (LaneMask rest = mask_ & ~first; rest != 0;) {
    const LaneMask lanes = lanes_equal_to(targets, rest, trace::first_lane(rest));
    split(targets[trace::first_lane(rest)], lanes);
    rest &= ~lanes;
  }
  path().pc = targets[trace::first_lane(first)];
  return nullptr;
}

const Op* Warp::rejoin(const Op& op) {
  for (const Join& join : joins_) {
    if (join.pc != pc_of(op) || join.depth != path().calls.size()) continue;
    if ((join.members & mask_) == 0) continue;
    path().pc = join.pc;
    path().wait = Wait::kJoin;
    return nullptr;
  }
  return &op + 1;
}

const Op* Warp::loop_back(const Op& op) {
  const bool is_polling = std::exchange(polled_, false) && ++polls_ % kPatience == 0;
  const bool is_circling = ++trips_ % kTripsBetweenSamples == 0 && has_repeated();
  if (!is_polling && !is_circling) return code_ + op.target;
  path().pc = op.target;
  give_way();
  return nullptr;
}

/// Lets the warp's other lanes run, or else other warps, for longer each time.
void Warp::give_way() {
  abandon_join();
  std::rotate(paths_.begin(), paths_.end() - 1, paths_.end());
  block_->note_giving_way();
  if (paths_.size() == 1) clock += std::min<Cycles>(Cycles{polls_} * polls_, kLongestBackOff);
  // Each path's turn is to start at a trip of its own, or one of them might never be sampled.
  if (paths_.size() > 1 && trips_ % kTripsBetweenSamples == 0) trips_ += kTripsBetweenSamples - 1;
}

const Op* Warp::try_later(const Op& op) {
  constexpr Cycles kLongestPause = 512;
  path().pc = pc_of(op);
  clock += std::min<Cycles>(16 + 2 * Cycles{failed_waits_}, kLongestPause);
  give_way();
  return nullptr;
}

std::uint32_t Warp::note_failed_wait() {
  if (loop_state_.changes != block_->changes()) {
    loop_state_ = {.changes = block_->changes(), .clock = clock};
    note_ended_wait();
  }
  if (++failed_waits_ % kFailedWaitsOfAHang == 0) {
    circling_since_ = std::exchange(loop_state_.clock, clock);
  }
  if (failed_waits_ >= kFailedWaitsOfAHang) circling_ |= mask_;
  return failed_waits_;
}

/// Whether registers and memory are as they were many trips ago: then only others can end this.
bool Warp::has_repeated() {
  if (failed_waits_ >= kFailedWaitsOfAHang && loop_state_.changes == block_->changes()) return true;
  const LoopState before = loop_state_;
  if (before.changes != block_->changes()) failed_waits_ = 0;
  loop_state_ = {.changes = block_->changes(), .clock = clock};
  if (loop_state_.changes == before.changes) {
    loop_state_.hash = hash_of(stack_, hash_of(registers_, 1));
  }
  if (loop_state_.hash == 0 || loop_state_.hash != before.hash) {
    circling_ = 0;
    return false;
  }
  if (circling_ == 0) circling_since_ = before.clock;
  circling_ |= mask_;
  return true;
}

bool Warp::repeats_since(Cycles& since) const {
  if (circling_ == 0 || loop_state_.changes != block_->changes()) return false;
  since = circling_since_;
  return std::ranges::none_of(paths_, [&](const LanePath& path) {
    return path.wait == Wait::kJoin ||
           (path.wait == Wait::kNothing && (path.mask & ~circling_) != 0);
  });
}

void Warp::copy_stack(std::uint32_t to_base, std::span<const StackRange> to,
                      std::uint32_t from_base, std::span<const StackRange> from) {
  for (std::size_t at = 0; at < std::min(to.size(), from.size()); ++at) {
    for (std::uint32_t byte = 0; byte < std::min(to[at].bytes, from[at].bytes); byte += 4) {
      blend(stack_[(to_base + to[at].offset + byte) / 4],
            stack_[(from_base + from[at].offset + byte) / 4]);
    }
  }
}

/// False if the stack is used up.
bool Warp::enter(LanePath& path, const Op& call, std::uint32_t routine) {
  const DecodedKernel& program = block_->program();
  const Routine& callee = program.routines[routine];
  activate(path);
  const CallFrame frame{.routine = routine,
                        .return_to = pc_of(call) + 1,
                        .first_slot = frame_.first_slot + program.routines[frame_.routine].slots,
                        .stack_base = stack_top_,
                        .line = line_of(call)};
  if (path.calls.size() >= kDeepestCall || stack_top_ > kMostStackBytes) return false;
  grow(registers_, frame.first_slot + callee.slots);
  grow(stack_, (frame.stack_base + callee.stack_bytes) / 4);
  copy_stack(frame.stack_base, callee.parameters, frame_.stack_base,
             program.calls[call.immediate].arguments);
  path.calls.push_back(frame);
  path.pc = callee.entry;
  return true;
}

const Op* Warp::call(const Op& op, std::uint32_t routine, LaneMask lanes) {
  if (const LaneMask others = mask_ & ~lanes) {
    expect_join(pc_of(op) + 1);
    split(pc_of(op), others);
  }
  if (enter(path(), op, routine)) return nullptr;
  return block_->abort_lanes(*this, op, Fault::kIllegalAddress);
}

const Op* Warp::leave_function() {
  const DecodedKernel& program = block_->program();
  LanePath& returning = path();
  for (Join& join : joins_) {
    if (join.depth == returning.calls.size()) join.members &= ~mask_;
  }
  returning.calls.pop_back();
  returning.pc = frame_.return_to;
  copy_stack(returning.calls.empty() ? 0 : returning.calls.back().stack_base,
             program.calls[code_[returning.pc - 1].immediate].results, frame_.stack_base,
             program.routines[frame_.routine].results);
  return nullptr;
}

const Op* Warp::exit() {
  alive_ &= ~mask_;
  paths_.pop_back();
  block_->note_exit(*this);
  return nullptr;
}

}  // namespace warpwatch::emulator
