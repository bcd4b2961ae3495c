// One warp: its registers, and the paths on which its lanes have parted ways.
//
// At a divergent branch the lanes split into two paths, and a join makes them wait for each other
// where the paths meet. As on GPUs since Volta, that is only a preference: when no path can get on,
// or one keeps polling memory, the lanes that wait at a join go ahead alone.
#pragma once

#include <span>
#include <vector>

#include "capture/emulator/hardware.hpp"
#include "capture/emulator/machine/lane_masks.hpp"
#include "capture/emulator/machine/memory.hpp"
#include "capture/emulator/machine/program.hpp"

namespace warpwatch::emulator {

class Block;

/// One call in progress.
struct CallFrame {
  std::uint32_t routine = 0;
  Pc return_to = kNone;
  /// Where its registers and its bytes of the stack begin.
  std::uint32_t first_slot = 0, stack_base = 0;
  /// The line of the input file from which it was called, directly or not.
  Line line = 0;

  bool operator==(const CallFrame&) const = default;
};

enum class Wait : std::uint8_t { kNothing, kJoin, kWarpFunction, kBarrier };

/// Lanes that run together.
struct LanePath {
  /// The next operation, or the one at which it waits.
  Pc pc = 0;
  LaneMask mask = 0;
  Wait wait = Wait::kNothing;
  std::uint32_t barrier = 0;
  /// Empty in the kernel itself.
  std::vector<CallFrame> calls;
};

/// How a warp's addresses lie. Tiles of 8, 16 or 32 columns give nearly always one of the first
/// three, which take a vector instruction for each eight lanes.
enum class Spread : std::uint8_t { kOneRow, kRowsOfEight, kEightsAlike, kScattered };

/// The addresses of an access that stays within one extent, and what it costs.
struct WarpAddresses {
  Extent extent;
  Spread spread = Spread::kScattered;
  /// Its entry in BlockLog::addresses.
  std::uint32_t logged = kNone;
  /// Passes of shared or constant memory, or sectors of global memory.
  std::uint32_t transfers = 0;
  /// An inactive lane has the offset of an active one.
  trace::PerLane<std::uint64_t> offsets;

  /// All lanes are active, and each follows the one before.
  bool is_one_row() const { return spread == Spread::kOneRow; }
};

/// A site's latest shared access: a loop mostly repeats it.
struct Memo {
  Register low;
  trace::SiteId site = kNone;
  LaneMask mask = 0;
  WarpAddresses warp_addresses;
};

class Warp {
 public:
  void start(Block& block, trace::WarpIndex index);
  /// Runs until it must wait or end, or has an event that is due after `horizon`.
  void run(Cycles horizon);

  /// Lets a caller who keeps the registers and the paths itself run a handler for some lanes.
  void stand_at(Register* slots, LaneMask active, LaneMask alive) {
    slots_ = slots;
    alive_ = alive;
    if (mask_ != active) mask_words_ = mask_words_of(mask_ = active);
  }

  // What handlers see of the running path.

  Block& block() const { return *block_; }
  trace::WarpIndex index() const { return index_; }
  LaneMask mask() const { return mask_; }
  /// All ones in the active lanes.
  const Register& mask_words() const { return mask_words_; }
  LaneMask alive() const { return alive_; }
  const CallFrame& frame() const { return frame_; }
  Line line_of(const Op& op) const { return op.line != 0 ? op.line : frame_.line; }

  const Register& in(Slot slot) const {
    return (slot < kFirstConstant ? slots_ : constants_)[slot % kFirstConstant];
  }
  Register& out(Slot slot) { return slots_[slot]; }
  std::uint64_t wide(Slot slot, int lane) const {
    return std::uint64_t{in(slot + 1)[lane]} << 32 | in(slot)[lane];
  }
  void write(Slot slot, const Plane& words) { blend(out(slot), words); }
  void blend(Plane& to, const Plane& from) const { emulator::blend(to, from, mask_words_); }
  /// The active lanes in which a predicate holds.
  LaneMask lanes_where(Slot predicate) const { return mask_of(in(predicate)) & mask_; }

  /// The lanes' stacks, word by word, up to the end of the running function's frame.
  std::span<Register> stack() { return {stack_.data(), stack_top_ / 4}; }

  // Control flow. Each gives what the handler that calls it should return.

