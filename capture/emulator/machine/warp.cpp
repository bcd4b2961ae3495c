// Running a warp, and choosing which of its paths is next.
#include "capture/emulator/machine/warp.hpp"

#include <algorithm>

#include "capture/emulator/machine/block.hpp"

namespace warpwatch::emulator {

void Warp::start(Block& block, trace::WarpIndex index) {
  const DecodedKernel& program = block.program();
  const Routine& kernel = program.routines[program.kernel];
  block_ = &block;
  index_ = index;
  code_ = program.code.data();
  constants_ = program.constants.data();
  alive_ = trace::lanes_in(block.launch().block, index);
  can_run_ = true;
  clock = loads_arrive = 0;

  // Nothing may be left of the block that ran here before, since that depends on the cores.
  Register junk;
  junk.fill(kJunkWord);
  registers_.assign(kernel.slots, junk);
  stack_.assign(kernel.stack_bytes / 4, junk);
  offered_ = {};
  polled_ = false;
  failed_waits_ = trips_ = polls_ = clock_readings_ = circling_ = 0;
  loop_state_ = {};

  joins_.clear();
  paths_.assign(1, {.pc = kernel.entry, .mask = alive_});
  activate(path());
}

void Warp::run(Cycles horizon) {
  const Cycles interval = block_->launch().issue_interval;
  while (can_run_ && clock <= horizon) {
    for (const Op* op = code_ + path().pc; op; op = op->run(*this, *op)) {
      if (op->waits) clock = std::max(clock, loads_arrive);
      if (op->site != kNone && clock > horizon) {
        path().pc = pc_of(*op);
        return;
      }
      if (op->cycles != 0) clock += std::max<Cycles>(op->cycles, interval);
    }
    choose_path();
    if (block_->take_wake_up()) return;
  }
}

void Warp::activate(const LanePath& path) {
  const DecodedKernel& program = block_->program();
  frame_ = path.calls.empty() ? CallFrame{.routine = program.kernel} : path.calls.back();
  slots_ = registers_.data() + frame_.first_slot;
  stack_top_ = frame_.stack_base + program.routines[frame_.routine].stack_bytes;
  mask_words_ = mask_words_of(mask_ = path.mask);
}

void Warp::choose_path() {
  complete_joins();
  complete_meetings(false);
  do {
    merge_paths();
    const auto ready = std::find_if(paths_.rbegin(), paths_.rend(), [](const LanePath& path) {
      return path.wait == Wait::kNothing;
    });
    can_run_ = ready != paths_.rend();
    if (can_run_) {
      std::rotate(ready.base() - 1, ready.base(), paths_.end());
      activate(path());
    }
  } while (!can_run_ && abandon_join());
}

void Warp::complete_joins() {
  for (std::size_t at = joins_.size(); at-- > 0;) {
    const Join join = joins_[at];
    const auto waits_here = [&](const LanePath& path) {
      return path.wait == Wait::kJoin && path.pc == join.pc && path.calls.size() == join.depth &&
             (path.mask & join.members) != 0;
    };
    LaneMask missing = join.members & alive_;
    for (const LanePath& path : paths_) missing &= waits_here(path) ? ~path.mask : ~0U;
    if (missing != 0) continue;
    for (LanePath& path : paths_) {
      if (waits_here(path)) path.wait = Wait::kNothing;
    }
    joins_.erase(joins_.begin() + at);
  }
}

/// Lets the lanes that wait at the innermost join go on without the others.
bool Warp::abandon_join() {
  for (auto join = joins_.rbegin(); join != joins_.rend(); ++join) {
    const LaneMask members = join->members;
    for (LanePath& path : paths_) {
      if (path.wait != Wait::kJoin || path.pc != join->pc || (path.mask & members) == 0) continue;
      path.wait = Wait::kNothing;
      join->members &= ~path.mask;
    }
    if (join->members != members) return true;
  }
  return false;
}

void Warp::merge_paths() {
  for (std::size_t later = paths_.size(); later-- > 1;) {
    const LanePath& path = paths_[later];
    const auto twin =
        std::find_if(paths_.begin(), paths_.begin() + later, [&](const LanePath& other) {
          return other.pc == path.pc && other.wait == path.wait && other.calls == path.calls &&
                 (path.wait != Wait::kBarrier || other.barrier == path.barrier);
        });
    if (twin == paths_.begin() + later) continue;
    twin->mask |= path.mask;
    paths_.erase(paths_.begin() + later);
  }
}

const Op* Warp::wait_at_barrier(const Op& op, std::uint32_t id) {
  path().pc = pc_of(op);
  path().wait = Wait::kBarrier;
  path().barrier = id;
  return nullptr;
}

void Warp::release_barrier(std::uint32_t id) {
  merge_paths();
  for (LanePath& path : paths_) {
    if (path.wait != Wait::kBarrier || path.barrier != id) continue;
    activate(path);
    const Op& op = code_[path.pc++];
    op.finish(*this, op, path.mask);
    path.wait = Wait::kNothing;
  }
  choose_path();
}

const Op* Warp::meet(const Op& op, Slot members, Slot value, bool is_wide) {
  blend(offered_[0], in(value));
  blend(offered_[1], in(is_wide ? value + 1 : value));
  LaneMask named = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) named |= in(members)[lane] & mask_words_[lane];
  if ((named & alive_ & ~mask_) == 0) {
    op.finish(*this, op, mask_);
    return &op + 1;
  }
  blend(members_, in(members));
  path().pc = pc_of(op);
  path().wait = Wait::kWarpFunction;
  return nullptr;
}

/// Whether all the lanes that a path's masks name are `present`, at a like function with that mask.
bool Warp::is_met(const LanePath& path, LaneMask present) const {
  const Op& op = code_[path.pc];
  for (const LanePath& other : paths_) {
    const Op& theirs = code_[other.pc];
    if (theirs.finish != op.finish || theirs.form.mode != op.form.mode) present &= ~other.mask;
  }
  for (const int lane : Lanes{path.mask}) {
    const LaneMask wanted = members_[lane] & alive_ & ~path.mask;
    if ((wanted & ~present) != 0) return false;
    for (const int other : Lanes{wanted}) {
      if (members_[other] != members_[lane]) return false;
    }
  }
  return true;
}

void Warp::complete_meetings(bool force) {
  LaneMask present = 0;
  for (const LanePath& path : paths_) present |= path.wait == Wait::kWarpFunction ? path.mask : 0;
  if (present == 0) return;
  merge_paths();
  for (LaneMask before = 0; !force && std::exchange(before, present) != present;) {
    for (const LanePath& path : paths_) {
      if ((path.mask & present) != 0 && !is_met(path, present)) present &= ~path.mask;
    }
  }
  for (LanePath& path : paths_) {
    if ((path.mask & present) == 0) continue;
    activate(path);
    const Op& op = code_[path.pc++];
    op.finish(*this, op, present);
    path.wait = Wait::kNothing;
  }
}

bool Warp::abandon_meetings() {
  complete_meetings(true);
  choose_path();
  return can_run_;
}

}  // namespace warpwatch::emulator