  const Op* branch(const Op& op, LaneMask taken);
  const Op* jump(const Op& op, const trace::PerLane<Pc>& targets);
  const Op* rejoin(const Op& op);
  /// Takes `lanes` into a routine; any others stay at the call.
  const Op* call(const Op& op, std::uint32_t routine, LaneMask lanes);
  const Op* leave_function();
  const Op* exit();
  /// Lets the block act before the next operation.
  const Op* pause_after(const Op& op) {
    path().pc = pc_of(op) + 1;
    return nullptr;
  }
  const Op* wait_at_barrier(const Op& op, std::uint32_t id);
  /// Lets others run, and then tries the operation again.
  const Op* try_later(const Op& op);
  /// Offers `value` to the lanes of `members`, and finishes the operation once they are all here.
  const Op* meet(const Op& op, Slot members, Slot value, bool is_wide);
  std::uint64_t offered(int lane) const {
    return std::uint64_t{offered_[1][lane]} << 32 | offered_[0][lane];
  }
  const Plane& offered_words() const { return offered_[0]; }

  /// It read memory that another thread may change, and changed nothing itself.
  void note_poll() { polled_ = true; }
  void note_write() { polls_ = clock_readings_ = 0; }
  /// A wait at a split barrier failed. Gives how many have in a row, with memory unchanged.
  std::uint32_t note_failed_wait();
  void note_ended_wait() { failed_waits_ = circling_ = 0; }
  /// Such a loop may read the clock, so its registers never repeat. It is stuck after this many.
  static constexpr std::uint32_t kFailedWaitsOfAHang = 4096;
  /// A warp that only watches the clock sees it run ever faster, so that a long delay costs little.
  void note_clock_reading() {
    constexpr std::uint32_t kPlainReadings = 256;
    if (++clock_readings_ > kPlainReadings) clock += clock_readings_ - kPlainReadings;
  }

  // For the block.

  bool can_run() const { return can_run_; }
  const std::vector<LanePath>& paths() const { return paths_; }
  void release_barrier(std::uint32_t id);
  /// Lets lanes through a warp function whose mask names lanes that will never come.
  bool abandon_meetings();
  /// When it was last in the state that it is in now, if it goes round in circles.
  bool repeats_since(Cycles& since) const;
  bool is_polling() const { return polls_ > 0; }

  Cycles clock = 0;
  /// When all of its loads will have arrived.
  Cycles loads_arrive = 0;

  /// The memo that a site shares with few others; `is_fresh` tells whether it holds anything.
  Memo& memo(trace::SiteId site, bool& is_fresh) {
    const std::uint32_t at = site % memos_.size();
    is_fresh = (fresh_memos_ >> at & 1) != 0;
    fresh_memos_ |= std::uint64_t{1} << at;
    return memos_[at];
  }
  void forget_memos() { fresh_memos_ = 0; }

 private:
  struct Join {
    Pc pc;
    std::size_t depth;
    LaneMask members;
  };

  /// The warp's state at one trip of a loop.
  struct LoopState {
    std::uint64_t hash = 0, changes = 0;
    Cycles clock = 0;
  };

  LanePath& path() { return paths_.back(); }
  Pc pc_of(const Op& op) const { return &op - code_; }
  void activate(const LanePath& path);
  void expect_join(Pc pc);
  void split(Pc pc, LaneMask lanes);
  bool enter(LanePath& path, const Op& call, std::uint32_t routine);
  void copy_stack(std::uint32_t to_base, std::span<const StackRange> to, std::uint32_t from_base,
                  std::span<const StackRange> from);

  const Op* loop_back(const Op& op);
  bool has_repeated();
  void give_way();

  void choose_path();
  void complete_joins();
  bool abandon_join();
  void complete_meetings(bool force);
  bool is_met(const LanePath& path, LaneMask present) const;
  void merge_paths();

  Block* block_ = nullptr;
  const Op* code_ = nullptr;
  const Register* constants_ = nullptr;
  Register* slots_ = nullptr;
  CallFrame frame_;
  std::uint32_t stack_top_ = 0;
  LaneMask mask_ = 0, alive_ = 0;
  trace::WarpIndex index_ = 0;
  bool can_run_ = false;
  Register mask_words_{};

  /// The running path is the last.
  std::vector<LanePath> paths_;
  /// Outermost first.
  std::vector<Join> joins_;
  /// A lane uses only its own word of each, so paths in different functions can overlap here.
  std::vector<Register> registers_, stack_;

  std::array<Memo, 64> memos_;
  std::uint64_t fresh_memos_ = 0;

  std::array<Plane, 2> offered_{};
  Plane members_{};

  bool polled_ = false;
  std::uint32_t trips_ = 0, polls_ = 0, clock_readings_ = 0, failed_waits_ = 0;
  LoopState loop_state_;
  /// The lanes that were seen to repeat themselves since `loop_state_` changed.
  LaneMask circling_ = 0;
  Cycles circling_since_ = 0;
};

}  // namespace warpwatch::emulator
